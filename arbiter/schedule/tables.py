"""The data that a schedule is made of.

A format says who meets whom as a list of `Meeting`s. These are cut into numbered `Table`s. Each
rotation of a table is a `Sitting`. A board belongs to only one table, unless there are house bots:
then every other bot has a table with that board. `units.py` says which sittings share processes.

Games, boards and sittings are numbered from 1, without gaps, over the whole run. Run folders store
the fields of `Table`, so never rename or remove one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import msgspec

Lineup = tuple[int, ...]  # a bot's index for each side


@dataclass(frozen=True)
class Field:
    """All that a schedule depends on. A bot is known by its index in the match file."""

    bots: int
    sides: int
    games: int
    duplicate: bool
    seed: str
    has_challenger: bool = False
    """Whether bot 0 holds one side of every game."""
    house: int = 0
    """How many of the last bots are only there for the others to play against."""

    @property
    def rotations(self) -> int:
        return self.sides if self.duplicate else 1

    @property
    def boards(self) -> int:
        """`games`, rounded up to whole boards."""
        return -(-self.games // self.rotations)


class Variable(NamedTuple):
    """An environment variable that a bot gets at one table. Such a table is in no block."""

    bot: int
    name: str
    value: str


class Sitting(msgspec.Struct, frozen=True, gc=False):
    """One rotation of a table: who holds each side, and the numbers of its boards and games."""

    number: int
    lineup: Lineup
    boards: range
    games: range

    def seating(self, players: int) -> Lineup:
        """The bot at each seat."""
        return self.lineup * (players // len(self.lineup))


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """One order of bots around the sides, and the boards that they play in every rotation."""

    lineup: Lineup  # in rotation 0
    boards: int
    rotations: int
    first_board: int
    first_game: int
    first_sitting: int
    round: int = 1
    group: int = 0
    """The contest that it is part of, from 0, in a round that has several separate ones."""
    tiebreak: bool = False
    env: tuple[Variable, ...] = ()
    cut: tuple[int, ...] = ()
    """If a league gave the table up, since a bot no longer starts: the games of each rotation.
    The numbers of the other games stay unused."""

    @property
    def games(self) -> int:
        return self.boards * self.rotations

    @property
    def games_due(self) -> int:
        return sum(self.cut) if self.cut else self.games

    @property
    def index(self) -> int:
        """Its place in the schedule, from 0."""
        return (self.first_sitting - 1) // self.rotations

    def sittings(self) -> list[Sitting]:
        board, game, step = self.first_board, self.first_game, self.rotations
        return [
            Sitting(
                self.first_sitting + rotation,
                rotated(self.lineup, rotation),
                range(board, board + boards),
                range(game + rotation, game + boards * step, step),
            )
            for rotation, boards in enumerate(self.cut or [self.boards] * self.rotations)
        ]


class Meeting(NamedTuple):
    """Bots in their order around a table, before their boards are cut up and numbered."""

    lineup: Lineup
    boards: int
    group: int = 0


def rounds_of(tables: Sequence[Table]) -> list[range]:
    """The indices of the tables of each round. A tiebreak counts as a round of its own."""
    rounds, start = [], 0
    for _, same in groupby(map(attrgetter("round", "tiebreak"), tables)):
        rounds.append(range(start, start := start + len(list(same))))
    return rounds


def rotated(lineup: Lineup, steps: int) -> Lineup:
    """The lineup after every bot has moved `steps` sides up."""
    cut = -steps % len(lineup)
    return lineup[cut:] + lineup[:cut]


def even_parts(total: int, parts: int) -> list[int]:
    """Whole numbers that add up to `total` and differ by at most one, the larger first."""
    return [(total + parts - 1 - part) // parts for part in range(parts)]
