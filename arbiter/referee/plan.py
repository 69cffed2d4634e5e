"""What a worker is told of a unit of work, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arbiter.rules.deal import Board
from arbiter.rules.options import Rules
from arbiter.transcript.digest import Digest
from arbiter.transcript.lines import Fault, Header


class PlannedSitting(NamedTuple):
    """One sitting of a unit."""

    header: Header
    games: Sequence[tuple[int, Board]]
    """Each game's number and board."""
    endings: tuple[int, ...]
    """The seats whose processes end after it."""


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to know of a unit, apart from the programs."""

    number: int
    sittings: Sequence[PlannedSitting]
    rules: Rules
    on_fault: str
    most_alive: int
    fresh: frozenset[str] = frozenset()
    """The bots that get a new process for every game."""
    compress: bool = False
    env: dict[str, dict[str, str]] = field(default_factory=dict)
    """By bot, more variables for its launch."""
    env_reaches_builds: bool = False
    may_yield: bool = False
    """Whether it can be told to pause or to stop between two games."""


class Pace(NamedTuple):
    """How far a unit has come, and how long that took since its worker began it."""

    games: int
    """All that its transcript holds."""
    seconds_playing: float = 0.0
    seconds_starting: float = 0.0


class UnitResult(NamedTuple):
    """What a worker reports when a unit has ended."""

    digests: list[Digest]
    """By sitting."""
    pace: Pace
    hogs: frozenset[str]
    """Bots that used much processor time out of turn."""
    stopped_by: tuple[str, Fault] | None = None
    """Under `on_fault: stop`: the bot and its fault."""
