"""The fewest games in which any schedule could place some new versions.

It is for a planner that knows the true ratings, and may seat any bots in any shares. Each game adds
the rating model's information about those at its table.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import brentq

from arbiter.stats.constants import ELO_PER_STRENGTH, PRIOR, Z_95
from arbiter.stats.ratings import precision

SIDES = 4


def least_games(
    ratings: Sequence[float], new: int, earlier: int, zero: int | None, margin: float, worth: float
) -> float:
    """The first `new` bots have replaced versions of their own strength, after `earlier` games.

    `zero` is the anchor, if any. With duplicate deals, a game is `worth` so many independent ones.
    """
    bots = len(ratings)
    lineups = np.array(list(combinations(range(bots), SIDES)))
    chances = np.zeros((len(lineups), bots))
    np.put_along_axis(chances, lineups, np.exp(np.array(ratings) / ELO_PER_STRENGTH)[lineups], 1)
    chances /= chances.sum(axis=1, keepdims=True)
    by_lineup = worth * chances[:, :, np.newaxis] * (np.eye(bots) - chances[:, np.newaxis])
    prior = precision(PRIOR) * np.eye(bots)
    known = prior.copy()
    before = np.linalg.inv(earlier * by_lineup.mean(axis=0) + prior)
    known[new:, new:] = np.linalg.inv(before[new:, new:])
    gaps = np.eye(bots)[:new] - (1 / bots if zero is None else np.eye(bots)[zero])

    def widest_margin(games: float) -> float:
        """Shares move to the lineups that help most, and attention to the widest intervals."""
        shares, attention = np.full(len(lineups), 1 / len(lineups)), np.ones(new)
        for _ in range(1000):
            responses = np.linalg.solve(known + games * np.tensordot(shares, by_lineup, 1), gaps.T)
            variances = (gaps.T * responses).sum(axis=0)
            attention *= (variances / variances.max()) ** 0.1
            gains = np.tensordot(by_lineup, (responses * attention) @ responses.T, 2)
            shares *= np.sqrt(gains.clip(0))
            shares, attention = shares / shares.sum(), attention / attention.sum()
        return float(Z_95 * ELO_PER_STRENGTH * np.sqrt(variances.max()))

    return float(brentq(lambda games: widest_margin(games) - margin, 50, 10_000, xtol=2))
