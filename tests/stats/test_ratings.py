import math

import choix
import numpy as np
import pytest

from arbiter.stats.constants import ELO_PER_STRENGTH, PRIOR
from arbiter.stats.outcomes import Outcomes
from arbiter.stats.ratings import fit_ratings
from benchmarks.statistics_simulation import FRESH, draw_tables, play


def one_table(wins):
    winners = np.arange(len(wins)).repeat(wins)
    lineups = np.tile(np.arange(len(wins)), (len(winners), 1))
    return Outcomes(len(wins), lineups, np.eye(len(wins))[winners], np.arange(len(winners)))


def random_games(bots, sides):
    rng = np.random.default_rng([bots, sides])
    return play(rng, rng.normal(0, 100, bots), draw_tables(rng, bots, sides, 40 * bots), FRESH)


def for_choix(outcomes):
    return [
        (int(lineup[shares == 1][0]), lineup[shares == 0].tolist())
        for lineup, shares in zip(outcomes.lineups, outcomes.shares, strict=True)
    ]


def test_reference_strengths_of_three_bots():
    strengths = fit_ratings(one_table([6, 3, 1]), prior=math.inf) / ELO_PER_STRENGTH
    assert strengths == pytest.approx([0.8283, 0.1352, -0.9635], abs=5e-5)


@pytest.mark.parametrize(("bots", "sides"), [(2, 2), (9, 2), (4, 4), (12, 4), (10, 7)])
def test_ratings_agree_with_choix(bots, sides):
    outcomes = random_games(bots, sides)
    expected = choix.ilsr_top1(bots, for_choix(outcomes), tol=1e-12) * ELO_PER_STRENGTH
    assert fit_ratings(outcomes, prior=math.inf) == pytest.approx(expected, abs=1e-5)


def test_the_default_prior_agrees_with_the_penalty_of_choix():
    outcomes = random_games(5, 3)
    penalty = (ELO_PER_STRENGTH / PRIOR) ** 2 / 2
    expected = choix.opt_top1(5, for_choix(outcomes), alpha=penalty, tol=1e-9) * ELO_PER_STRENGTH
    assert fit_ratings(outcomes) == pytest.approx(expected, abs=1e-3)


def test_a_bot_gets_no_credit_for_holding_more_sides():
    lineups = np.tile([0, 0, 1], (5, 1))
    outcomes = Outcomes(2, lineups, np.eye(3)[[0, 0, 1, 1, 2]], np.arange(5))
    first, second = fit_ratings(outcomes, prior=math.inf)
    assert first - second == pytest.approx(400 * math.log10(2))


def test_a_shared_win_counts_in_part():
    outcomes = Outcomes(2, np.array([[0, 1]] * 2), np.array([[1, 0], [0.5, 0.5]]), np.arange(2))
    assert fit_ratings(outcomes, math.inf) == pytest.approx(
        fit_ratings(one_table([3, 1]), math.inf)
    )


def test_a_long_ladder_of_sweeps_is_fitted():
    lineups = np.array([[bot, bot + 1] for bot in range(39)]).repeat(500, axis=0)
    shares = np.tile([1.0, 0.0], (len(lineups), 1))
    ratings = fit_ratings(Outcomes(40, lineups, shares, np.arange(len(lineups))))
    assert (np.diff(ratings) < -300).all()
    assert ratings.mean() == pytest.approx(0, abs=1e-7)


def test_no_games_leave_every_rating_at_zero():
    assert fit_ratings(one_table([0, 0, 0])).tolist() == [0, 0, 0]
