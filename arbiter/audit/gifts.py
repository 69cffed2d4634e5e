"""Whether a helper gives its wins to a friend, from results alone.

The ratings' model gives each side's chance in each game, which allows for the other seats. How a
bot did against that model while the two were apart says what to expect of it when they meet. Styles
of play also help and hurt each other, so only a large gift counts, and both bots' results must show
it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arbiter.stats.outcomes import Floats, Outcomes
from arbiter.stats.ratings import chances_to_win

MOST_KEPT = 1 / 3
"""A helper that keeps more of its wins than this is not reported."""
LEAST_GIFT = 0.35
"""Nor is one that gives less than this part of an average bot's wins."""

_KEPT_BY_A_CHEAT, _KEPT_BY_STYLE = 0.12, 0.6
_FRIEND_SIGMAS, _FRIENDS_PART = 1.64, 0.15

Pair = tuple[int, int]
"""The one that gains, and the one that gives."""


class Games(NamedTuple):
    """Sums over one bot's games of one kind."""

    games: float = 0
    wins: float = 0
    predicted: float = 0
    squares: float = 0
    """Of wins less predicted, for each board."""
    boards: float = 0

    def plus(self, other: "Games", sign: int = 1) -> "Games":
        return Games(*(mine + sign * theirs for mine, theirs in zip(self, other, strict=True)))

    @property
    def rate(self) -> float:
        return self.wins / self.games if self.games else 0.0

    def error(self, rate: float) -> float:
        """Of its rate, if that is truly so: by boards or by games, whichever is larger."""
        if not self.games:
            return 1.0
        spread = self.squares - (self.wins - self.predicted) ** 2 / self.boards
        return math.sqrt(max(spread, self.games * rate * (1 - rate))) / self.games


class Fortunes(NamedTuple):
    """How one bot did with another at the table, and without it."""

    together: Games
    apart: Games

    @property
    def expected(self) -> float:
        """Its win rate together, if the other were just another bot of that strength."""
        if not self.together.games:
            return 0.0
        model, apart = self.together.predicted / self.together.games, self.apart
        odds = model / (1 - model) * (apart.wins + 0.5) / (apart.games - apart.wins + 0.5)
        odds *= (apart.games - apart.predicted + 0.5) / (apart.predicted + 0.5)
        return odds / (1 + odds)

    @property
    def doubt(self) -> float:
        """The standard error of `expected`."""
        rate, expected = (self.apart.wins + 0.5) / (self.apart.games + 1), self.expected
        return self.apart.error(rate) * expected * (1 - expected) / (rate * (1 - rate))


@dataclass(frozen=True)
class Gift:
    """What the results say of one ordered pair."""

    friend: Fortunes
    helper: Fortunes

    @property
    def size(self) -> float:
        """What the helper's win rate lacks when they meet."""
        return self.helper.expected - self.helper.together.rate

    @property
    def friends_due(self) -> float:
        """Its expected win rate. The model takes a helper for weak, and so expects too much."""
        own = self.helper.together
        of_model = own.predicted / own.games if own.games else 0
        return self.friend.expected * min(1.0, (1 - self.helper.expected) / (1 - of_model))

    @property
    def largest_size(self) -> float:
        """With 95% confidence."""
        expected = self.helper.expected
        error = math.hypot(self.helper.together.error(expected), self.helper.doubt)
        return min(expected, self.size + 1.64 * error)

    @property
    def suspicion(self) -> float:
        """The log of how much better a cheat explains the results than an honest bot does."""
        own, friend = self.helper, self.friend
        honest, cheat = own.expected, _KEPT_BY_A_CHEAT * own.expected
        wins, losses = own.together.wins, own.together.games - own.together.wins
        of_helper = wins * math.log(_KEPT_BY_A_CHEAT) + losses * math.log(
            (1 - cheat) / (1 - honest)
        )
        # Of the games that the helper lost, a friend wins at least its usual share.
        usual = min(1.0, self.friends_due / (1 - honest)) * losses
        return of_helper + min(1.0, (friend.together.wins - usual) / math.sqrt(usual + 1) / 2)

    def is_clear(self, sides: int, sigmas: float) -> bool:
        own, friend = self.helper, self.friend
        if own.together.rate > MOST_KEPT * own.expected or self.size < LEAST_GIFT / sides:
            return False
        by_style = _KEPT_BY_STYLE * own.expected
        error = math.hypot(own.together.error(by_style), _KEPT_BY_STYLE * own.doubt)
        gain = friend.together.rate - self.friends_due
        gains_error = math.hypot(friend.together.error(self.friends_due), friend.doubt)
        least_gain = max(_FRIEND_SIGMAS * gains_error, _FRIENDS_PART * self.size)
        return by_style - own.together.rate >= sigmas * error and gain >= least_gain


