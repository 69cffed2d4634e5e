"""A command's PATH: a run folder or one transcript, read in the same way."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from arbiter.errors import InputError
from arbiter.runs.counted import Scope
from arbiter.runs.folder import RunFolder
from arbiter.runs.location import TRANSCRIPTS
from arbiter.runs.reading import reading
from arbiter.runs.run import Run
from arbiter.transcript.reader import find_game, read_games
from arbiter.transcript.record import GameRecord
from arbiter.transcript.source import Cut, Source
from arbiter.transcript.wire import SeatedGame, games_of_process
from arbiter.transcript.writer import stored_at


class Archive:
    """Stored games. `run` is None for a lone transcript."""

    def __init__(self, path: Path, uses_index: bool = True) -> None:
        if not path.exists():
            raise InputError(f"{path}: there is no such run folder or transcript")
        self.path = path
        self.run = Run.open(path, uses_index) if path.is_dir() else None
        self.cuts: list[Cut] = self.run.transcripts.cuts if self.run else []
        """Of the transcripts read so far."""

    def checked_records(
        self, warn: Callable[[str], None], whole_boards: bool = False
    ) -> Iterator[GameRecord]:
        """As `records`, with a warning about any games that are missing or left out.

        Only a run knows which of its boards are whole.
        """
        if self.run is None:
            yield from self._records_of_file()
            for cut in self.cuts:
                warn(str(cut))
            return
        with reading(self.path, warn) as self.run:
            counted = self.run.counted(Scope(whole_boards=True)) if whole_boards else ()
            games = {game for each in counted for game in each.digest.numbers}
            yield from (r for r in self.run.records() if not whole_boards or r.number in games)

    def records(self) -> Iterator[GameRecord]:
        """The games that count, in order."""
        return self.run.records() if self.run else self._records_of_file()

    def record(self, game: int | None) -> GameRecord:
        """One game; by default the first."""
        if game is None:
            record = next(self.records(), None)
        else:
            record = self.run.record(game) if self.run else find_game(Source(self.path), game)
        if record is None:
            raise InputError(f"{self.path} holds no {f'game {game}' if game else 'whole game'}")
        return record

    def games_to_feed(self, record: GameRecord, seat: int, from_start: bool) -> list[SeatedGame]:
        """A game, and if asked the earlier ones that the process at that seat played."""
        game = SeatedGame(record, seat)
        return games_of_process(read_games(Source(record.path)), game) if from_start else [game]

    def stray_warnings(self) -> list[str]:
        """For files among a run's transcripts that its schedule does not know."""
        if self.run is None:
            return []
        # In this order, since a live run may meanwhile add a round, or begin or gzip a file.
        found = set(self.path.glob(f"{TRANSCRIPTS}/[!.]*"))
        latest = RunFolder.open(self.path)
        known = {stored_at(latest.transcript(unit)) for unit in latest.units()}
        strays = sorted(filter(os.path.lexists, found - known))
        return [f"{path} is no part of this run, and is ignored" for path in strays]

    def _records_of_file(self) -> Iterator[GameRecord]:
        source = Source(self.path)
        yield from read_games(source)
        if cut := source.cut():
            self.cuts.append(cut)


def check_seat(record: GameRecord, seat: int) -> None:
    if not 0 <= seat < record.game.players:
        last = record.game.players - 1
        raise InputError(f"game {record.number} has no seat {seat}; its seats are 0 to {last}")


def check_hand(record: GameRecord, hand: int) -> None:
    if hand > (last := len(record.game.hands)):
        raise InputError(f"game {record.number} has no hand {hand}; its hands are 1 to {last}")
