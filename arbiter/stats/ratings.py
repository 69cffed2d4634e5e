"""Ratings fitted to all games at once, by the winner-only Plackett-Luce model.

Each bot has a strength, and a side's chance to win is proportional to exp(strength of its bot). The
fit is the most probable set of strengths, given the games and a normal prior. The prior keeps a
rating finite when a bot wins all of its games, or none.

Newton's method finds the fit. It starts with all strengths at 0. Each step raises the bots that won
more than the model predicts, and lowers those that won less. The result has mean 0, and does not
depend on the order of the games.
"""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from arbiter.stats.constants import ELO_PER_STRENGTH, PRIOR
from arbiter.stats.outcomes import Floats, Outcomes

_MOST_STEPS = 200
_SETTLED = 1e-7  # each step squares the error, so after a step this small the fit is done
_DECIMALS = 8


def fit_ratings(outcomes: Outcomes, prior: float = PRIOR) -> Floats:
    """Each bot's rating on the Elo scale.

    `prior` is the prior's standard deviation in Elo. `math.inf` means no prior. A fit then exists
    only if a chain of wins leads from every bot to every other.
    """
    if len(outcomes.boards) == 0:
        return np.zeros(outcomes.bots)
    return to_ratings(fit_strengths(outcomes.in_order(), prior))


def fit_strengths(
    outcomes: Outcomes, prior: float, solve: Callable[[Floats, Floats], Floats] | None = None
) -> Floats:
    """Each bot's strength, by Newton's method. `solve` gives a step from the chances and slope."""

    def solve_densely(chances: Floats, slope: Floats) -> Floats:
        return np.linalg.solve(curvature(rivalry(outcomes, chances), prior), slope).astype(float)

    strengths = np.zeros(outcomes.bots)
    for _ in range(_MOST_STEPS):
        chances = chances_to_win(outcomes, strengths)
        slope = outcomes.total_by_bot(outcomes.shares - chances) - precision(prior) * strengths
        step = (solve or solve_densely)(chances, slope)
        reach = float(np.ptp(step))
        if reach < _SETTLED:
            strengths += step
            strengths -= strengths.mean()
            return strengths
        # A full step could go too far. Along a step, the curvature grows by a factor of at most
        # exp(reach), so a step that is shortened like this always improves the fit.
        strengths += step * (math.log1p(reach) / reach)
    raise ArithmeticError("the ratings have no finite fit to these games; use a finite prior")


def to_ratings(strengths: Floats) -> Floats:
    """Strengths on the Elo scale, rounded so that equal bots get exactly equal ratings."""
    return np.round(strengths * ELO_PER_STRENGTH, _DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


def precision(prior: float) -> float:
    """One over the prior variance of a strength."""
    return (ELO_PER_STRENGTH / prior) ** 2


def chances_to_win(outcomes: Outcomes, strengths: Floats) -> Floats:
    """The model's chance for each side of each game."""
    chances: Floats = np.exp(strengths)[outcomes.lineups]
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def rivalry(outcomes: Outcomes, chances: Floats) -> Floats:
    """For each pair of bots: the product of their chances, summed over the games they shared."""
    bots, lineups = outcomes.bots, outcomes.lineups
    totals = np.zeros(bots * bots)
    for one, other in combinations(range(lineups.shape[1]), 2):
        pairs = lineups[:, one].astype(np.intp) * bots + lineups[:, other]
        totals += np.bincount(pairs, chances[:, one] * chances[:, other], bots * bots)
    square = totals.reshape(bots, bots)
    np.fill_diagonal(square, 0.0)
    return square + square.T


def independent_covariance(rivalries: Floats) -> Floats:
    """The covariance that the bots' total wins would have if every game had its own deals."""
    covariance: Floats = np.diag(rivalries.sum(axis=1)) - rivalries
    return covariance


def curvature(rivalries: Floats, prior: float) -> Floats:
    """How sharply the log of the posterior falls away from a set of strengths."""
    bots = len(rivalries)
    # Adding one number to all strengths changes no chance, so the games can't tell us their mean.
    # The last term keeps the mean where it is, even when there is no prior.
    return independent_covariance(rivalries) + precision(prior) * np.eye(bots) + 1 / bots
