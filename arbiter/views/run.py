"""A run, as each of its audiences may see it.

`Views` reads a run once. The public and all entrants count the same games under the same names, so
they share one set of figures and one list of games, and a view for one more entrant costs little.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from arbiter.errors import InputError
from arbiter.formats.registry import stored_formats
from arbiter.match.seal import commitment_to
from arbiter.results.aliases import public_order
from arbiter.results.game_row import GameRow
from arbiter.results.listing import bots_left_out, game_rows, names_left_out
from arbiter.results.standings import figures_of
from arbiter.runs.counted import Counted, Scope, charged_faults
from arbiter.runs.league.rounds import LEAGUE
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import CostlyPosition, JudgedMove, Reviews
from arbiter.text import file_names
from arbiter.transcript.lines import Fault
from arbiter.transcript.record import GameRecord
from arbiter.views.audience import HOST, PUBLIC, Audience, entrant_audience
from arbiter.views.copy import lone_game
from arbiter.views.game import GameView
from arbiter.views.projection import Projection
from arbiter.views.standings import Standings


class BotFault(NamedTuple):
    """A fault, with its game's number."""

    game: int
    fault: Fault


class _Shared:
    """What the host knows, or what the public and all entrants do."""

    def __init__(
        self, run: Run, audience: Audience, exclude: Sequence[str], all_versions: bool
    ) -> None:
        self.run, self.projection = run, Projection(audience, run.match)
        self.scope = Scope(bots_left_out(run, exclude), whole_boards=audience.is_public)
        self.match = self.projection.match()
        shown = [bot.who for bot in self.match.bots]
        self.order = public_order(run.match) if audience.is_public else range(len(shown))
        self.figures = figures_of(run, self.scope, shown, self.order, all_versions)
        self.fault_groups = run.summary(self.scope).faults
        left_out = sorted(
            names_left_out(run, exclude),
            key=lambda name: self.order[min(run.match.bots_named(name))],
        )
        self.excluded = list(map(self.projection.name, left_out))

    @cached_property
    def games_waiting(self) -> int:
        def games(scope: Scope) -> int:
            counted = (self.run.counted(scope, tables) for tables in self.run.rounds_in_doubt())
            return sum(len(each.digest.numbers) for own in counted for each in own)

        may_wait = self.scope.whole_boards and not self.figures.complete
        return games(Scope(self.scope.excluded)) - games(self.scope) if may_wait else 0

    @cached_property
    def reviews(self) -> Reviews:
        return Reviews.read(self.run.folder.path)

    @cached_property
    def counted(self) -> list[Counted]:
        return self.run.counted(self.scope)

    @cached_property
    def rows(self) -> dict[int, GameRow]:
        return {row.number: self.projection.row(row) for row in game_rows(self.counted)}

    @cached_property
    def tables_of(self) -> dict[int, list[int]]:
        """By bot, the indices of its tables."""
        tables: dict[int, list[int]] = {}
        for index, table in enumerate(self.run.folder.tables):
            for bot in set(table.lineup):
                tables.setdefault(bot, []).append(index)
        return tables

    def counted_at(self, table: int) -> list[Counted]:
        """This reads only that table's transcripts, unless other tables have the same boards."""
        if self.run.match.field.house:
            return self._by_table.get(table, [])
        return self.run.counted(self.scope, range(table, table + 1))

    @cached_property
    def _by_table(self) -> dict[int, list[Counted]]:
        return {at: list(own) for at, own in groupby(self.counted, lambda each: each.table.index)}

    def rows_at(self, table: int) -> list[GameRow]:
        return list(map(self.projection.row, game_rows(self.counted_at(table))))

    @cached_property
    def judged(self) -> dict[int, dict[int, JudgedMove]]:
        return self.reviews.by_game()


