"""What a schedule is made of.

Games, boards and sittings count from 1, without gaps, over the whole run. A board belongs to one
table, and each rotation of it to another sitting, so no process sees a board twice. Run folders
store a Table's fields for good.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Protocol

Lineup = tuple[int, ...]  # a bot's index for each side


@dataclass(frozen=True)
class Field:
    """All that a schedule depends on. Bots go by their index in the match file."""

    format: str
    bots: int
    sides: int
    games: int
    duplicate: bool
    seed: str
    rounds: int | None = None

    @property
    def rotations(self) -> int:
        return self.sides if self.duplicate else 1

    @property
    def boards(self) -> int:
        """`games`, rounded up to whole boards."""
        return -(-self.games // self.rotations)


@dataclass(frozen=True)
class Sitting:
    number: int
    lineup: Lineup
    boards: range
    games: range


@dataclass(frozen=True)
class Table:
    lineup: Lineup  # in rotation 0
    boards: int
    rotations: int
    first_board: int
    first_game: int
    first_sitting: int
    round: int = 1
    group: int = 0  # in a knockout, which contest of the round
    tiebreak: bool = False

    @property
    def games(self) -> int:
        return self.boards * self.rotations

    def sittings(self) -> list[Sitting]:
        return [
            Sitting(
                self.first_sitting + rotation,
                rotated(self.lineup, rotation),
                range(self.first_board, self.first_board + self.boards),
                range(self.first_game + rotation, self.first_game + self.games, self.rotations),
            )
            for rotation in range(self.rotations)
        ]


class Meeting(NamedTuple):
    """Bots in their order around a table, before their boards are cut up and numbered."""

    lineup: Lineup
    boards: int
    group: int = 0


class Record(Protocol):
    """The results so far, for the formats that depend on them."""

    def ratings(self) -> Sequence[float]:
        """By bot, from all games so far."""

    def wins(self, table: Table) -> Mapping[int, Fraction]:
        """Each bot's share of the wins at a table, over all the sides that it held."""


def rotated(lineup: Lineup, steps: int) -> Lineup:
    """The lineup after every bot has moved `steps` sides up."""
    cut = -steps % len(lineup)
    return lineup[cut:] + lineup[:cut]


def even_parts(total: int, parts: int) -> list[int]:
    """Whole numbers that add up to `total` and differ by at most one, the larger first."""
    return [(total + parts - 1 - part) // parts for part in range(parts)]
