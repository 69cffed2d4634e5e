"""The sparse fit gives the figures of the dense one."""

from dataclasses import astuple

import numpy as np
import pytest

from arbiter.stats.estimates import estimate
from arbiter.stats.outcomes import Outcomes
from arbiter.stats.sparse import SparseEstimates

pytestmark = pytest.mark.slow


def season(sides, versions=500, entrants=30):
    """Some versions have no games, and some hold several sides."""
    rng, active, lineups = np.random.default_rng(sides), np.arange(entrants), []
    for version in range(entrants, versions):
        lineups += [rng.choice(active, sides) for _ in range(5)]
        active[rng.integers(1, entrants)] = version
    games, strengths = np.repeat(lineups, 2, axis=0), rng.normal(0, 1, versions)
    winners = (strengths[games] + rng.gumbel(size=games.shape)).argmax(axis=1)
    return Outcomes(versions, games, np.eye(sides)[winners], np.arange(len(games)) // 2)


def figures(estimates):
    return np.array([np.hstack(astuple(each)) for each in estimates])


@pytest.mark.parametrize("sides", [2, 4])
@pytest.mark.parametrize("zero", [[], [0], [3, 250, 499]])
def test_the_figures_agree(sides, zero):
    outcomes, weights = season(sides), [bot in zero for bot in range(500)]
    dense, sparse = (fit(outcomes).measured_from(weights) for fit in (estimate, SparseEstimates))
    for bots in ([499, 0, 7], list(range(0, 500, 3))):
        ours, theirs = sparse.of_only(bots), dense.of_only(bots)
        assert ours.covariance == pytest.approx(theirs.covariance, abs=1e-4)
        assert figures(ours.bots) == pytest.approx(figures(theirs.bots), abs=1e-5)
    assert figures([sparse.bots[5], sparse.lead(9, 400)]) == pytest.approx(
        figures([dense.bots[5], dense.lead(9, 400)]), abs=1e-5
    )
