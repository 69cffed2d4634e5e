"""The five formats behind one interface.

Every function is pure: the same field, tables and results give the same answer, which is what
lets a run be resumed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from arbiter.schedule import gauntlet, knockout, round_robin, swiss
from arbiter.schedule.tables import Field, Record, Table

__all__ = ["Record", "extend", "next_tables", "outline", "planned_games", "rounds"]

_Missing = Callable[[Field, Sequence[Table]], list[Table]]


@dataclass(frozen=True)
class _Format:
    next_tables: Callable[[Field, Sequence[Table], Record], list[Table]]
    planned_boards: Callable[[Field], int]
    rounds: Callable[[Field], int]
    extend: _Missing | None = None


def _one_batch(missing_tables: _Missing, planned_boards: Callable[[Field], int]) -> _Format:
    return _Format(
        lambda field, played, _: [] if played else missing_tables(field, played),
        planned_boards,
        lambda _: 1,
        missing_tables,
    )


_FORMATS = {
    "round-robin": _one_batch(round_robin.missing_tables, round_robin.planned_boards),
    "gauntlet": _one_batch(gauntlet.missing_tables, gauntlet.planned_boards),
    "sprt": _one_batch(gauntlet.missing_tables, gauntlet.planned_boards),
    "swiss": _Format(swiss.next_tables, swiss.planned_boards, swiss.rounds),
    "knockout": _Format(knockout.next_tables, knockout.planned_boards, knockout.rounds),
}


def next_tables(field: Field, played: Sequence[Table], record: Record) -> list[Table]:
    """The next tables that can be played at once, or [] when the match is over.

    `played` is every table scheduled so far, in order, and all of them are finished.
    """
    return _FORMATS[field.format].next_tables(field, played, record)


def extend(field: Field, played: Sequence[Table]) -> list[Table]:
    """The tables to add for a larger `field.games`, or [] if there are enough."""
    missing_tables = _FORMATS[field.format].extend
    if missing_tables is None:
        raise ValueError(f"a {field.format} cannot be extended: start a new run with more games")
    return missing_tables(field, played)


def rounds(field: Field) -> int:
    return _FORMATS[field.format].rounds(field)


def planned_games(field: Field) -> int:
    """The games of a run begun at this length, without tiebreaks."""
    return _FORMATS[field.format].planned_boards(field) * field.rotations


def outline(field: Field) -> list[Table]:
    """The whole run, as it would go if the bots were listed strongest first."""
    tables: list[Table] = []
    while batch := next_tables(field, tables, _ListOrder(field.bots)):
        tables += batch
    return tables


@dataclass(frozen=True)
class _ListOrder:
    bots: int

    def ratings(self) -> Sequence[float]:
        return range(self.bots, 0, -1)

    def wins(self, table: Table) -> Mapping[int, Fraction]:
        return {bot: Fraction(self.bots - bot) for bot in table.lineup}