class Ledger:
    """Each bot's games, in all and with each other bot."""

    def __init__(self, strengths: Floats) -> None:
        self._strengths = strengths
        self._all: dict[int, Games] = {}
        self._with: dict[Pair, Games] = {}
        """The games of the first bot at which the second sat too."""

    def add(self, outcomes: Outcomes) -> None:
        """They must be on boards that are new to the ledger."""
        lineups, bots = outcomes.lineups.astype(np.int64), len(self._strengths)
        by_side = outcomes.shares, chances_to_win(outcomes, self._strengths)
        sides = range(lineups.shape[1])
        is_first = [(lineups[:, :side] != lineups[:, [side]]).all(axis=1) for side in sides]

        def sums(
            parts: list[tuple[NDArray[np.int64], int, NDArray[np.bool_]]],
        ) -> Iterator[tuple[int, Games]]:
            rows = [
                (keys[kept], outcomes.boards[kept], *(each[kept, side] for each in by_side))
                for keys, side, kept in parts
            ]
            return _sums_by_key(*map(np.concatenate, zip(*rows, strict=True)))

        everywhere = np.ones(len(lineups), bool)
        for bot, games in sums([(lineups[:, side], side, everywhere) for side in sides]):
            self._all[bot] = games.plus(self._all.get(bot, Games()))
        meetings = [
            (
                lineups[:, own] * bots + lineups[:, other],
                own,
                is_first[other] & (lineups[:, own] != lineups[:, other]),
            )
            for own, other in permutations(sides, 2)
        ]
        for key, games in sums(meetings):
            self._with[divmod(key, bots)] = games.plus(self.together(*divmod(key, bots)))

    def pairs(self) -> list[Pair]:
        return list(self._with)

    def together(self, bot: int, other: int) -> Games:
        return self._with.get((bot, other), Games())

    def apart(self, bot: int, other: int) -> Games:
        return self._all.get(bot, Games()).plus(self.together(bot, other), -1)

    def gift(self, pair: Pair, meetings: "Ledger | None" = None) -> Gift:
        """With `meetings`, only its games count for the two together."""
        met = meetings or self
        return Gift(*(Fortunes(met.together(*two), self.apart(*two)) for two in (pair, pair[::-1])))


def _sums_by_key(
    keys: NDArray[np.int64], boards: NDArray[np.int64], wins: Floats, chances: Floats
) -> Iterator[tuple[int, Games]]:
    distinct, key = np.unique(keys, return_inverse=True)
    size = int(boards.max(initial=0)) + 1
    cells, cell = np.unique(key * size + boards, return_inverse=True)
    squares = np.bincount(cell, wins - chances) ** 2
    by_game = [np.bincount(key, each) for each in (None, wins, chances)]
    by_board = [np.bincount(cells // size, each) for each in (squares, None)]
    rows = np.column_stack([*by_game, *by_board]).tolist()
    return zip(distinct.tolist(), (Games(*row) for row in rows), strict=True)
