from collections import Counter
from itertools import combinations
from math import comb, sqrt

import pytest

from arbiter.sdk import DECK
from tests.sdk.tables import position, random_game, random_turns

CARDS = ["9C 4D TH 2S JS AS", "3C KD 5H 6H 7S 8S"]


@pytest.mark.parametrize("seed", range(36))
def test_guesses_fit_the_play_and_the_true_cards_are_among_them(seed):
    game = random_game(seed, max_hands=1)
    for _ in random_turns(game, seed):
        view = game.view()
        truth = [game.cards(seat) for seat in range(game.players)]
        assert not [
            c for held, void in zip(truth, view.voids, strict=True) for c in held if c[1] in void
        ]
        guess = view.guess_cards()
        assert list(map(len, guess)) == list(map(len, truth))
        # Simulating plays the hand over under the real rules, which refuse a guess that is wrong.
        assert view.simulate(guess).options == game.options


@pytest.mark.parametrize(
    ("rules", "held", "reply", "voids"),
    [
        ({}, "3C KD 5H 6H 7S 8S", "8S", ""),
        ({"trump_in": False}, "3C KD 5D 6D 7S 8S", "8S", "H"),
        ({}, "3C KD 5D 6D 7S 8D", "3C", "HS"),
        ({"must_trump": False}, "3C KD 5D 6D 7S 8S", "3C", "H"),
    ],
)
def test_what_a_reply_to_a_heart_proves(rules, held, reply, voids):
    game = position([CARDS[0], held], f"2 pass AS 7S TH {reply}", rules)
    assert game.view(0).voids[1] == set(voids)


def test_guesses_are_uniform_when_two_seats_compete_for_a_suit():
    cards = ["2S 3S 4S 5S AC AD", "2C 3C 4C 5C 2H 3H", "2D 3D 4D 5D 4H 5H"]
    view = position(cards, "2 pass pass 2S 2C 2D AC 3C 3D AD 4C 4D").view(0)
    assert view.voids[1:] == ({"S", "D"}, {"S", "C"})
    # Seat 1 holds three clubs or hearts, and seat 2 three diamonds or hearts.
    left = Counter(card[1] for card in view.unseen)
    deals = Counter()
    for held in combinations([card for card in view.unseen if card[1] in "CH"], 3):
        hearts = sum(card[1] == "H" for card in held)
        deals[hearts] += comb(left["D"] + left["H"] - hearts, 3)
    draws = 12_000
    guesses = [view.guess_cards()[1] for _ in range(draws)]
    seen = Counter(sum(card[1] == "H" for card in held) for held in guesses)
    for hearts, count in deals.items():
        expected = draws * count / deals.total()
        assert abs(seen[hearts] - expected) < 4 * sqrt(expected)
    by_card = Counter(card for held in guesses for card in held if card[1] == "H")
    assert len(by_card) == 13
    assert max(by_card.values()) < 1.2 * min(by_card.values())


def test_a_full_table_with_no_trump_left_among_six_seats():
    spades = [card for card in DECK if card[1] == "S"]
    rest = [card for card in DECK if card[1] != "S"]
    cards = [" ".join(spades[:6]), *[" ".join(rest[i : i + 6]) for i in range(0, 36, 6)]]
    game = position(cards, "2" + " pass" * 6)
    for _ in range(7):
        game.apply(game.options[0])
    view = game.view(0)
    for _ in range(50):
        assert not [card for held in view.guess_cards()[1:] for card in held if card[1] == "S"]


@pytest.mark.parametrize(
    "guess",
    [
        [],
        ["9C 4D TH 2S JS", "2C 3C 4C 5C 6C 7C"],
        ["9C 4D TH 2S JS", "2C 3C 4C 5C 9C"],
        ["9C 4D TH 2S JS", "2C 3C 4C 5C KS"],
        ["9C 4D TH 2S JS", "2C 3C 4C 5C XX"],
        ["8C 4D TH 2S JS", "2C 3C 4C 5C 6C"],
    ],
)
def test_a_guess_that_does_not_fit_is_refused(guess):
    view = position([CARDS[0], "3C KD 5D 6D 7D 8D"], "2 pass AS 8D").view()
    with pytest.raises(ValueError, match=r"guess|do not fit"):
        view.simulate([held.split() for held in guess])


def finish(game):
    while game.turn is not None:
        game.apply(game.options[-1])
    return game


def test_a_simulation_stops_with_the_hand_unless_told_to_go_on():
    view = position(CARDS, "2 pass AS").view()
    hand = finish(view.simulate())
    assert (hand.hand_number, hand.places) == (1, None)
    assert hand.scores != (0, 0)
    assert finish(view.simulate(to_end=True)).places is not None


@pytest.mark.parametrize(("on_fault", "places"), [("forfeit", (3, 1, 2)), ("autoplay", (1, 2, 3))])
def test_a_simulation_knows_of_a_fault(on_fault, places):
    cards = ["9C 4D TH 2S JS AS", "3C KD 5H 6H 7S 8S", "AC 2D 3D KH QH 4H"]
    game = position(
        cards, "1 pass pass AS 7S 2D", {"max_hands": 1}, scores=[30, 5, -5], on_fault=on_fault
    )
    game.fault()
    simulation = game.view(1).simulate()
    assert simulation.options == simulation.cards(0)[:1]
    assert finish(simulation).places == places
