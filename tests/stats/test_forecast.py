import numpy as np
import pytest

from arbiter.stats.estimates import estimate
from arbiter.stats.forecast import forecast
from benchmarks.statistics_simulation import DUPLICATE, FRESH, draw_tables, play


@pytest.mark.parametrize("deals", [FRESH, DUPLICATE], ids=lambda deals: deals.name)
@pytest.mark.parametrize(("bots", "sides"), [(2, 2), (30, 2), (2, 4), (4, 4), (30, 4), (7, 7)])
def test_a_forecast_is_near_what_a_run_gives(bots, sides, deals):
    rng = np.random.default_rng([bots, sides])
    found = estimate(play(rng, np.zeros(bots), draw_tables(rng, bots, sides, 200 * bots), deals))
    halves = [np.diff([bot.win_rate_ci, bot.rating_ci]).ravel() / 2 for bot in found.bots]
    expected = forecast(found.bots[0].games, sides, deals is DUPLICATE, bots)
    assert expected == pytest.approx(np.mean(halves, axis=0), rel=0.15)


def test_an_unknown_field_is_taken_to_be_large():
    assert forecast(400, 4, True) == pytest.approx(forecast(400, 4, True, bots=1000), rel=0.01)


def test_no_games_leave_only_the_prior():
    assert forecast(0, 4, True) == pytest.approx((0.5, 1.96 * 400), rel=0.001)
