"""Collusion: the statistics on simulated results, and the command on real bots."""

import json

import numpy as np
import pytest

from arbiter.audit.gifts import Ledger
from arbiter.stats.outcomes import Outcomes
from benchmarks.audit import World
from benchmarks.cheats import styled_field
from tests.support import arbiter, export, run_match


def test_the_ledger_counts_each_side_once_and_each_board_once():
    lineups = np.array([[0, 1, 1], [1, 0, 1], [0, 2, 2]])
    ledger = Ledger(np.zeros(3))
    ledger.add(Outcomes(3, lineups, np.eye(3)[[0, 1, 2]], np.array([1, 1, 2])))
    assert ledger.together(0, 1) == pytest.approx((2, 2, 2 / 3, (4 / 3) ** 2, 1))
    assert ledger.together(1, 0)[:2] == (4, 0)
    assert ledger.apart(0, 1)[:2] == (1, 0)


@pytest.mark.parametrize(
    "terms",
    [
        {"bots": 12, "sides": 4},
        {"bots": 8, "sides": 2},
        {"bots": 4, "sides": 4},
        {"bots": 3, "sides": 2},
        {"bots": 3, "sides": 3},
    ],
)
def test_a_helper_is_found_and_confirmed(terms):
    world = World(games=400, seed=1, spread=0.2, kept=0.05, **terms)
    (found,) = world.audit().found
    assert found.pair == world.pair and found.fresh


@pytest.mark.parametrize(
    "terms",
    [
        {"counter": 0.35},
        {"counter": 0.35, "sides": 2},
        {"wild": True},
        {"spread": 1.2},
        {"bots": 4, "spread": 1.2},
    ],
)
def test_styles_and_unequal_bots_are_not_reported(terms):
    terms = {"bots": 12, "sides": 4, "games": 600} | terms
    assert [World(seed=seed, **terms).audit().found for seed in range(3)] == [[]] * 3


@pytest.mark.parametrize("most", [0, 3, 50, 333])
def test_the_fresh_games_are_capped_and_what_is_left_open_is_said(most):
    inquiry = World(30, 4, 100, seed=2).audit(most)
    assert most - 4 < inquiry.games <= most and inquiry.in_doubt
    assert 1 / 8 < inquiry.could_miss[0] <= inquiry.could_miss[1] < 1


@pytest.mark.slow
def test_real_bots_are_caught_on_fresh_deals_and_the_run_is_left_alone(tmp_path):
    bots = styled_field(tmp_path, 6, seed=1, cheats=True)
    run, _ = run_match(tmp_path, bots=bots, players=3, games=90, clock={"move": "none"})
    games = export(run)
    # This helper wins 12% apart, so its gift is about the least that is reported. Some fresh deals
    # leave the pair in doubt, and so the test fixes their seeds.
    fixed_seeds = (
        "import itertools, arbiter.audit.fresh_games as fresh; "
        "fresh.new_seed = map('fresh {}'.format, itertools.count(1)).__next__"
    )
    words = ["audit", run, "--format", "json", "--out", tmp_path / "evidence"]
    found = json.loads(arbiter(*words, after=fixed_seeds, status=1).stdout)
    (pair,) = found["collusion"]
    assert (pair["gains"], pair["gives"], pair["confirmed"]) == ("bot0", "bot1", True)
    assert (
        pair["gives_together"]
        < pair["gives_apart"] / 3
        < pair["gains_apart"]
        < pair["gains_together"]
    )
    assert found["copies"] == [] and found["fresh_games"] and export(run) == games
    replays = [int(each.stem[5:]) for each in (tmp_path / "evidence").glob("game-*.html")]
    assert replays and all({"bot0", "bot1"} <= set(games[each - 1]["bots"]) for each in replays)
