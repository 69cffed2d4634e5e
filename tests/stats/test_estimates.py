import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arbiter.stats import constants, estimates
from arbiter.stats.estimates import estimate
from arbiter.stats.outcomes import Outcomes
from arbiter.stats.ratings import fit_ratings
from benchmarks.statistics_simulation import DUPLICATE, draw_tables, play


def duplicate(bots, boards):
    """Outcomes from (table, winners) pairs: a board, with the winning seats of each rotation."""
    lineups, shares, numbers = [], [], []
    for number, (table, winners) in enumerate(boards):
        for turn, seats in enumerate(winners):
            lineups.append(np.roll(table, turn))
            shares.append([(seat in seats) / len(seats) for seat in range(len(table))])
            numbers.append(number)
    return Outcomes(bots, np.array(lineups), np.array(shares), np.array(numbers))


def sweep(*table):
    return table, [[turn] for turn in range(len(table))]


def tie(*table, seats=(0,)):
    return table, [seats] * len(table)


def width(interval):
    return interval[1] - interval[0]


def reference_match():
    winners = [[[1], [0]], [[0, 1], [0]], [[0], [0]], [[0, 1], [1]], [[0], [1]]]
    kinds = np.arange(5).repeat([34, 54, 63, 64, 75])
    first, second = estimate(duplicate(2, [((0, 1), winners[kind]) for kind in kinds])).bots
    return first.rating - second.rating, width(first.rating_ci)  # each bears half of the margin


def test_reference_elo_and_margin(monkeypatch):
    elo, margin = reference_match()
    assert 55.5 < elo < 55.58
    assert 27.65 < margin < 27.8
    monkeypatch.setattr(estimates, "PRIOR", float("inf"))
    monkeypatch.setattr(constants, "VARIANCE_FLOOR", 1e-9)
    elo, margin = reference_match()
    assert elo == pytest.approx(55.58, abs=0.005)
    # The reference turns each end of the score's interval into Elo, where we use the slope.
    score = 1 / (1 + 10 ** (-elo / 400))
    ends = score + np.array([-1, 1]) * margin * score * (1 - score) / constants.ELO_PER_STRENGTH
    assert width(400 * np.log10(ends / (1 - ends))) / 2 == pytest.approx(27.65, abs=0.005)


@pytest.mark.slow
def test_rating_intervals_agree_with_resampling_boards():
    rng = np.random.default_rng(1)
    outcomes = play(rng, rng.normal(0, 100, 6), draw_tables(rng, 6, 4, 400), DUPLICATE)
    fits = []
    for _ in range(500):
        games = (4 * rng.integers(400, size=(400, 1)) + np.arange(4)).ravel()
        resampled = Outcomes(6, outcomes.lineups[games], outcomes.shares[games], outcomes.boards)
        fits.append(fit_ratings(resampled))
    widths = [width(bot.rating_ci) for bot in estimate(outcomes).bots]
    assert widths == pytest.approx(2 * 1.96 * np.std(fits, axis=0), rel=0.1)


@pytest.mark.slow
def test_chance_stronger_is_calibrated():
    rng = np.random.default_rng(2)
    sure = 0
    for _ in range(1000):
        found = estimate(play(rng, np.zeros(4), draw_tables(rng, 4, 4, 100), DUPLICATE))
        sure += found.chance_stronger(0, 1) > 0.8
    assert 160 < sure < 230  # between equal bots the chance is uniform


def test_games_of_one_board_that_agree_count_as_one():
    winners = np.arange(400) % 2

    def repeated(times):
        shares = np.eye(2)[winners.repeat(times)]
        lineups = np.tile([0, 1], (len(shares), 1))
        return estimate(Outcomes(2, lineups, shares, np.arange(400).repeat(times))).bots[0]

    assert repeated(5).win_rate_ci == pytest.approx(repeated(1).win_rate_ci, abs=0.001)
    assert repeated(5).rating_ci == pytest.approx(repeated(1).rating_ci, rel=0.02)


def test_working_through_the_boards_in_parts_changes_nothing(monkeypatch):
    rng = np.random.default_rng(3)
    outcomes = play(rng, np.zeros(6), draw_tables(rng, 6, 3, 50), DUPLICATE)
    whole = estimate(outcomes).covariance
    monkeypatch.setattr(estimates, "_CELLS_AT_ONCE", 6 * 7)
    assert estimate(outcomes).covariance == pytest.approx(whole)


@pytest.mark.parametrize("sides", range(2, 8))
def test_copies_tie_exactly(sides):
    boards = [tie(*range(sides), seats=range(1 + board % sides)) for board in range(50)]
    found = estimate(duplicate(sides, boards))
    assert {repr(bot.rating) for bot in found.bots} == {"0.0"}
    assert {(bot.wins, bot.win_rate) for bot in found.bots} == {(50, 1 / sides)}
    assert found.chance_stronger(0, 1) == 0.5


