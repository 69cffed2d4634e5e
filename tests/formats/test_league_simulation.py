"""The short form of benchmarks/league_simulation.py."""

import numpy as np
import pytest

from benchmarks import league_simulation as simulation


@pytest.mark.slow
def test_a_newcomer_is_placed_in_a_tenth_of_the_games_of_a_round_robin():
    round_robin, league = simulation.place([100], runs=10)
    assert league.mean <= simulation.MOST_SHARE * round_robin.mean
    assert league.coverage >= 0.8


def test_a_weak_newcomer_keeps_its_seat_until_it_is_placed():
    league = simulation.Season(None, simulation.strengths(20, run=0), run=0)
    league.play_games(simulation.ESTABLISHED_GAMES)
    season = league.joined_by(-300, np.random.default_rng(1))
    games, _ = simulation.place_by_league(season, 100)
    assert season.estimates.bots[-1].games > max(300, 0.9 * games)


def test_a_league_settles_sooner_if_only_the_best_matter():
    assert 0 < simulation.settle(1, run=0, bots=12) < simulation.settle(None, run=0, bots=12)
