"""Ratings fitted to all games at once, by the winner-only Plackett-Luce model.

A side wins with a chance in proportion to exp(strength of its bot). The fit is the most probable
set of strengths under a normal prior. It has mean 0 and does not depend on the order of games.
"""

import math
from itertools import combinations

import numpy as np

from arbiter.stats.constants import ELO_PER_STRENGTH, PRIOR
from arbiter.stats.outcomes import Floats, Outcomes

_MOST_STEPS = 200
_SETTLED = 1e-7  # Newton's method squares the error, so a step this small leaves none
_DECIMALS = 8


def fit_ratings(outcomes: Outcomes, prior: float = PRIOR) -> Floats:
    """Each bot's rating on the Elo scale.

    `prior` is the prior's standard deviation in Elo. `math.inf` means none, which has an answer
    only if a chain of wins leads from every bot to every other.
    """
    if len(outcomes.boards) == 0:
        return np.zeros(outcomes.bots)
    return to_ratings(fit_strengths(outcomes.in_order(), prior))


def fit_strengths(outcomes: Outcomes, prior: float) -> Floats:
    """Each bot's strength, by Newton's method."""
    strengths = np.zeros(outcomes.bots)
    for _ in range(_MOST_STEPS):
        chances = chances_to_win(outcomes, strengths)
        slope = outcomes.total_by_bot(outcomes.shares - chances) - precision(prior) * strengths
        step = np.linalg.solve(curvature(rivalry(outcomes, chances), prior), slope)
        reach = float(np.ptp(step))
        if reach < _SETTLED:
            strengths += step
            strengths -= strengths.mean()
            return strengths
        # Along a step the curvature grows by at most exp(reach), so this much always improves.
        strengths += step * (math.log1p(reach) / reach)
    raise ArithmeticError("the ratings have no finite fit to these games; use a finite prior")


def to_ratings(strengths: Floats) -> Floats:
    """Strengths on the Elo scale, without the rounding noise that would split a tie."""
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
    """Bots by bots: the product of two bots' chances, summed over the games in which they met."""
    bots, lineups = outcomes.bots, outcomes.lineups
    totals = np.zeros(bots * bots)
    for one, other in combinations(range(lineups.shape[1]), 2):
        pairs = lineups[:, one].astype(np.intp) * bots + lineups[:, other]
        totals += np.bincount(pairs, chances[:, one] * chances[:, other], bots * bots)
    square = totals.reshape(bots, bots)
    np.fill_diagonal(square, 0.0)
    return square + square.T


def independent_covariance(rivalries: Floats) -> Floats:
    """The covariance that the bots' total wins would have if every game were dealt afresh."""
    covariance: Floats = np.diag(rivalries.sum(axis=1)) - rivalries
    return covariance


def curvature(rivalries: Floats, prior: float) -> Floats:
    """How sharply the log of the posterior falls away from a set of strengths."""
    bots = len(rivalries)
    # Games say nothing of the strengths' mean; the last term holds it still with no prior too.
    return independent_covariance(rivalries) + precision(prior) * np.eye(bots) + 1 / bots
