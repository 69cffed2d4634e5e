"""The run folder: run.json, which is replaced whole or not at all, and the transcripts."""

import fcntl
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import count
from pathlib import Path

import msgspec

from arbiter.errors import InputError
from arbiter.files import flocked, replacing, sync_folder, writing
from arbiter.match.model import Bot, Match
from arbiter.referee.plan import Plan, PlannedSitting
from arbiter.rules.deal import Board
from arbiter.runs.location import RUN_FILE, TRANSCRIPTS, check_unused, why_not_a_run
from arbiter.runs.sources import FormatRounds, ListedBots, Participants, Rounds
from arbiter.runs.stored.encoding import opening
from arbiter.runs.stored.history import Fingerprint
from arbiter.runs.stored.run_file import StoredRun, check_run, decode_run, encode_run
from arbiter.runs.stored.side_files import Rulings
from arbiter.schedule.lifetimes import Lifetimes
from arbiter.schedule.seeds import board_seed
from arbiter.schedule.tables import Field, Sitting, Table
from arbiter.schedule.units import Block, Unit, units_of
from arbiter.transcript.lines import Header
from arbiter.transcript.writer import gzipped


@dataclass
class RunFolder(StoredRun):
    """A run on disk: what run.json holds, and where each transcript is."""

    _: KW_ONLY
    path: Path
    participants: Participants
    rounds: Rounds
    rulings: Rulings = field(default_factory=Rulings)
    match: Match = field(init=False)
    """With all who may play. To change it, call `change_setup`."""
    _units: dict[int, Unit] = field(default_factory=dict, init=False, repr=False, compare=False)
    """By sitting."""
    _blocks: dict[int, Block] = field(default_factory=dict, init=False, repr=False, compare=False)
    """By the index of a table."""

    def __post_init__(self) -> None:
        self.change_setup(self.setup)

    @classmethod
    def new(cls, match: Match, path: Path) -> "RunFolder":
        """A closed run with no tables, which is not yet on disk."""
        rounds = FormatRounds(match.format)
        return cls(match, [], path=path, participants=ListedBots(), rounds=rounds)

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        _check_is_run(path)
        with opening(file := path / RUN_FILE):
            stored, participants, rounds = decode_run(file.read_bytes())
            participants.check(stored.setup)
        folder = cls(**vars(stored), path=path, participants=participants, rounds=rounds)
        folder.read_side_files()  # after run.json, so that they have every bot that a table names
        with opening(file):
            check_run(folder, folder.match, rounds)
        return folder

    def read_side_files(self) -> None:
        """Take in what other commands have changed since the folder was opened."""
        self.participants = self.participants.read_again(self.path, self.setup)
        self.rulings = Rulings.read(self.path)
        self.change_setup(self.setup)

    def change_setup(self, setup: Match) -> None:
        self.setup, self.match = setup, self.participants.added_to(setup)

    def fingerprint(self, bot: str) -> Fingerprint:
        return self.participants.known_fingerprints().get(bot) or self.fingerprints.get(bot, {})

    def bot_in_game(self, index: int, game: int) -> Bot:
        """On the terms that hold for that game."""
        bot = self.match.bots[index]
        for update in self.participants.terms_updates():
            if game < update.from_game and bot.name in update.earlier:
                return replace(bot, terms=update.earlier[bot.name])
        return bot

    def disqualified(self) -> frozenset[int]:
        names = (each.name for each in self.rulings.disqualified)
        return frozenset(bot for name in names for bot in self.match.bots_named(name))

    def save(self) -> None:
        with replacing(self.path / RUN_FILE) as file:
            file.write(encode_run(self, self.rounds))

    @contextmanager
    def created(self) -> Iterator[None]:
        """Write the folder of a new run or league, and be the only one to play in it."""
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            sync_folder(self.path.absolute().parent)
        with _locked(self.path):
            check_unused(self.path)
            if self.match.sealed:  # run.json holds the seed, so it is as secret as the seal
                with suppress(OSError):  # some file systems have no modes
                    self.path.chmod(0o700)
            with writing(self.path):  # tells `check_unused` that the files before run.json are ours
                (self.path / f".{RUN_FILE}.draft").touch()
            self.participants.write(self.path)
            self.save()
            _claim_transcripts(self.path)
            yield

    def add_tables(self, batch: list[Table]) -> None:
        first = len(self.tables)
        self.tables += batch
        self.blocks += (blocks := self.match.blocks(self.tables, first))
        if self._blocks:
            self._blocks |= {index: block for block in blocks for index in block}

    def cut_table(self, index: int, games: Sequence[int]) -> None:
        """Its rotations end after so many games."""
        self.tables[index] = msgspec.structs.replace(self.tables[index], cut=tuple(games))
        self._units.clear()

    def field_after(self, tables: int) -> Field:
        """What the tables after the first so many were planned for, or will be."""
        lengths = (each.games for each in self.extensions if tables < each.tables)
        return replace(self.match.field, games=next(lengths, self.match.games))

    def set_aside_after(self, tables: int) -> Path:
        """Move the later tables' transcripts to a new folder, with a copy of the old run.json."""
        names = (self.path / f"replaced-{number}" for number in count(1))
        aside = next(each for each in names if not each.exists())
        with writing(aside):
            aside.mkdir()
            (aside / f"old-{RUN_FILE}").write_bytes(encode_run(self, self.rounds))
            for plain in map(self.transcript, self.units(tables)):
                for path in (plain, gzipped(plain)):
                    if path.exists():
                        path.rename(aside / path.name)
            sync_folder(aside)
            sync_folder(self.path / TRANSCRIPTS)
        # This comes last. If we are killed earlier, the next `resume` finds the same wrong tables.
        del self.tables[tables:]
        self.blocks = [block for block in self.blocks if block[0] < tables]
        self.extensions = [
            replace(each, tables=min(each.tables, tables)) for each in self.extensions
        ]
        self._units.clear()
        self._blocks.clear()
        self.save()
        return aside

    def note(self, event: str) -> None:
        """Record something that happened to the run, outside any game."""
        log = self.path / "events.log"
        with writing(log), log.open("a", encoding="utf-8") as file:
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {event}\n")

    def sittings(self) -> Iterator[Sitting]:
        return (sitting for table in self.tables for sitting in table.sittings())

    def units(self, first: int = 0) -> list[Unit]:
        """Those of the tables from index `first` on."""
        return units_of(self.tables, self.blocks, first)

    def units_in(self, tables: range) -> list[Unit]:
        return [
            unit
            for block in self._blocks_in(tables)
            for unit in map(self.unit_of, self.tables[block[0]].sittings())
        ]

    def unit_of(self, sitting: Sitting) -> Unit:
        if sitting.number not in self._units:
            block = self._block_of(self._index_of_table(sitting.number))
            for unit in units_of([self.tables[at] for at in block], [list(range(len(block)))]):
                self._units |= {each.number: unit for each in unit.sittings}
        return self._units[sitting.number]

    def _block_of(self, table: int) -> Block:
        if not self._blocks:
            self._blocks = {index: block for block in self.blocks for index in block}
        return self._blocks.get(table) or [table]

    def _blocks_in(self, tables: range) -> list[Block]:
        return [block for at in tables if (block := self._block_of(at))[0] == at]

    def transcript(self, unit: Unit) -> Path:
        return self._transcript_from(unit.number)

    def transcripts_of(self, tables: range) -> list[Path]:
        """The same as those of `units_in`, but much quicker."""
        firsts = (self.tables[block[0]] for block in self._blocks_in(tables))
        sittings = (table.first_sitting + n for table in firsts for n in range(table.rotations))
        return list(map(self._transcript_from, sittings))

    def _transcript_from(self, sitting: int) -> Path:
        return self.path / TRANSCRIPTS / f"sitting-{sitting:06}.txt"

    def header(self, sitting: Sitting) -> Header:
        names = tuple(self.match.bots[bot].name for bot in sitting.seating(self.match.players))
        return Header(self.match.name, sitting.number, names)

    def board(self, number: int) -> Board:
        deals = self.match.deals
        seed = bytes.fromhex(board_seed(self.match.field.seed, number))
        return Board(number, seed, deals[number - 1] if number <= len(deals) else ())

    def plan(self, unit: Unit, lifetimes: Lifetimes) -> Plan:
        match = self.match
        sittings = [
            PlannedSitting(
                self.header(sitting),
                list(zip(sitting.games, map(self.board, sitting.boards), strict=True)),
                endings,
            )
            for sitting, endings in zip(unit.sittings_due, lifetimes.endings, strict=True)
        ]
        fresh = frozenset(bot.name for bot in match.bots if bot.terms.fresh)
        return Plan(
            unit.number, sittings, match.rules, match.on_fault, lifetimes.most_alive, fresh,
            match.compress, self.env_of(unit.number), match.format.builds_for_each_table,
            may_yield=self.participants.is_open,
        )  # fmt: skip

    def env_of(self, sitting: int) -> dict[str, dict[str, str]]:
        """By bot, the variables that its table sets."""
        env: dict[str, dict[str, str]] = {}
        for bot, name, value in self.tables[self._index_of_table(sitting)].env:
            env.setdefault(self.match.bots[bot].name, {})[name] = value
        return env

    def table_of(self, sitting: Sitting) -> Table:
        return self.tables[self._index_of_table(sitting.number)]

    def _index_of_table(self, sitting: int) -> int:
        return (sitting - 1) // self.tables[0].rotations


@contextmanager
def taken_over(path: Path) -> Iterator[RunFolder]:
    """A run's folder, with nobody else playing in it."""
    _check_is_run(path)
    with _locked(path):
        folder = RunFolder.open(path)
        _claim_transcripts(path)
        yield folder


def _check_is_run(path: Path) -> None:
    try:
        os.stat(path / RUN_FILE)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(why_not_a_run(path)) from None
    except OSError as error:
        raise InputError(f"{path / RUN_FILE}: can't read it: {error.strerror}") from None


def _claim_transcripts(path: Path) -> None:
    with writing(path / TRANSCRIPTS):
        (path / TRANSCRIPTS).mkdir(exist_ok=True)
        sync_folder(path)
    # The workers of a run that was killed take a moment to notice.
    with flocked(path / TRANSCRIPTS, fcntl.LOCK_EX):
        pass


def _locked(folder: Path) -> AbstractContextManager[None]:
    return flocked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
