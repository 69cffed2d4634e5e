"""Which games get a replay. They are whole boards, so that rotations can be compared."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from arbiter.results.game_row import GameRow
from arbiter.rules.cards import HAND_SIZE
from arbiter.text import counted

MOVES_BY_DEFAULT = 300_000
"""Counted in moves, since one game can be fifty times as long as another."""


Boards = Mapping[tuple[int, int], Sequence[GameRow]]
"""The rotations of each board."""


def by_board(rows: Iterable[GameRow]) -> Boards:
    """In a benchmark every bot plays the board, so the key also has the first bot of the table."""
    boards: dict[tuple[int, int], list[GameRow]] = {}
    for row in rows:
        boards.setdefault((row.board, min(row.lineup)), []).append(row)
    return boards


@dataclass(frozen=True)
class Selection:
    """The games that get a replay, and a sentence that says which."""

    games: frozenset[int]
    notice: str


def select_all(boards: Boards) -> Selection:
    games = frozenset(row.number for rows in boards.values() for row in rows)
    return Selection(games, "Every game has a replay.")


def select_some(
    boards: Boards, players: int, entrant: str | None, own: frozenset[int], reviewed: Container[int]
) -> Selection:
    hands = sum(row.hands for rows in boards.values() for row in rows)
    stride = ceil(hands * players * (1 + HAND_SIZE) / MOVES_BY_DEFAULT)
    stride = max(1, stride)
    seen: set[int] = set()
    games: set[int] = set()
    for position, rows in enumerate(boards.values()):
        lineup = rows[0].lineup
        if (
            position % stride == 0
            or any(row.faults or row.number in reviewed for row in rows)
            or not own.isdisjoint(lineup)
            or not seen.issuperset(lineup)
        ):
            seen.update(lineup)
            games.update(row.number for row in rows)
    total = sum(map(len, boards.values()))
    if len(games) == total:
        return select_all(boards)
    entrants = f"every board of {entrant}, " if own else ""
    entrants += "every reviewed board, " * any(game in reviewed for game in games)
    return Selection(
        frozenset(games),
        f"{len(games):,} of {counted(total, 'game')} have a replay: every board with a fault, "
        f"{entrants}each bot's first board, and one board in {stride:,} of the run. "
        "`arbiter report --all-replays` writes them all.",
    )
