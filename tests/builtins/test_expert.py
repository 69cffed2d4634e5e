import os
import subprocess
import sys
from itertools import count

import pytest

from arbiter.transcript.lines import CUT_SHORT
from sample_bots.expert import race
from sample_bots.expert.guesses import Guesser
from sample_bots.expert.player import Expert
from sample_bots.expert.prospects import Prospects
from tests.sdk.tables import position, random_game, random_turns

FAIR = "2C 7D 5H 6S 9S KS"
OTHER = "3C 4C 8D 9D 7H 8H"


def bid(cards, moves, rules="auction", **settings):
    return Expert(300).bid(position(cards, moves, rules, **settings).view())


def test_it_outbids_a_rival_who_is_about_to_go_out():
    cards = [OTHER, "2C 7D 5H 6H 9S QS", "5C 6C TD JD 9H TH"]
    assert bid(cards, "2", scores=[0, 0, 0]) == "pass"
    assert bid(cards, "2", scores=[6, 4, 0]) == "3"


def test_it_takes_no_risk_with_a_sure_point_to_go_out():
    cards = [OTHER, "2C 7D 5H 6S 9S AS"]
    assert bid(cards, "pass", scores=[5, 6]) == "1"


def test_it_bids_to_go_out_when_only_a_bid_can_win():
    cards = [OTHER, FAIR]
    assert bid(cards, "1", {"win_by": "bid"}, scores=[9, 9]) == "2"


def test_in_the_last_hand_it_plays_for_the_lead():
    cards = [OTHER, "2C 7D 5H 6S 9S 4H"]
    assert bid(cards, "pass", {"max_hands": 1}, scores=[0, 1]) == "pass"
    assert bid(cards, "pass", {"max_hands": 1}, scores=[1, 0]) != "pass"


def test_a_side_that_has_forfeited_is_no_threat():
    cards = [OTHER, FAIR, "5C 6C TD JD 9H TH"]
    game = position(cards, scores=[6, 0, 0])
    assert Prospects(game.view(1)).of(game) < 0.1
    game.fault()
    assert Prospects(game.view(1)).of(game) >= 0.5


@pytest.mark.parametrize("seed", range(18))
def test_its_guesses_fit_the_play(seed):
    game = random_game(seed, max_hands=1)
    for _ in random_turns(game, seed):
        view = game.view()
        assert view.simulate(Guesser(view).guess()).options == game.options


def test_a_high_bid_suggests_aces():
    def aces(moves):
        guesser = Guesser(position([OTHER, FAIR, "5C 6C TD JD 9H TH"], moves).view())
        return sum(card[0] == "A" for _ in range(300) for card in guesser.guess()[0])

    assert aces("3") > 1.5 * aces("pass")


def test_a_race_keeps_to_its_count_and_drops_hopeless_moves():
    tried, ticks = [], count()

    def trial(moves):
        tried.extend(moves)
        swing = 0.2 if next(ticks) % 2 else -0.2
        return [{"bad": 0.0, "good": 0.5, "best": 0.51 + swing}[move] for move in moves]

    verdict = race.race(["bad", "good", "best"], trial, 200, float("inf"))
    assert (verdict.move, verdict.simulations, len(tried)) == ("best", 200, 200)
    assert tried.count("bad") == race.FIRST_CUT


def start(simulations, clock="60000 0"):
    dialogue = (
        "hello 1\ngame 1 0 0,1 7\nrules sides=2\nhand 1 1 0,0 9C,4D,TH,2S,JS,AS\n"
        f"ask 1 bid pass,1,2,3,4 {clock}\n"
    )
    return subprocess.run(
        [sys.executable, "-P", "-m", "sample_bots.expert"],
        env={**os.environ, "PITCH_EXPERT_SIMULATIONS": simulations},
        input=dialogue,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )


def test_its_effort_comes_from_the_environment():
    _, remark, move = start("25").stdout.splitlines()
    assert remark.endswith("to win, from 25 simulations")
    assert move.startswith("move 1 ")


def test_with_no_time_it_moves_by_rule_of_thumb():
    assert start("999999999", "1 0").stdout == f"ready\ninfo 0 simulations: {CUT_SHORT}\nmove 1 1\n"


def test_a_race_ends_at_its_deadline(monkeypatch):
    monkeypatch.setattr(race, "monotonic", count().__next__)
    assert race.race(["a", "b"], lambda moves: [0.0, 1.0], 1000, 3) == ("b", 1.0, 6, True)


@pytest.mark.parametrize("value", ["", "0", "-5", "many", "1.5", "9" * 5000])
def test_a_bad_effort_is_a_clear_error(value):
    done = start(value)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("expert: PITCH_EXPERT_SIMULATIONS is ")
    assert "whole number" in done.stderr
