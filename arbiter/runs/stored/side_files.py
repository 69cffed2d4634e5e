"""The files of a run folder that another command may change while the run is being played.

Only the command that plays writes run.json. These have a lock of their own, which is held just for
the moment of a change. Each has its own format version, and a missing key means its default.
"""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec

from arbiter.errors import InputError
from arbiter.files import flocked, replacing, writing
from arbiter.match.model import SystemText
from arbiter.runs.location import REVIEWS_FILE, RULINGS_FILE
from arbiter.runs.stored.encoding import (
    decoded_json,
    flat_bots,
    nested_bots,
    opening,
    refuse_unknown_keys,
)

_LOCK = ".edit-lock"
_READ_FROM = "_hash_of_text"


@dataclass
class SideFile:
    """A small JSON file with a format version."""

    file_name: ClassVar[str]
    format_version: ClassVar[int]
    may_be_absent: ClassVar[bool] = False
    lists_of_bots: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def read(cls, folder: Path) -> Self:
        file = folder / cls.file_name
        if cls.may_be_absent and not file.exists():
            return cls()
        with opening(file):
            text = file.read_bytes()
            stored = decoded_json(text, cls.format_version)
            stored = cls.migrated(stored, stored.pop("version"))
            stored |= {key: nested_bots(stored.get(key, [])) for key in cls.lists_of_bots}
            content = msgspec.convert(stored, cls)
            refuse_unknown_keys(stored, msgspec.to_builtins(content))
        vars(content)[_READ_FROM] = hash(text)
        return content

    @classmethod
    def migrated(cls, stored: dict[str, Any], version: int) -> dict[str, Any]:
        return stored

    def is_up_to_date(self, folder: Path) -> bool:
        """Whether this was read from the file as it is now. That is much quicker than `read`."""
        with suppress(OSError):
            return vars(self).get(_READ_FROM) == hash((folder / self.file_name).read_bytes())
        return False

    def begin_change(self) -> None:
        """If the change fails, the file must be read again."""
        vars(self).pop(_READ_FROM, None)

    def write(self, folder: Path) -> None:
        stored = {"version": self.format_version, **msgspec.to_builtins(self)}
        stored |= {key: flat_bots(stored[key]) for key in self.lists_of_bots}
        parts = ",\n".join(f' "{key}": {_an_item_a_line(value)}' for key, value in stored.items())
        with replacing(folder / self.file_name) as file:
            file.write(text := f"{{\n{parts}\n}}\n".encode())
        vars(self)[_READ_FROM] = hash(text)


def _an_item_a_line(value: object) -> str:
    if value and isinstance(value, list):
        return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
    if value and isinstance(value, dict):
        return "{\n  " + ",\n  ".join(json.dumps({k: v})[1:-1] for k, v in value.items()) + "\n }"
    return json.dumps(value)


@dataclass(frozen=True)
class Disqualification:
    """A bot whose games no result counts."""

    name: SystemText
    reason: SystemText
    date: SystemText


@dataclass
class Rulings(SideFile):
    """What the host has decided about a run or league."""

    file_name = RULINGS_FILE
    format_version = 1
    may_be_absent = True

    disqualified: list[Disqualification] = field(default_factory=list)
    revealed: SystemText | None = None
    """When the seed was published."""

    def check_open(self, folder: Path) -> None:
        if self.revealed:
            raise InputError(
                f"{folder} is closed for good: its seed was revealed on {self.revealed[:10]}, so "
                "anyone can work out its deals. Start a new one, with a new seal"
            )


@dataclass(frozen=True)
class JudgedMove:
    """The chance to win after each option of one decision, as `review` valued it."""

    game: int
    step: int
    checksum: int
    """Of the game. One that was lost and played again keeps its number, but may go another way."""
    values: dict[str, float]


@dataclass(frozen=True)
class CostlyPosition:
    """One of the decisions that a bot's latest review listed."""

    bot: str
    game: int
    step: int
    seat: int
    hand: int
    kind: str
    played: str
    better: str
    loss: float


@dataclass
class Reviews(SideFile):
    """The judge's values, for the replay viewer. The file can be deleted at any time."""

    file_name = REVIEWS_FILE
    format_version = 2

    moves: list[JudgedMove] = field(default_factory=list)
    positions: list[CostlyPosition] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """A file that can't be read counts as empty, and the next review replaces it."""
        try:
            return super().read(folder)
        except InputError:
            return cls()

    def by_game(self) -> dict[int, dict[int, JudgedMove]]:
        """And then by step."""
        games: dict[int, dict[int, JudgedMove]] = {}
        for move in self.moves:
            games.setdefault(move.game, {})[move.step] = move
        return games


@contextmanager
def editing(folder: Path) -> Iterator[None]:
    """Be the only one to change the side files. Read them again inside this block."""
    with writing(folder / _LOCK):
        (folder / _LOCK).open("a").close()
    with flocked(folder / _LOCK, fcntl.LOCK_EX):
        yield