def test_copies_tie_exactly_in_a_mixed_field():
    boards = [sweep(0, 1, 2)] * 7 + [tie(0, 1, 2, seats=(0, 1, 2))] * 11
    found = estimate(duplicate(3, boards))
    assert found.bots[1].rating == found.bots[2].rating < 0
    assert found.chance_stronger(1, 2) == 0.5


@pytest.mark.parametrize("boards", [5, 50, 500])
def test_the_interval_of_a_tie_fades_with_the_boards(boards):
    bot = estimate(duplicate(2, [tie(0, 1)] * boards)).bots[0]
    assert 1.5 / boards < width(bot.win_rate_ci) < 3 / boards
    assert 500 / boards < width(bot.rating_ci) < 1000 / boards


@pytest.mark.parametrize("sides", [2, 4, 7])
@pytest.mark.parametrize("boards", [10, 1000])
def test_a_sweep_is_clear_but_of_unknown_size(sides, boards):
    found = estimate(duplicate(sides, [sweep(*range(sides))] * boards))
    winner, loser = found.bots[:2]
    assert (winner.win_rate, winner.win_rate_ci[1]) == (1, 1)
    assert (loser.win_rate, loser.win_rate_ci[0]) == (0, 0)
    for bot in (winner, loser):
        assert 3 / (bot.games + 4) < width(bot.win_rate_ci) < 5 / bot.games  # the rule of three
        assert width(bot.rating_ci) > 250
    assert found.chance_stronger(0, 1) > 0.99


def test_one_board_settles_nothing():
    found = estimate(duplicate(2, [sweep(0, 1)]))
    assert found.bots[0].win_rate_ci[0] < 0.5
    assert found.bots[0].rating_ci[0] < 0
    assert 0.5 < found.chance_stronger(0, 1) < 0.9


def test_a_bot_without_games_could_be_anywhere():
    idle = estimate(duplicate(3, [tie(0, 1)] * 100)).bots[2]
    assert (idle.games, idle.wins, idle.win_rate, idle.win_rate_ci) == (0, 0, 0, (0, 1))
    assert width(idle.rating_ci) > 1000


def test_no_games_at_all():
    found = estimate(Outcomes(3, np.zeros((0, 4), int), np.zeros((0, 4)), np.zeros(0, int)))
    assert [bot.rating for bot in found.bots] == [0, 0, 0]
    assert all(width(bot.rating_ci) > 1000 for bot in found.bots)
    assert found.chance_stronger(0, 1) == 0.5


def test_a_lone_bot_is_its_own_mean():
    (bot,) = estimate(duplicate(1, [tie(0, 0, 0, 0)] * 5)).bots
    assert (bot.games, bot.win_rate, bot.rating, bot.rating_ci) == (80, 0.25, 0, (0, 0))


def test_tables_that_never_met_are_not_told_apart():
    boards = [sweep(0, 1), tie(0, 1), tie(2, 3)] * 200
    found = estimate(duplicate(4, boards))
    assert found.chance_stronger(0, 1) > 0.999
    assert 0.5 < found.chance_stronger(0, 2) < 0.7


@st.composite
def any_games(draw):
    bots, sides = draw(st.integers(1, 8)), draw(st.integers(2, 7))
    lineup = st.lists(st.integers(0, bots - 1), min_size=sides, max_size=sides)
    winners = st.sets(st.integers(0, sides - 1), min_size=1)
    games = draw(st.lists(st.tuples(lineup, winners, st.sampled_from([3, 9, 10**9])), max_size=20))
    return bots, sides, games, draw(st.permutations(games))


def outcomes_of(bots, sides, games):
    lineups = np.array([lineup for lineup, _, _ in games], np.int16)
    shares = np.array([[(s in won) / len(won) for s in range(sides)] for _, won, _ in games])
    boards = np.array([board for _, _, board in games], int)
    return Outcomes(bots, lineups.reshape(-1, sides), shares.reshape(-1, sides), boards)


@pytest.mark.slow
@settings(max_examples=150, deadline=None)
@given(any_games())
def test_any_games_give_valid_numbers_in_any_order(case):
    bots, sides, games, shuffled = case
    found = estimate(outcomes_of(bots, sides, games))
    assert found.bots == estimate(outcomes_of(bots, sides, shuffled)).bots
    ratings = fit_ratings(outcomes_of(bots, sides, shuffled)).tolist()
    assert [bot.rating for bot in found.bots] == ratings
    assert sum(ratings) == pytest.approx(0, abs=1e-6)
    for index, bot in enumerate(found.bots):
        assert json.loads(json.dumps(asdict(bot), allow_nan=False))["games"] == bot.games
        assert 0 <= bot.win_rate_ci[0] <= bot.win_rate <= bot.win_rate_ci[1] <= 1
        assert width(bot.win_rate_ci) > 0
        assert width(bot.rating_ci) > 0 or bots == 1
        assert found.chance_stronger(index, 0) + found.chance_stronger(0, index) == pytest.approx(1)
