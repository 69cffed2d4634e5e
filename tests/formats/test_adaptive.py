"""The adaptive format against simulated games: the short form of its benchmark, and its rules."""

from collections import Counter

import numpy as np
import pytest

from arbiter.formats.adaptive import Adaptive
from arbiter.formats.round_robin import RoundRobin
from arbiter.schedule.tables import Field
from benchmarks import adaptive_simulation as simulation


def games_by_bot(tables):
    games = Counter()
    for table in tables:
        games.update(dict.fromkeys(table.lineup, table.games))
    return games


@pytest.mark.slow
def test_it_finds_the_best_as_often_as_a_round_robin_of_four_times_the_games():
    found = simulation.compare(bots=60, games=200, top=1, runs=20)
    assert found.adaptive >= found.longer_round_robin > found.round_robin
    assert found.coverage >= simulation.LEAST_COVERAGE


@pytest.mark.slow
def test_intervals_cover_the_truth_when_the_whole_order_is_asked():
    assert simulation.compare(30, 200, None, runs=40).coverage >= simulation.LEAST_COVERAGE


@pytest.mark.slow
def test_a_settled_answer_is_seldom_wrong_and_saves_games():
    settled, wrong, used = simulation.settle(bots=12, games=1000, top=1, spread=60, runs=60)
    assert settled >= 30
    assert wrong <= simulation.MOST_WRONG * settled
    assert used < 0.8


@pytest.mark.parametrize("top", [None, 1, 3, 99])
@pytest.mark.parametrize(("bots", "games"), [(2, 50), (4, 50), (5, 8), (9, 100), (30, 60)])
def test_the_budget_is_that_of_a_round_robin_and_everyone_gets_a_first_look(bots, games, top):
    played = simulation.play_adaptive(Adaptive(top), simulation.strengths(bots, 0), games, 0)
    field = Field(bots, 4, games, True, "run 0")
    total = sum(table.games for table in played.tables)
    assert total == Adaptive(top).planned_games(field)
    assert games * max(1, bots / 4) <= total <= RoundRobin().planned_games(field)
    first_look = games_by_bot(table for table in played.tables if table.round == 1)
    assert min(first_look[bot] for bot in range(bots)) >= min(20, games)
    assert all(len(set(table.lineup)) == min(4, bots) for table in played.tables)


def test_most_games_go_to_the_bots_near_the_top():
    truth = np.array([300.0, 290, 280, 270, *[-57] * 20])
    games = games_by_bot(simulation.play_adaptive(Adaptive(1), truth, 400, 0).tables)
    assert min(games[0], games[1]) > 5 * max(games[bot] for bot in range(4, 24))


def test_a_bot_that_began_unluckily_comes_back():
    class UnluckyStart(simulation.Games):
        def play(self, batch):
            self.truth[0] = 250 if self.tables else -2000
            super().play(batch)

    format, field = Adaptive(1), Field(12, 4, 1000, True, "unlucky")
    played = UnluckyStart(np.linspace(-100, 100, 12), np.random.default_rng(1))
    while batch := format.next_tables(
        field, played.tables, simulation.Known(played, format.tables_needed(played.tables))
    ):
        played.play(batch)
    assert played.estimates_of(sum(t.round == 1 for t in played.tables)).bots[0].wins == 0
    assert np.argmax([bot.rating for bot in played.final().bots]) == 0


def test_a_round_is_planned_while_the_one_before_it_is_played():
    tables = Adaptive().outline(Field(12, 4, 200, True, "ahead"))
    for round in range(2, tables[-1].round + 1):
        played = [table for table in tables if table.round <= round]
        assert played[: Adaptive().tables_needed(played)] == [t for t in played if t.round < round]
