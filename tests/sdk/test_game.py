import copy
import pickle

import pytest

from arbiter.sdk import Game, IllegalMoveError
from tests.sdk.tables import position, random_game, random_turns

CARDS = ["9C 4D TH 2S JS AS", "3C KD 5H 6H 7S 8S"]


def test_a_worked_hand_wins_the_game():
    moves = "3 pass AS 7S JS 8S 2S 3C TH 5H 9C 6H 4D KD"
    game = position(CARDS, moves, scores=[3, 6])
    assert (game.scores, game.places, game.turn, game.options) == ((7, 6), (1, 2), None, ())
    with pytest.raises(IllegalMoveError, match="nobody's turn"):
        game.apply("pass")
    with pytest.raises(IllegalMoveError, match="nobody's turn"):
        game.fault()
    with pytest.raises(ValueError, match="play has ended"):
        game.view()


def test_the_next_hand_is_dealt_at_once():
    game = position(CARDS, "pass pass")
    assert (game.hand_number, game.turn, len(game.cards(0))) == (2, 1, 6)


def test_rules_come_as_a_preset_as_options_or_from_another_game():
    assert Game("partnership", 6).view().sides == (0, 1, 0, 1, 0, 1)
    rules = Game({"preset": "hoyle", "target": 11}, 3).rules
    assert (rules.low, rules.target, rules.sides) == ("holder", 11, 3)
    assert Game(rules, 3).rules == rules


def test_the_seed_settles_the_cards():
    assert Game(seed=1).cards(0) == Game(seed=1).cards(0) != Game(seed="two").cards(0)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"rules": "poker"}, "unknown preset"),
        ({"rules": {"targt": 3}}, "unknown rule"),
        ({"players": 8}, "2 to 7"),
        ({"rules": "partnership", "players": 3}, "equal sides"),
        ({"scores": [1, 2]}, "each of the 4 sides"),
        ({"on_fault": "ignore"}, "on_fault is one of"),
        ({"players": 2, "deals": [[CARDS[0].split()] * 2]}, "hand 1 is wrong: 9C is dealt twice"),
    ],
)
def test_a_bad_setting_is_named(settings, reason):
    with pytest.raises(ValueError, match=reason):
        Game(**settings)


@pytest.mark.parametrize("seat", [-1, 4])
def test_a_seat_that_is_not_at_the_table(seat):
    for ask in (Game().view, Game().cards):
        with pytest.raises(ValueError, match="seats are 0 to 3"):
            ask(seat)


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("2", 2, "above the standing bid of 2"),
        ("", None, "a bid is `pass` or a number"),
        ("2 pass", "KD", "not in the hand"),
        ("2 pass AS", "KD", "must play one. The options are 7S, 8S"),
    ],
)
def test_an_illegal_move_gets_a_reason_and_changes_nothing(moves, move, reason):
    game = position(CARDS, moves)
    before = game.view()
    with pytest.raises(IllegalMoveError, match=reason):
        game.apply(move)
    assert game.view() == before


def test_moves_are_read_as_leniently_as_on_the_wire():
    game = position(CARDS)
    for move in (2, "PASS", "10h"):
        game.apply(move)
    assert game.view().plays == ((0, "TH"),)


@pytest.mark.parametrize(
    "duplicate",
    [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
)
def test_a_copy_goes_its_own_way_with_the_same_cards_to_come(duplicate):
    game = position(CARDS, "2 pass AS", {"max_hands": 4})
    twin, before = duplicate(game), game.view()
    moves = list(random_turns(twin, 1, fault_rate=0))
    assert game.view() == before
    for move in moves:
        game.apply(move)
    assert (game.scores, game.places) == (twin.scores, twin.places)


def test_a_seat_that_has_faulted_takes_its_first_option():
    game = position(CARDS, on_fault="autoplay")
    game.fault()
    assert game.options == ("pass",)
    with pytest.raises(IllegalMoveError, match="has faulted"):
        game.apply(2)


def test_a_forfeit_ends_a_game_of_two_sides():
    game = position(CARDS, "2 pass AS", scores=[0, 6])
    game.fault()
    assert (game.turn, game.places) == (None, (1, 2))


@pytest.mark.parametrize("seed", range(12))
def test_any_game_ends_with_places(seed):
    game = random_game(seed)
    assert all(game.places is None for _ in random_turns(game, seed))
    assert len(game.places) == game.rules.sides
