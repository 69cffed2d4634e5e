"""The run folder: run.json, which is replaced whole or not at all, and the transcripts.

Released run folders must open for good. Raise FOLDER_VERSION for any change that an older
arbiter would misread, and migrate in `open`.
"""

import fcntl
import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arbiter import __version__
from arbiter.config.match import Match, match_from_json, match_to_json
from arbiter.errors import InputError
from arbiter.files import flocked, replacing, sync_folder, writing
from arbiter.referee.sitting import Plan
from arbiter.rules.deal import Board
from arbiter.schedule.seeds import board_seed
from arbiter.schedule.tables import Field, Sitting, Table
from arbiter.tournament.location import RUN_FILE, TRANSCRIPTS, check_unused, why_not_a_run
from arbiter.tournament.soundness import check_stored
from arbiter.transcript.lines import Header

FOLDER_VERSION = 1

Fingerprint = dict[str, str]
"""The hash of each of a bot's files."""


@dataclass
class RunFolder:
    path: Path
    match: Match
    tables: list[Table]
    """The schedule so far."""
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    built_here: bool = True
    """False if the bots were only ever built on a cluster."""

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        file = path / RUN_FILE
        try:
            stored = json.loads(file.read_bytes())
            if stored["version"] > FOLDER_VERSION:
                raise InputError(f"{file}: a newer pitch-arbiter wrote this; upgrade to read it")
            tables = [
                Table(**each | {"lineup": tuple(each["lineup"])}) for each in stored["tables"]
            ]
            match = match_from_json(stored["match"])
            check_stored(stored, match, tables)
            return cls(path, match, tables, stored["fingerprints"], stored["built_here"])
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(why_not_a_run(path)) from None
        except OSError as error:
            raise InputError(f"{file}: can't read it: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{file}: this file is damaged ({error}); restore it, or upgrade if a newer "
                "pitch-arbiter wrote it. Each transcript can still be read alone"
            ) from None

    def save(self) -> None:
        stored = {
            "version": FOLDER_VERSION,
            "arbiter": __version__,
            "match": match_to_json(self.match),
            "fingerprints": self.fingerprints,
            "built_here": self.built_here,
        }
        tables = ",\n".join(f"  {json.dumps(vars(table))}" for table in self.tables)
        text = (
            json.dumps(stored, indent=1).removesuffix("\n}")
            + f',\n "tables": [\n{tables}\n ]\n}}\n'
        )
        with replacing(self.path / RUN_FILE) as file:
            file.write(text.encode())

    @contextmanager
    def created(self) -> Iterator[None]:
        """Write a new run's folder, and be the only one to play in it."""
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            sync_folder(self.path.absolute().parent)
        with _locked(self.path):
            check_unused(self.path)
            self.save()
            _claim_transcripts(self.path)
            yield

    def note(self, event: str) -> None:
        """Record something that happened to the run, outside any game."""
        log = self.path / "events.log"
        with writing(log), log.open("a", encoding="utf-8") as file:
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {event}\n")

    def sittings(self) -> Iterator[Sitting]:
        return (sitting for table in self.tables for sitting in table.sittings())

    def transcript(self, sitting: Sitting) -> Path:
        return self.path / TRANSCRIPTS / f"sitting-{sitting.number:06}.txt"

    def seating(self, sitting: Sitting) -> list[int]:
        """The bot at each seat."""
        return [sitting.lineup[seat % len(sitting.lineup)] for seat in range(self.match.players)]

    def header(self, sitting: Sitting) -> Header:
        names = tuple(self.match.bots[bot].name for bot in self.seating(sitting))
        return Header(self.match.name, sitting.number, names)

    def board(self, number: int) -> Board:
        deals = self.match.deals
        seed = bytes.fromhex(board_seed(field_of(self.match).seed, number))
        return Board(number, seed, deals[number - 1] if number <= len(deals) else ())

    def plan(self, sitting: Sitting) -> Plan:
        match = self.match
        games = list(zip(sitting.games, map(self.board, sitting.boards), strict=True))
        return Plan(self.header(sitting), match.rules, match.on_fault, games, match.compress)


def field_of(match: Match) -> Field:
    assert match.seed is not None
    bots, sides = len(match.bots), match.rules.sides
    return Field(match.format, bots, sides, match.games, match.duplicate, match.seed, match.rounds)


@contextmanager
def taken_over(path: Path) -> Iterator[RunFolder]:
    """A run's folder, with nobody else playing in it."""
    RunFolder.open(path)  # for its message, if this is no run
    with _locked(path):
        _claim_transcripts(path)
        yield RunFolder.open(path)


def _claim_transcripts(path: Path) -> None:
    with writing(path / TRANSCRIPTS):
        (path / TRANSCRIPTS).mkdir(exist_ok=True)
        sync_folder(path)
    # The workers of a run that was killed take a moment to notice.
    with flocked(path / TRANSCRIPTS, fcntl.LOCK_EX):
        pass


def _locked(folder: Path) -> AbstractContextManager[None]:
    return flocked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
