"""What one screen of the show holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MOST_LINES = 10
"""In one list, so that they can be read from the back of a room."""


@dataclass(frozen=True)
class Line:
    """One bot on the screen."""

    name: str | None
    """None while it is not yet known, or not yet revealed. No two bots have the same one."""
    place: int | None = None
    figure: str = ""
    bar: float | None = None
    """Its length, from 0 to 1."""
    fate: Literal["on", "out", "champion", ""] = ""


@dataclass(frozen=True)
class Column:
    """A round of a bracket, or a part of one. Each group of lines is a table."""

    title: str
    groups: Sequence[Sequence[Line]]


@dataclass(frozen=True)
class CloseGame:
    """A game that is worth a look, and the hand that decided it."""

    game: int
    hand: int


@dataclass(frozen=True)
class Scene:
    """The boards come first, as a "race" or a "bracket". Then come the "places" and the "end"."""

    kind: Literal["race", "bracket", "places", "end"]
    title: str
    lines: Sequence[Line] = ()
    columns: Sequence[Column] = ()
    note: str = ""
    close: CloseGame | None = None
    is_late: bool = False
    """Whether it shows the last boards, which the presenter may keep secret."""
