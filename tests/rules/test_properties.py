"""Random games under random options, against the rules said again in the plainest way."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arbiter.rules.cards import DECK, RANKS, cards_in
from arbiter.rules.game import GameState, IllegalMoveError
from arbiter.rules.reasons import why_illegal
from tests.strategies import boards, tables

pytestmark = pytest.mark.slow

WORTH = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}


def turns(game, board, dice):
    """Play at random, with modest bids so that games can be won. Yields before each move."""
    while game.places is None:
        game.deal_masks(board.deal(game.hand_number + 1, game.players))
        while game.turn is not None:
            yield
            modest = game.kind == "bid" and dice.random() < 0.8
            game.apply(dice.choice(game.options[:2] if modest else game.options))


def plainly_legal(game):
    held, trick = game.cards(game.turn), game.played[len(game.tricks) * game.players :]
    if not trick:
        return set(held)
    following = {card for card in held if card[1] == trick[0][1]}
    trumps = {card for card in held if card[1] == game.trump}
    if following:
        return following | trumps if game.rules.trump_in else following
    return trumps if trumps and game.rules.must_trump else set(held)


def check_hand(hand, rules, before):
    plays, players = hand.seated_plays(), len(hand.dealt)
    assert sorted(plays) == sorted((s, c) for s, m in enumerate(hand.dealt) for c in cards_in(m))
    assert plays[0] == (hand.pitcher, plays[0][1][0] + hand.trump)
    taker_of = {}
    for number, taker in enumerate(hand.tricks):
        trick = plays[number * players :][:players]
        led = trick[0][1][1]
        best = max(
            trick, key=lambda p: (p[1][1] == hand.trump, p[1][1] == led, RANKS.index(p[1][0]))
        )
        assert taker == best[0]
        taker_of |= {card: taker % rules.sides for _, card in trick}
    trumps = sorted((card for card in taker_of if card[1] == hand.trump), key=DECK.index)
    holder = next(seat for seat, card in plays if card == trumps[0]) % rules.sides
    tally = [
        sum(WORTH.get(c[0], 0) for c in taker_of if taker_of[c] == s) for s in range(rules.sides)
    ]
    leaders = [side for side in range(rules.sides) if tally[side] == max(tally)]
    points = (
        taker_of[trumps[-1]],
        holder if rules.low == "holder" else taker_of[trumps[0]],
        taker_of.get("J" + hand.trump),
        leaders[0] if len(leaders) == 1 else None,
    )
    assert hand.points == points
    gains = [points.count(side) for side in range(rules.sides)]
    pitching = hand.pitcher % rules.sides
    if hand.bid == 5 and gains[pitching] == 4 and set(taker_of.values()) == {pitching}:
        gains[pitching] = 5
    if gains[pitching] < hand.bid:
        gains[pitching] = -hand.bid
    assert list(hand.scores) == [score + gain for score, gain in zip(before, gains, strict=True)]


@settings(max_examples=400)
@given(tables(), boards, st.integers())
def test_a_random_game_keeps_every_rule(table, board, seed):
    players, rules = table
    game = GameState(rules, players)
    for _ in turns(game, board, Random(seed)):
        assert game.options
        if game.kind == "play":
            assert game.options == tuple(sorted(plainly_legal(game), key=DECK.index))

    before = (0,) * rules.sides
    for number, hand in enumerate(game.hands):
        assert hand.dealer == (number - 1) % players
        assert len(hand.bids) == players
        if hand.pitcher is None:
            assert (set(hand.bids), hand.scores, rules.all_pass) == ({"pass"}, before, "redeal")
        else:
            check_hand(hand, rules, before)
        before = hand.scores
        if rules.win_by == "points" and hand is not game.hands[-1]:
            assert max(hand.scores) < rules.target

    assert len(game.hands) <= rules.max_hands
    winner = game.places.index(1) if game.end == "out" else None
    if winner is None:
        assert len(game.hands) == rules.max_hands
    else:
        assert game.scores[winner] >= rules.target
        assert rules.win_by == "points" or winner == game.hands[-1].pitcher % rules.sides
    for side, score in enumerate(game.scores):
        ahead = sum(other == winner or s > score for other, s in enumerate(game.scores))
        assert game.places[side] == (1 if side == winner else 1 + ahead)


def state(game):
    return repr([getattr(game, name) for name in GameState.__slots__])


@settings(max_examples=40)
@given(tables(), boards, st.integers())
def test_neither_a_copys_moves_nor_a_refused_move_change_a_game(table, board, seed):
    game, dice = GameState(table[1], table[0]), Random(seed)
    for _ in turns(game, board, dice):
        before, twin = state(game), game.copy()
        assert state(twin) == before
        while twin.turn is not None:
            twin.apply(twin.options[-1])
        wrong = dice.choice([m for m in (*DECK, "pass", "1", "6", "") if m not in game.options])
        with pytest.raises(IllegalMoveError):
            game.apply(wrong)
        assert why_illegal(game, wrong)
        assert state(game) == before