class RunView:
    """A run for one audience. Its games are read only when they are asked for."""

    def __init__(self, shared: _Shared, audience: Audience) -> None:
        self._shared, self._run = shared, shared.run
        self._projection = seen = Projection(audience, shared.run.match)
        self.own_bots = seen.own_bots
        folder, match = shared.run.folder, shared.run.match
        keys = (LEAGUE, *(key for each in stored_formats().values() for key in each.json_keys))
        self.standings = Standings(
            **vars(shared.figures),
            audience=seen.audience,
            match=seen.match(shared.match),
            format_name=folder.rounds.name,
            format_json={**dict.fromkeys(keys), **shared.figures.judgement.json},
            may_stop_early=folder.rounds.may_stop_early,
            is_league=folder.participants.is_open,
            commitment=match.sealed and commitment_to(match.field.seed),
            faults=[
                group._replace(first=seen.fault(group.first, match.bots[group.bot].name))
                for group in sorted(shared.fault_groups, key=lambda each: shared.order[each.bot])
            ],
            excluded=shared.excluded,
            disqualified=list(map(seen.ruling, folder.rulings.disqualified)),
            changes=list(map(seen.change, folder.changes)),
            updates=list(map(seen.update, folder.participants.terms_updates())),
            starts=list(map(seen.start, folder.starts)),
            order=shared.order,
            games_waiting=shared.games_waiting,
        )

    def rows(self) -> dict[int, GameRow]:
        """The games that it may see, by number and in order."""
        return self._shared.rows

    def latest_rows(
        self, bots: Iterable[int] | None, before: int | None = None
    ) -> Iterator[GameRow]:
        """The games of these bots, or of all, from the last to the first. It reads as it goes."""
        shared, tables = self._shared, self._run.folder.tables
        own = sorted({at for bot in bots or () for at in shared.tables_of.get(bot, ())})
        for at in reversed(range(len(tables)) if bots is None else own):
            if before is None or tables[at].first_game < before:
                yield from (
                    r for r in reversed(shared.rows_at(at)) if not before or r.number < before
                )

    def rotations(self, game: int) -> list[GameRow]:
        """The games of its board at its table. There are none if it may not be seen."""
        rows = [] if (at := self._run.table_index_of(game)) is None else self._shared.rows_at(at)
        boards = [row.board for row in rows if row.number == game]
        return [row for row in rows if row.board in boards]

    def faults_of(self, bot: int, most: int) -> list[BotFault]:
        """The first so many of each kind."""
        left = {g.kind: min(most, g.total) for g in self._shared.fault_groups if g.bot == bot}
        name, found = self._run.match.bots[bot].name, []
        for at in self._shared.tables_of.get(bot, ()):
            if not any(left.values()):
                break
            for maker, game, fault in sorted(charged_faults(self._shared.counted_at(at))):
                if maker == bot and left.get(fault.kind):
                    left[fault.kind] -= 1
                    found.append(BotFault(game, self._projection.fault(fault, name)))
        return sorted(found)

    def costliest_of(self, bot: int) -> list[CostlyPosition]:
        """What its latest review listed."""
        name = self._run.match.bots[bot].name
        listed = self._shared.reviews.positions if self._projection.reads(name) else ()
        return [each for each in listed if each.bot == name and self.rotations(each.game)]

    def reviewed_games(self) -> frozenset[int]:
        return frozenset(self._judged)

    def games(self, numbers: frozenset[int]) -> Iterator[GameView]:
        """Each transcript is read once."""
        tables = sorted({at for at in map(self._run.table_index_of, numbers) if at is not None})
        for _, sitting, digest in (each for at in tables for each in self._shared.counted_at(at)):
            if wanted := numbers.intersection(digest.numbers):
                yield from map(self._view_of, self._run.transcripts.records_of(sitting, wanted))

    def game(self, number: int) -> GameView | None:
        return self._view_of(self._run.record(number)) if self.rotations(number) else None

    def transcript(self, number: int) -> str | None:
        """One of the entrant's own games as a file, which has its board's seed."""
        rows = [row for row in self.rotations(number) if row.number == number]
        if not rows or self.own_bots.isdisjoint(rows[0].lineup):
            return None
        return lone_game(self._run.record(number), self._projection)

    @property
    def _judged(self) -> dict[int, dict[int, JudgedMove]]:
        is_for_all = self.standings.audience.is_public and not self.own_bots
        return {} if is_for_all else self._shared.judged

    def _view_of(self, record: GameRecord) -> GameView:
        return GameView(record, self._projection, self._judged.get(record.number))


class Views:
    """One reading of a run. The games of those in `exclude` are left out."""

    def __init__(self, run: Run, exclude: Sequence[str] = (), all_versions: bool = False) -> None:
        self._run, self._exclude, self._all_versions = run, exclude, all_versions
        self._shared: dict[Audience, _Shared] = {}

    def of(self, audience: Audience) -> RunView:
        _check_has_games((view := self._view_for(audience)).standings)
        return view

    def _view_for(self, audience: Audience) -> RunView:
        widest = PUBLIC if audience.is_public else HOST
        if widest not in self._shared:
            self._shared[widest] = _Shared(self._run, widest, self._exclude, self._all_versions)
        return RunView(self._shared[widest], audience)

    def has_entrant(self, name: str) -> bool:
        return name in self._run.match.current_versions

    def of_each_entrant(self) -> Iterator[tuple[str, RunView]]:
        """Each after a name for the host's files. One who is left out can read why."""
        names = list(self._run.match.aliases())
        for name, file in zip(names, file_names(names), strict=True):
            yield file, self._view_for(entrant_audience(name))


def standings_of(run: Run) -> Standings:
    """For the host."""
    return Views(run).of(HOST).standings


def _check_has_games(standings: Standings) -> None:
    entrant = standings.audience.entrant
    if any(each.name == entrant for each in standings.disqualified):
        raise InputError(
            f"`{entrant}` is disqualified, so no report has its games. To see them, use "
            "`arbiter games --bot` and `arbiter replay`"
        )
    if entrant in standings.excluded:
        raise InputError(
            f"--exclude leaves out every game of `{entrant}`, which --for asks for; "
            "use one or the other"
        )
