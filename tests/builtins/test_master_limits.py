"""`master` under short clocks and odd scores, and what its simulated seats may know."""

from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from arbiter.sdk import Game, View
from sample_bots import greedy
from sample_bots.master.guesses import deal, padded
from sample_bots.master.player import DEFAULT_GUESSES, Master
from sample_bots.master.scores import Race
from sample_bots.master.tricks import CODES
from tests.sdk.tables import decide, position, random_game, random_turns

MASTER = Master()


def timed(view, move_ms, bank_ms=0):
    return View(view._known._replace(move_ms=move_ms, bank_ms=bank_ms))


@pytest.fixture
def searches(monkeypatch):
    """The number of guesses in each search."""
    sizes = []

    def values(self, view, guesses):
        sizes.append(guesses)
        return dict.fromkeys(view.options, 0.5)

    monkeypatch.setattr(Master, "values", values)
    return sizes


@pytest.mark.parametrize("seed", range(18))
def test_a_short_clock_gets_a_legal_move_without_a_search(seed, searches):
    game = random_game(seed, max_hands=1)
    for _ in random_turns(game, seed, fault_rate=0.02):
        assert MASTER.choose(timed(game.view(), 20)) in game.options
    assert searches == []


@pytest.mark.parametrize("players", [2, 7])
def test_the_default_clock_allows_a_full_search_even_with_an_empty_bank(players, searches):
    view = Game(players=players).view()
    MASTER.choose(timed(view, 1000))
    MASTER.choose(timed(view, 100))
    assert searches[0] == DEFAULT_GUESSES > searches[1]


@pytest.mark.slow
def test_without_a_search_it_still_beats_greedy():
    hasty, wins = SimpleNamespace(bid=MASTER.at_a_glance, play=MASTER.at_a_glance), 0
    for number in range(40):
        game, side = Game(players=2, seed=number // 2), number % 2
        while game.turn is not None:
            game.apply(decide(hasty if game.turn == side else greedy, game.view()))
        wins += game.places[side] == 1
    assert wins > 20


def test_without_a_search_it_bids_on_good_cards_and_pitches_their_suit():
    table = ["3C 4D 2H JH KH AH", "4C 5C 6D 7D 3S 8S"]
    assert MASTER.at_a_glance(position(table).view()) != "pass"
    assert MASTER.at_a_glance(position(table, "3").view()) == "pass"
    assert MASTER.at_a_glance(position(table, "3 pass").view()) in ("KH", "AH")


def card_question(view, cards):
    """What the network is asked for the seat to move, in each of these hands."""
    scores, racing = np.array(view.scores)[:, np.newaxis], np.ones((view.rules.sides, 1), bool)
    race = Race(view.rules, view.players, view.dealer, scores, 9, racing)
    contract = (view.pitcher, "CDHS".index(view.trump), view.bid)
    tricks = race.tricks(cards, *(np.full(cards.shape[2], each) for each in contract))
    for _, card in view.plays:
        tricks.play(tricks.slot_of(CODES[card]))
    return tricks.question()


@pytest.mark.parametrize("seed", range(12))
def test_a_simulated_seat_is_asked_the_same_whatever_the_others_hold(seed):
    game, random = random_game(seed, max_hands=1), np.random.RandomState(seed)
    for turn, _ in enumerate(random_turns(game, seed, fault_rate=0)):
        if (view := game.view()).trump and turn % 3 == 0:
            cards = np.concatenate([padded(view), deal(view, 20, random)], axis=2)
            for part in card_question(view, cards):
                assert (part == part[..., :1]).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("max_hands", [1, 10_000])
@pytest.mark.parametrize(
    ("target", "scores"), [(1, [40_000, 130, -130]), (1000, [-40_000, 999, 0])]
)
def test_scores_far_from_the_target_give_sound_chances(target, scores, max_hands):
    rules = {"sides": 3, "win_by": "bid", "min_bid": 4, "smudge": True, "all_pass": "stuck"}
    game = Game(rules | {"target": target, "max_hands": max_hands}, 6, scores=scores)
    dice = Random(target)
    for turn in range(14):
        if turn % 3 == 0:
            assert all(0 <= chance <= 1 for chance in MASTER.values(game.view(), 8).values())
        game.apply(dice.choice(game.options))
