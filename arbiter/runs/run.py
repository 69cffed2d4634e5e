"""A run as its transcripts tell it. Every result is a function of those and of run.json."""

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from arbiter.errors import InputError
from arbiter.formats.base import BoardFault
from arbiter.match.model import Bot, Match
from arbiter.runs.counted import EVERYTHING, Counted, Scope
from arbiter.runs.folder import RunFolder
from arbiter.runs.summary import Summary
from arbiter.runs.transcripts import Transcripts
from arbiter.schedule.tables import Sitting, Table, rounds_of
from arbiter.schedule.units import Unit
from arbiter.text import command_line
from arbiter.transcript.digest import Digest
from arbiter.transcript.record import GameRecord

if TYPE_CHECKING:
    from arbiter.stats.estimates import Estimates
    from arbiter.stats.outcomes import Outcomes

_FINISHED = "finished"
_ROUNDS_JOINED = 50


class Run:
    """A run at one moment: each transcript is looked at once. Open another to see newer games."""

    def __init__(self, folder: RunFolder, transcripts: Transcripts | None = None) -> None:
        self.folder = folder
        self.transcripts = transcripts or Transcripts(folder)
        self.stopping_rule = self.match.format.stopping_rule(self.match.field, self)

    @property
    def match(self) -> Match:
        return self.folder.match

    @classmethod
    def open(cls, path: Path, uses_index: bool = True) -> "Run":
        folder = RunFolder.open(path)
        return cls(folder, Transcripts(folder, uses_index))

    def until(self, tables: int) -> "Run":
        """The run as if it had only its first tables. The two share what they have read."""
        return Run(replace(self.folder, tables=self.folder.tables[:tables]), self.transcripts)

    def set_aside_after(self, tables: int) -> Path:
        """Take the later tables out of the run. Returns the folder that now has their games."""
        for unit in self.folder.units(tables):
            self.transcripts.forget(unit)
        aside = self.folder.set_aside_after(tables)
        self.stopping_rule = self.match.format.stopping_rule(self.match.field, self)
        return aside

    def digest(self, sitting: Sitting) -> Digest:
        return self.transcripts.digest(sitting)

    def is_finished(self, table: Table) -> bool:
        return all(len(self.digest(s).numbers) == len(s.games) for s in table.sittings())

    def bots_due(self, unit: Unit) -> dict[int, Bot]:
        """By index, those that have games left in it."""
        left = (s for s in unit.sittings if len(self.digest(s).numbers) < len(s.games))
        bots = dict.fromkeys(bot for sitting in left for bot in sitting.lineup)
        return {bot: self.folder.bot_in_game(bot, unit.sittings[0].games.start) for bot in bots}

    def is_round_finished(self, tables: range) -> bool:
        def work_out() -> bool:
            return all(self.is_finished(self.folder.tables[index]) for index in tables)

        return self.transcripts.fact(tables, _FINISHED, bool, work_out)

    def rounds_in_doubt(self) -> list[range]:
        """Those that are not yet known to be finished. This reads nothing."""
        finished = {at for tables in self.transcripts.known(_FINISHED) for at in tables}
        return [each for each in rounds_of(self.folder.tables) if each.start not in finished]

    def is_complete(self) -> bool:
        return self.is_decided() or self.next_tables() == []

    def next_tables(self) -> list[Table] | None:
        """What is scheduled next: [] at the end, or None if that must wait for results."""
        tables = self.folder.tables
        field = self.folder.field_after(len(tables))
        return self.folder.rounds.next_tables(field, tables, self._finished_until)

    def _finished_until(self, tables: int) -> "Run | None":
        run = self if tables == len(self.folder.tables) else self.until(tables)
        return run if all(map(self.is_round_finished, run.stretches())) else None

    def is_over(self) -> bool:
        """Whether it is complete, and nobody can join to make it go on."""
        folder = self.folder
        is_closed = not folder.participants.is_open or bool(folder.rulings.revealed)
        return is_closed and self.is_complete()

    def planned_games(self) -> int:
        return self.folder.rounds.planned_games(self.match.field, self.folder.tables)

    def ratings(self) -> Sequence[float]:
        from arbiter.stats.ratings import fit_ratings  # NumPy is slow to import

        return list(fit_ratings(self._outcomes()))

    def estimates(self) -> "Estimates":
        from arbiter.stats.estimates import estimate

        return estimate(self._outcomes())

    def _outcomes(self) -> "Outcomes":
        return self.summary().outcomes(len(self.match.bots), self.match.rules.sides)[0]

    def wins(self, table: Table) -> Mapping[int, Fraction]:
        wins = dict.fromkeys(table.lineup, Fraction(0))
        for sitting in table.sittings():
            for places, games in Counter(self.digest(sitting).places_by_game()).items():
                for bot, place in zip(sitting.lineup, places, strict=True):
                    wins[bot] += Fraction(games * (place == 1), places.count(1))
        return wins

    def board_scores(self, table: Table, bot: int) -> list[float]:
        rotations = [
            [
                (places[s.lineup.index(bot)] == 1) / places.count(1)
                for places in digest.places_by_game()
            ]
            for s, digest in ((s, self.digest(s)) for s in table.sittings())
        ]
        return [sum(shares) / len(shares) for shares in zip(*rotations, strict=False)]

    def faults(self, table: Table) -> list[BoardFault]:
        faults = []
        for sitting in table.sittings():
            digest = self.digest(sitting)
            for game, fault in digest.faults:
                at, bot = sitting.games.index(game), sitting.seating(self.match.players)[fault.seat]
                faults.append(
                    BoardFault(sitting.boards[at], game, bot, digest.ends[at] == "forfeit")
                )
        return faults

    def _last_board(self) -> int | None:
        return self.stopping_rule.last_board(self.folder.tables) if self.stopping_rule else None

    def is_decided(self) -> bool:
        """Whether the format has stopped the run before its last table."""
        return self._last_board() is not None

    def _tables_that_count(self, among: range | None = None) -> Iterator[tuple[Table, int]]:
        """Each table with its number of boards, up to the one that decided the run."""
        last, tables = self._last_board(), self.folder.tables
        for table in tables if among is None else tables[among.start : among.stop]:
            boards = table.boards if last is None else last + 1 - table.first_board
            if boards > 0:
                yield table, min(boards, table.boards)

    def counted(self, scope: Scope = EVERYTHING, among: range | None = None) -> list[Counted]:
        tables = list(self._tables_that_count(among))
        most = {table.first_board: boards for table, boards in tables}
        for table in (each for each, _ in tables if scope.whole_boards):
            played = (self._boards_over(table, sitting) for sitting in table.sittings())
            most[table.first_board] = min(most[table.first_board], *played)
        every = (
            Counted(table, s, self.transcripts.digest_of_first(s, most[table.first_board]))
            for table, _ in tables
            if most[table.first_board] and scope.excluded.isdisjoint(table.lineup)
            for s in table.sittings()
        )
        return [each for each in every if each.digest.numbers]

    def _boards_over(self, table: Table, sitting: Sitting) -> int:
        """All rotations play a block's boards in one order. So once a board is over in all of them,
        so is each that a process had seen before it, and could have written to its output.
        """
        unit = self.folder.unit_of(sitting) if table.cut else None
        if unit and self.transcripts.games_of(unit) == unit.games:
            return table.boards  # the rest of it will never be played
        return len(self.digest(sitting).numbers)

    def table_index_of(self, game: int) -> int | None:
        """The index of the table that has this game's number."""
        at = bisect_right(self.folder.tables, game, key=attrgetter("first_game")) - 1
        table = self.folder.tables[at] if at >= 0 else None
        return at if table and game < table.first_game + table.games else None

    def summary(self, scope: Scope = EVERYTHING) -> Summary:
        return Summary.joined([self._summary(each, scope) for each in self.stretches()])

    def stretches(self) -> list[range]:
        """The tables of each round, with finished ones joined. A league can have many thousands."""
        rounds, stretches = rounds_of(self.folder.tables), list[range]()
        for start in range(0, len(rounds), _ROUNDS_JOINED):
            own = rounds[start : start + _ROUNDS_JOINED]
            joined = range(own[0].start, own[-1].stop)
            is_one = len(own) == _ROUNDS_JOINED and self.is_round_finished(joined)
            stretches += [joined] if is_one else own
        return stretches

    def _summary(self, tables: range, scope: Scope) -> Summary:
        def work_out() -> Summary:
            return Summary.of(self.counted(scope, tables))

        if self.stopping_rule or not self.is_round_finished(tables):
            return work_out()
        # Only those who played here are in the key, so that other rulings leave it valid.
        present = {bot for index in tables for bot in self.folder.tables[index].lineup}
        key = f"summary without {sorted(scope.excluded & present)}"
        return self.transcripts.fact(tables, key, Summary, work_out)

    def records(self, of_bot: int | None = None) -> Iterator[GameRecord]:
        """The games that count, in order."""
        for table, boards in self._tables_that_count():
            if of_bot is not None and of_bot not in table.lineup:
                continue
            rotations = [self.transcripts.records_of(sitting) for sitting in table.sittings()]
            if boards < table.boards:
                rotations = [islice(records, boards) for records in rotations]
            yield from heapq.merge(*rotations, key=attrgetter("number"))

    def sitting_of(self, game: int) -> Sitting:
        at = self.table_index_of(game)
        for table, boards in self._tables_that_count(range(0) if at is None else range(at, at + 1)):
            if 0 <= (offset := game - table.first_game) < boards * table.rotations:
                if game in (sitting := table.sittings()[offset % table.rotations]).games:
                    return sitting
                break
        raise self._no_game(game)

    def record(self, game: int) -> GameRecord:
        """One game, without refereeing those before it."""
        sitting = self.sitting_of(game)
        record = self.transcripts.record(sitting, game)
        if record is None:
            resume = command_line("resume", self.folder.path)
            file = self.folder.transcript(self.folder.unit_of(sitting))
            raise InputError(
                f"{self.folder.path} has no game {game}: it has not been played yet, or it was "
                f"lost from {file}. `{resume}` plays it"
            )
        return record

    def _no_game(self, game: int) -> InputError:
        return InputError(f"{self.folder.path} has no game {game}; `arbiter games` lists its games")
