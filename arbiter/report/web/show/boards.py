"""The order in which the show plays the boards, and what they add up to."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise

from arbiter.report.web.show.scenes import CloseGame
from arbiter.results.game_row import GameRow

Board = Sequence[GameRow]

MOST_STEPS = 400
"""A longer run shows several boards in each step."""

_CLOSE_POINTS = 2


def side_by_side(boards: Iterable[Board]) -> list[Board]:
    """The tables of a round advance together, so that every bot's figures move all the time."""
    tables: defaultdict[tuple[int, frozenset[int]], list[Board]] = defaultdict(list)
    for board in boards:
        tables[board[0].round, frozenset(board[0].lineup)].append(board)
    timed = [
        (number, (at + 0.5) / len(table), board[0].board, board)
        for (number, _), table in tables.items()
        for at, board in enumerate(table)
    ]
    return [each[-1] for each in sorted(timed, key=lambda each: each[:-1])]


def steps(boards: Sequence[Board], most: int) -> Iterator[tuple[int, list[GameRow]]]:
    """For each step, the number of boards that are played after it, and its games."""
    count = min(most, len(boards))
    for start, stop in pairwise([0, *(len(boards) * at // count for at in range(1, count + 1))]):
        yield stop, [game for board in boards[start:stop] for game in board]


def win_shares(games: Iterable[GameRow]) -> Iterator[tuple[int, float]]:
    """For each side of each game, its bot and its share of the win."""
    for game in games:
        winners = game.places.count(1)
        for bot, place in zip(game.lineup, game.places, strict=True):
            yield bot, (place == 1) / winners


class CloseGames:
    """It offers the latest close game. Until there is one, it offers the closest so far."""

    def __init__(self, replays: Container[int]) -> None:
        self._replays = replays
        self._offered: GameRow | None = None

    def after(self, games: Iterable[GameRow]) -> CloseGame | None:
        fair = [game for game in games if game.number in self._replays and not game.faults]
        if self._offered:
            fair.append(self._offered)
        self._offered = min(fair, key=lambda game: max(_CLOSE_POINTS, _margin(game)), default=None)
        return CloseGame(self._offered.number, self._offered.hands) if self._offered else None


def _margin(game: GameRow) -> int:
    best, second = sorted(game.scores, reverse=True)[:2]
    return best - second
