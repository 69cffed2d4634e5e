"""The sparse fit gives the figures of the dense one."""

from dataclasses import astuple, replace

import numpy as np
import pytest

from arbiter.stats.estimates import estimate
from arbiter.stats.many import ManyEstimates
from arbiter.stats.outcomes import Outcomes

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
    dense, sparse = (fit(outcomes).measured_from(weights) for fit in (estimate, ManyEstimates))
    for bots in ([499, 0, 7], list(range(0, 500, 3))):
        ours, theirs = sparse.of_only(bots), dense.of_only(bots)
        assert ours.covariance == pytest.approx(theirs.covariance, abs=1e-4)
        assert figures(ours.bots) == pytest.approx(figures(theirs.bots), abs=1e-5)
    assert figures([sparse.bots[5], sparse.lead(9, 400)]) == pytest.approx(
        figures([dense.bots[5], dense.lead(9, 400)]), abs=1e-5
    )
    assert figures(sparse.bots) == pytest.approx(figures(dense.bots), abs=1e-5)


def test_a_kept_fit_serves_only_the_same_question():
    kept, worked_out = {}, []

    def cache(name, stamp, work_out):
        if (name, stamp) not in kept:
            worked_out.append(name)
            kept[name, stamp] = work_out()
        return kept[name, stamp]

    def work_for(outcomes, zero, bots):
        worked_out.clear()
        weights = [bot == zero for bot in range(500)]
        ours, fresh = (
            each.measured_from(weights).of_only(bots)
            for each in (ManyEstimates(outcomes, cache), ManyEstimates(outcomes))
        )
        assert ours.bots == fresh.bots and (ours.covariance == fresh.covariance).all()
        return len(worked_out)

    games = season(2)
    assert [work_for(games, 0, [1, 2]) for _ in range(2)] == [2, 0]
    assert work_for(games, 3, [1, 2]) == work_for(games, 0, [2, 1]) == 1
    for part in ("lineups", "shares", "boards"):
        other = replace(games, **{part: np.roll(getattr(games, part), 1, axis=0)})
        assert work_for(other, 0, [1, 2]) == 2


@pytest.mark.filterwarnings("error")
def test_a_league_without_games_has_the_dense_figures():
    outcomes = Outcomes(5, np.zeros((0, 4), int), np.zeros((0, 4)), np.zeros(0, int))
    assert figures(ManyEstimates(outcomes).bots) == pytest.approx(figures(estimate(outcomes).bots))
