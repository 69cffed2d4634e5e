"""A run, as each of its audiences may see it.

`Views` reads a run once. The public and all entrants count the same games under the same names, so
they share one set of figures and one list of games, and a view for one more entrant costs little.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from arbiter.errors import InputError
from arbiter.formats.registry import stored_formats
from arbiter.match.seal import commitment_to
from arbiter.results.game_row import GameRow
from arbiter.results.listing import bots_left_out, game_rows, names_left_out
from arbiter.results.standings import figures_of
from arbiter.runs.counted import Counted, Scope, charged_faults
from arbiter.runs.league.rounds import LEAGUE
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import JudgedMove, Reviews
from arbiter.text import file_names
from arbiter.transcript.lines import Fault
from arbiter.transcript.record import GameRecord
from arbiter.views.audience import HOST, PUBLIC, Audience, entrant_audience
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
        self.figures = figures_of(run, self.scope, shown, all_versions)
        self.fault_groups = run.summary(self.scope).faults
        left_out = sorted(names_left_out(run, exclude), key=lambda n: min(run.match.bots_named(n)))
        self.excluded = list(map(self.projection.name, left_out))

    @cached_property
    def counted(self) -> list[Counted]:
        return self.run.counted(self.scope)

    @cached_property
    def rows(self) -> dict[int, GameRow]:
        return {row.number: self.projection.row(row) for row in game_rows(self.counted)}

    @cached_property
    def games_of(self) -> dict[int, list[int]]:
        """By bot."""
        games: dict[int, list[int]] = {}
        for _, sitting, digest in self.counted:
            for bot in set(sitting.lineup):
                games.setdefault(bot, []).extend(digest.numbers)
        return games

    @cached_property
    def faults(self) -> dict[int, list[BotFault]]:
        """By bot, as they are stored."""
        faults: dict[int, list[BotFault]] = {}
        for bot, game, fault in charged_faults(self.counted):
            faults.setdefault(bot, []).append(BotFault(game, fault))
        return faults

    @cached_property
    def judged(self) -> dict[int, dict[int, JudgedMove]]:
        return Reviews.read(self.run.folder.path).by_game()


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
                for group in shared.fault_groups
            ],
            excluded=shared.excluded,
            disqualified=list(map(seen.ruling, folder.rulings.disqualified)),
            changes=list(map(seen.change, folder.changes)),
            updates=list(map(seen.update, folder.participants.terms_updates())),
            starts=list(map(seen.start, folder.starts)),
        )

    def rows(self) -> dict[int, GameRow]:
        """The games that it may see, by number and in order."""
        return self._shared.rows

    def own_rows(self) -> list[GameRow]:
        """The games of the entrant's bots, in order."""
        numbers = {game for bot in self.own_bots for game in self._shared.games_of.get(bot, ())}
        return [self._shared.rows[game] for game in sorted(numbers)]

    def faults_of(self, bot: int) -> list[BotFault]:
        name, stored = self._run.match.bots[bot].name, self._shared.faults.get(bot, ())
        return sorted(BotFault(game, self._projection.fault(fault, name)) for game, fault in stored)

    def reviewed_games(self) -> frozenset[int]:
        return frozenset(self._judged)

    def games(self, numbers: frozenset[int]) -> Iterator[GameView]:
        """Each transcript is read once."""
        for _, sitting, digest in self._shared.counted:
            if wanted := numbers.intersection(digest.numbers):
                yield from map(self._view_of, self._run.transcripts.records_of(sitting, wanted))

    def game(self, number: int) -> GameView | None:
        return self._view_of(self._run.record(number)) if number in self.rows() else None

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
        widest = PUBLIC if audience.is_public else HOST
        if widest not in self._shared:
            self._shared[widest] = _Shared(self._run, widest, self._exclude, self._all_versions)
        view = RunView(self._shared[widest], audience)
        _check_has_games(view.standings)
        return view

    def of_each_entrant(self) -> Iterator[tuple[str, RunView]]:
        """For those whose games are not left out, each after a name for the host's files."""
        match, left_out = self._run.match, names_left_out(self._run, self._exclude)
        names = list(match.aliases())
        for name, file in zip(names, file_names(names), strict=True):
            if name not in left_out:
                yield file, self.of(entrant_audience(name))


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
