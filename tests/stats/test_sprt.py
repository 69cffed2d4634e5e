import math

import numpy as np
import pytest

from arbiter.stats.sprt import SequentialTest


def after(scores, sides=2, elo0=0, elo1=20, alpha=0.05, beta=0.05):
    test = SequentialTest(sides, elo0, elo1, alpha, beta)
    for score in scores:
        test.add(score)
    return test


@pytest.mark.parametrize(
    ("counts", "elo0", "elo1", "ratio"),
    [
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], 0, 2, -4.98),
    ],
)
def test_reference_ratios(counts, elo0, elo1, ratio):
    scores = np.random.default_rng(0).permutation(np.linspace(0, 1, 5).repeat(counts))
    test = after(scores.tolist(), 2, elo0, elo1, alpha=1e-12, beta=1e-12)  # so as not to stop
    assert test.boards == sum(counts)
    assert test.llr == pytest.approx(ratio, abs=0.005)


def test_bounds():
    assert (after([]).lower, after([]).upper) == pytest.approx((-2.944, 2.944), abs=0.0005)
    uneven = after([], alpha=0.01, beta=0.2)
    assert (uneven.lower, uneven.upper) == pytest.approx((math.log(0.2 / 0.99), math.log(80)))


@pytest.mark.parametrize("sides", [2, 4, 7])
def test_single_games_give_walds_ratio(sides):
    weak, strong = (x / (x + sides - 1) for x in (10 ** (-10 / 400), 10 ** (30 / 400)))
    ratio = 2 * math.log(strong / weak) + 3 * math.log((1 - strong) / (1 - weak))
    assert after([0, 1, 0, 0, 1], sides, -10, 30).llr == pytest.approx(ratio)


@pytest.mark.parametrize("sides", range(2, 8))
@pytest.mark.parametrize(
    ("score", "verdict", "most"),
    [(1, "stronger", 55), (0, "not_stronger", 175), (None, "not_stronger", 120)],
    ids=["sweep", "no wins", "copies"],
)
def test_boards_that_never_vary_end_soon_but_not_at_once(sides, score, verdict, most):
    test = after([1 / sides if score is None else score] * 1000, sides)
    assert test.verdict == verdict
    assert 20 < test.boards <= most


def test_a_verdict_is_final():
    test = after([1] * 100 + [0] * 1000)
    assert test.verdict == "stronger"
    assert len(test.path) == test.boards < 100
    assert max(test.path[:-1]) < test.upper <= test.path[-1] == test.llr


def test_absurd_bounds_give_a_finite_ratio():
    assert math.isfinite(after([0.5], elo0=-1e9, elo1=1e9).llr)


@pytest.mark.parametrize(
    "settings", [{"elo1": 0}, {"elo0": math.nan}, {"alpha": 0}, {"alpha": 0.5, "beta": 0.5}]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        after([], **settings)
