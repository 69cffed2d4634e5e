"""How much doubt is left about the order of the bots, and about who the best are.

The question is a set of pairs. For the whole order it is every pair. For the best K it is each of
the present top K against each of the others. A pair is in doubt as far as the two could be the
other way round, by the ratings and their covariance.
"""

import math

import numpy as np

from arbiter.stats.constants import Z_95
from arbiter.stats.estimates import Estimates, Ratings
from arbiter.stats.outcomes import Floats

_DRAWS = 4000


def chances_of_wrong_order(
    estimates: Estimates, top: int | None, caution: float = 1.0, close_enough: float = 0.0
) -> Floats:
    """Bots by bots. `caution` widens the intervals.

    It is 0 for a pair that does not matter, and for one whose gap is known to `close_enough` Elo.
    """
    ratings, covariance = np.array([bot.rating for bot in estimates.bots]), estimates.covariance
    variances = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    gaps = np.abs(np.subtract.outer(ratings, ratings)) / np.sqrt(np.maximum(variances, 1e-9))
    # A schedule depends on this, so the last bits, which differ between machines, are dropped.
    steps, where = np.unique(np.minimum(np.round(gaps / caution, 2), 10), return_inverse=True)
    chances = np.array([math.erfc(step / math.sqrt(2)) / 2 for step in steps])[where]
    matters = ~np.eye(len(ratings), dtype=bool)
    if top is not None:
        is_top = np.zeros(len(ratings), dtype=bool)
        is_top[np.argsort(-ratings.round(4), kind="stable")[:top]] = True
        matters = np.not_equal.outer(is_top, is_top)
    if close_enough:
        matters &= variances.round(2) > (close_enough / Z_95) ** 2
    wrong: Floats = chances.reshape(gaps.shape) * matters
    return wrong


def doubts(
    estimates: Estimates, top: int | None, caution: float, close_enough: float = 0.0
) -> list[float]:
    """For each bot, how much another game of its own would help."""
    wrong = chances_of_wrong_order(estimates, top, caution, close_enough)
    return [round(math.sqrt(math.fsum(row)), 6) for row in (wrong * (1 - wrong)).tolist()]


def risk_of_wrong_answer(estimates: Estimates, top: int | None) -> float:
    """At least the chance that any pair that matters is the wrong way round."""
    return round(math.fsum(chances_of_wrong_order(estimates, top).ravel().tolist()) / 2, 9)


def chances_of_top(estimates: Ratings, top: int, bots: list[int]) -> dict[int, float]:
    """The chance of each of these bots to be among their best, by a fixed set of draws."""
    if not bots:
        return {}
    own = estimates.of_only(bots)
    ratings = np.array([bot.rating for bot in own.bots])
    # The covariance has no full rank, since ratings are measured from their mean.
    root = np.linalg.cholesky(own.covariance + 1e-4 * np.eye(len(bots)))
    noise = np.random.RandomState(0).standard_normal((_DRAWS // 2, len(bots))) @ root.T
    best = np.argsort(-(ratings + np.concatenate([noise, -noise])), axis=1)[:, :top]
    counts = np.bincount(best.ravel(), minlength=len(bots))
    return dict(zip(bots, (counts / _DRAWS).tolist(), strict=True))
