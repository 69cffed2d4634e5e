"""Hands that other Pitch programs dealt, refereed and scored."""

import json
import os
from pathlib import Path

import pytest

from arbiter.rules.game import GameState
from arbiter.rules.options import make_rules

ORACLE = os.environ.get("PITCH_ORACLE")


@pytest.mark.skipif(not ORACLE, reason="PITCH_ORACLE names no file of hands from other programs")
def test_other_programs_offer_the_same_cards_and_reach_the_same_scores():
    hands = [json.loads(line) for line in Path(ORACLE).read_text().splitlines()]
    assert hands
    for hand in hands:
        game = GameState(make_rules(4, options=hand["rules"]), 4)
        game.deal([cards.split(",") for cards in hand["cards"]])
        for bid in hand["bids"]:
            game.apply(bid)
        for seat, card, legal in hand["plays"]:
            assert (game.turn, set(game.options)) == (seat, set(legal.split(","))), hand
            game.apply(card)
        assert game.turn is None
        assert list(game.scores) == hand["scores"], hand
