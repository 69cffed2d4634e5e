"""The short form of benchmarks/statistics_simulation.py."""

import pytest

from benchmarks import statistics_simulation as simulation
from benchmarks.statistics_simulation import DUPLICATE, FRESH, SIDES, TWINS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("sides", SIDES)
@pytest.mark.parametrize(
    ("bots", "games", "deals"),
    [(None, 100, DUPLICATE), (None, 100, FRESH), (20, 400, DUPLICATE)],
    ids=["one table", "fresh deals", "large field"],
)
def test_intervals_cover_the_truth(sides, bots, games, deals):
    bots = bots or sides
    for rate in simulation.coverage(bots, sides, games, deals, runs=1600 // bots):
        assert 0.93 <= rate <= 0.98


@pytest.mark.parametrize("sides", SIDES)
@pytest.mark.parametrize("stronger", [False, True])
@pytest.mark.parametrize(("elo1", "deals"), [(100, FRESH), (20, DUPLICATE), (20, TWINS)])
def test_the_sequential_test_keeps_to_its_error_rates(sides, stronger, elo1, deals):
    wrong, _ = simulation.errors(sides, elo1, stronger, deals, tests=500)
    assert wrong <= simulation.most_errors(500)
