"""The transcripts of a run, read by sitting and checked against the schedule.

A file holds the sittings of one unit, in order. Its digests are loaded together, from the index if
it has them.
"""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from operator import eq
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from arbiter.match.model import Match
from arbiter.runs.folder import RunFolder
from arbiter.runs.index import Index, stamp_of
from arbiter.runs.location import TRANSCRIPTS
from arbiter.schedule.tables import Sitting, Table
from arbiter.schedule.units import Unit
from arbiter.text import command_line
from arbiter.transcript.digest import Digest
from arbiter.transcript.reader import check_order, find_game, opening_of, read_game
from arbiter.transcript.record import GameRecord
from arbiter.transcript.source import (
    Cut,
    DisagreementError,
    NewerTranscriptError,
    Source,
    TranscriptError,
)
from arbiter.transcript.writer import compress, gzipped, stored_at

_Fact = TypeVar("_Fact")

_MOST_OPEN = 32


class _Bookmark:
    """A file that has been read up to the end of some sitting."""

    def __init__(self, path: Path) -> None:
        self.source = Source(path)
        self.blocks = self.source.blocks()
        self.games = 0
        self.has_ended = False


class Transcripts:
    """Those of a run at one moment. Open the run again to see newer games."""

    def __init__(self, folder: RunFolder, uses_index: bool = True) -> None:
        self._folder, self._uses_index = folder, uses_index
        self.cuts: list[Cut] = []
        """Of the transcripts read so far."""
        self._digests: dict[int, Digest | msgspec.Raw] = {}
        """By sitting. A unit may have thousands, so each is decoded only when it is asked for."""
        self._games_read: dict[int, int] = {}
        """By unit, for the transcripts that have been read to their end."""
        self._bookmarks: dict[int, _Bookmark] = {}
        """By unit, the least recently used first."""
        self._facts: dict[tuple[range, str], Any] = {}
        """About finished rounds, by their tables and a key."""
        self._stamps: dict[range, str | None] = {}
        """Of finished rounds."""

    @cached_property
    def _index(self) -> Index:
        return Index(self._folder.path, self._uses_index)

    @cached_property
    def _begun(self) -> set[str]:
        """Transcripts' names. Settled at the first look, or a reader would chase a live run."""
        folder = self._folder.path / TRANSCRIPTS
        if not folder.is_dir():
            return set()
        # Listed twice, since one listing can miss a file that is being gzipped.
        return {name.removesuffix(".gz") for _ in range(2) for name in os.listdir(folder)}

    def _path_of(self, unit: Unit) -> Path | None:
        return self._found(self._folder.transcript(unit))

    def _found(self, path: Path) -> Path | None:
        return stored_at(path) if path.name in self._begun else None

    def digest(self, sitting: Sitting) -> Digest:
        if sitting.number not in self._digests:
            unit = self._folder.unit_of(sitting)
            self._keep(unit, self._load_digests(unit.sittings, None))
        digest = self._digests[sitting.number] = _decoded(self._digests[sitting.number])
        return digest

    def digest_of_first(self, sitting: Sitting, games: int) -> Digest:
        whole = self.digest(sitting)
        if games >= len(whole.numbers):
            return whole
        return _decoded(self._load_digests((sitting,), games)[0])

    def fact(
        self, tables: range, key: str, kind: type[_Fact], work_out: Callable[[], _Fact]
    ) -> _Fact:
        """Something about a finished round, from the index if it has that. False is not kept."""
        if (tables, key) in self._facts:
            known: _Fact = self._facts[tables, key]
            return known
        stamp = self._stamps.get(tables) or self._stamp_of_round(tables)
        name = f"tables from {tables.start}: {key}"
        # What has been read comes first, since the index may know of later games, or be wrong.
        is_read = any(self._folder.tables[at].first_sitting in self._digests for at in tables)
        fact = self._index.get(name, stamp, kind) if stamp and not is_read else None
        if fact is None:
            fact = work_out()
            if fact and stamp:
                self._index.put(name, stamp, fact)
        if fact:
            self._facts[tables, key], self._stamps[tables] = fact, stamp
        return fact

    def cached(self, name: str, stamp: str, work_out: Callable[[], bytes]) -> bytes:
        """From the index, if that has it under the same stamp."""
        if (value := self._index.get(name, stamp, bytes)) is None:
            self._index.put(name, stamp, value := work_out())
        return value

    def known(self, key: str) -> list[range]:
        """The tables for which `fact` has been asked that key, and has it."""
        return [tables for tables, each in self._facts if each == key]

    def _stamp_of_round(self, indices: range) -> str | None:
        """None if a transcript is missing."""
        folder, match = self._folder, self._folder.match
        tables, stamps = folder.tables[indices.start : indices.stop], []
        for path in map(self._found, folder.transcripts_of(indices)):
            if path is None and not any(table.cut for table in tables):
                return None
            try:
                stamps.append(path and stamp_of(path, path.name))
            except FileNotFoundError:  # it was gzipped just now
                return None
        terms = (match.name, match.seed, match.deals, match.rules, match.on_fault)
        return repr((stamps, _names_at(tables, match), terms, msgspec.json.encode(tables)))

    def games_of(self, unit: Unit) -> int:
        return sum(len(self.digest(sitting).numbers) for sitting in unit.sittings)

    def games_missing(self, unit: Unit) -> int:
        """As far as is known: a transcript that has not been read counts as whole."""
        if unit.number in self._digests:
            return unit.games - self.games_of(unit)
        unread = unit.games if self._path_of(unit) else 0
        return unit.games - self._games_read.get(unit.number, unread)

    def is_lost(self, unit: Unit) -> bool:
        """Whether the index remembers a transcript that is no longer there."""
        return not self._path_of(unit) and any(map(self._index.has, self._names(unit)))

    def _names(self, unit: Unit) -> list[str]:
        path = self._folder.transcript(unit)
        return [path.name, gzipped(path).name]

    def forget(self, unit: Unit) -> None:
        for sitting in unit.sittings:
            self._digests.pop(sitting.number, None)
        self._facts.clear()
        self._stamps.clear()
        self._games_read.pop(unit.number, None)
        self._bookmarks.pop(unit.number, None)
        self._index.forget(self._names(unit))

    def remember(self, unit: Unit, digests: list[Digest]) -> None:
        """Take the digests of a unit that has just been played, which saves reading it.

        There is one for each sitting that is due.
        """
        played = iter(digests)
        self._keep(unit, digests := [next(played) if s.games else Digest() for s in unit.sittings])
        self._bookmarks.pop(unit.number, None)
        plain = self._folder.transcript(unit)
        self._begun.add(plain.name)
        if path := stored_at(plain):
            self._index.put(path.name, self._stamp(unit.sittings, path), digests)

    def compress_finished(self) -> None:
        """Gzip what a run that was stopped between a last game and its gzip left plain."""
        for unit in self._folder.units() if self._folder.match.compress else ():
            path = self._folder.transcript(unit)
            if self.games_of(unit) == unit.games and path.exists():
                compress(path)
                self.remember(unit, list(map(self.digest, unit.sittings_due)))

    def _keep(self, unit: Unit, digests: Sequence[Digest | msgspec.Raw]) -> None:
        self._digests.update(zip((s.number for s in unit.sittings), digests, strict=True))

    def _stamp(self, sittings: tuple[Sitting, ...], path: Path) -> str:
        """All that decides digests: the file, and the schedule that it was checked against."""
        folder, match = self._folder, self._folder.match
        tables, board = list(map(folder.table_of, sittings)), folder.board(sittings[0].boards.start)
        terms = (match.name, sittings[0].number, board, match.rules, match.on_fault)
        return stamp_of(path, repr((_names_at(tables, match), terms, msgspec.json.encode(tables))))

    def _load_digests(
        self, sittings: tuple[Sitting, ...], games: int | None
    ) -> Sequence[Digest | msgspec.Raw]:
        """Of a whole unit, or of the first `games` of one sitting."""
        path = self._path_of(self._folder.unit_of(sittings[0]))
        if path is None:
            return [Digest() for _ in sittings]
        key = path.name if games is None else f"{path.name} {sittings[0].number} {games}"
        try:
            stamp = self._stamp(sittings, path)
        except FileNotFoundError:  # it was gzipped just now
            return self._load_digests(sittings, games)
        if stored := self._index.get(key, stamp, list[msgspec.Raw]):
            return stored
        digests = [Digest() for _ in sittings]
        for sitting, digest in zip(sittings, digests, strict=True):
            for record in islice(self.records_of(sitting), games):
                digest.add_record(record)
        self._index.put(key, stamp, digests)
        return digests

    def reread(self, unit: Unit) -> Iterator[GameRecord]:
        """All the games of a unit. Its digests are then known without a second reading."""
        digests = [Digest() for _ in unit.sittings]
        for sitting, digest in zip(unit.sittings, digests, strict=True):
            for record in self.records_of(sitting):
                digest.add_record(record)
                yield record
        self._keep(unit, digests)

    def records_of(
        self, sitting: Sitting, only: Container[int] | None = None
    ) -> Iterator[GameRecord]:
        """The whole games of a sitting, or `only` those with these numbers.

        A file is read once if its sittings are asked for in their order.
        """
        unit = self._folder.unit_of(sitting)
        bookmark = self._bookmarks.pop(unit.number, None)
        if bookmark is None or bookmark.games > unit.games_before(sitting):
            if (path := self._path_of(unit)) is None:
                return
            bookmark = _Bookmark(path)
        try:
            with self._advice_on_damage():
                yield from self._read_on(bookmark, unit, sitting, only)
        except FileNotFoundError:  # it was gzipped just now
            yield from self.records_of(sitting, only)
            return
        if sitting != unit.sittings[-1]:
            self._bookmarks[unit.number] = bookmark
            if len(self._bookmarks) > _MOST_OPEN:
                del self._bookmarks[next(iter(self._bookmarks))]

    def _read_on(
        self, bookmark: _Bookmark, unit: Unit, sitting: Sitting, only: Container[int] | None
    ) -> Iterator[GameRecord]:
        start, previous, source = unit.games_before(sitting), None, bookmark.source
        # After the last sitting we read on, to find any game that should not be there.
        stop = None if sitting == unit.sittings[-1] else start + len(sitting.games)
        while bookmark.games != stop and (block := next(bookmark.blocks, None)):
            at = bookmark.games - start
            bookmark.games += 1
            game = sitting.games[at] if 0 <= at < len(sitting.games) else None
            if at >= 0 and (only is None or game in only):
                record = read_game(source, block)
                check_order(previous if only is None else None, record)
                self._check_scheduled(record, source, sitting, game)
                yield (previous := record)
        if bookmark.games != stop and not bookmark.has_ended:
            bookmark.has_ended, self._games_read[unit.number] = True, bookmark.games
            # A unit that was stopped in its first game leaves an empty file, which is no damage.
            if (cut := source.cut()) and (source.header or source.path.stat().st_size):
                self.cuts.append(cut)

    def record(self, sitting: Sitting, game: int) -> GameRecord | None:
        """One game, even if others of its file are damaged or missing."""
        path = stored_at(self._folder.transcript(self._folder.unit_of(sitting)))
        if path is None:
            return None
        try:
            with self._advice_on_damage():
                if record := find_game(source := Source(path), game):
                    self._check_scheduled(record, source, sitting, game)
        except FileNotFoundError:  # it was gzipped just now
            return self.record(sitting, game)
        return record

    @contextmanager
    def _advice_on_damage(self) -> Iterator[None]:
        try:
            yield
        except TranscriptError as error:
            if not isinstance(error, NewerTranscriptError):
                error.add_note(
                    "Restore a damaged transcript from a copy. If you have none, move it out of "
                    f"the run folder, and `{command_line('resume', self._folder.path)}` plays its "
                    "games again."
                )
            raise

    def _check_scheduled(
        self, record: GameRecord, source: Source, sitting: Sitting, game: int | None
    ) -> None:
        header, match = self._folder.header(sitting), self._folder.match
        is_misplaced = game != record.number and record.header.sitting != sitting.number
        if record.header != header and not (is_misplaced and source.sitting_line > 3):
            was, expected = ([h.match, h.sitting, *h.bots] for h in (record.header, header))
            field = next((i for i, same in enumerate(map(eq, was, expected)) if not same), 1)
            line = source.sitting_line + field - 1 if field else 2
            raise DisagreementError(record.path, line, "this line differs from the run's schedule")
        if game != record.number:
            problem = f"the schedule has {f'game {game}' if game else 'no game'} here"
        elif record.board != self._folder.board(due := sitting.boards[sitting.games.index(game)]):
            problem = f"the board, seed or fixed deals are not those of the run's board {due}"
        elif (record.game.rules, record.on_fault) != (match.rules, match.on_fault):
            problem = "this game was played under other rules than the run's"
        else:
            return
        raise DisagreementError(record.path, opening_of(record.block)[0], problem)


def _decoded(digest: Digest | msgspec.Raw) -> Digest:
    return digest if isinstance(digest, Digest) else msgspec.json.decode(digest, type=Digest)


def _names_at(tables: Sequence[Table], match: Match) -> list[str]:
    return [match.bots[bot].name for bot in sorted({b for each in tables for b in each.lineup})]
