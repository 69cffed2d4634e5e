"""The observation says what the view says, hides the rest, and never changes."""

import hashlib
import re
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arbiter.learn import LAYOUT, MOVES, OBSERVATION_VERSION, encode
from arbiter.sdk import DECK, Game
from tests.sdk.tables import position, random_game, random_turns
from tests.strategies import tables
from tests.support import ROOT

BIDS, SUITS = ["pass", *"12345"], "CDHS"


def ones(view):
    """The places of the ones in each part."""
    bits = encode(view)["observation"]
    assert bits.dtype == np.int8 and set(bits.tolist()) == {0, 1}
    return {name: bits[where].nonzero()[0].tolist() for name, where in LAYOUT.items()}


def as_the_manual_says(view):
    rules, players = view.rules, view.players
    seats = [(view.seat + step) % players for step in range(players)]
    sides = [view.sides[seat] for seat in seats[: rules.sides]]
    seat, card = seats.index, DECK.index
    kind = 0 if view.kind == "bid" else 1 if view.trump is None else 3 if view.trick else 2
    switches = [
        rules.all_pass == "stuck",
        rules.smudge,
        rules.trump_in,
        rules.must_trump,
        rules.low == "holder",
        rules.win_by == "bid",
        view.on_fault == "autoplay",
    ]
    parts = {
        "hand": map(card, view.cards),
        "kind": [kind],
        "trump": map(SUITS.index, view.trump or ""),
        "bids": [6 * seat(who) + BIDS.index(bid) for who, bid in view.bids],
        "bid": [view.bid],
        "bidder": [seat(view.bidder)] if view.bid else [],
        "dealer": [seat(view.dealer)],
        "trick": [card(played) for _, played in view.trick],
        "led": [SUITS.index(played[1]) for _, played in view.trick[:1]],
        "winning_card": [card(view.winning[1])] if view.winning else [],
        "winning_seat": [seat(view.winning[0])] if view.winning else [],
        "played_by": [52 * seat(who) + card(played) for who, played in view.plays],
        "played_in": [52 * (n // players) + card(play[1]) for n, play in enumerate(view.plays)],
        "takers": [7 * trick + seat(who) for trick, who in enumerate(view.tricks)],
        "voids": [4 * seat(who) + SUITS.index(suit) for who in seats for suit in view.voids[who]],
        "needs": [
            32 * row + point
            for row, side in enumerate(sides)
            for point in range(min(32, rules.target - view.scores[side]))
        ],
        "last_hands": [n for n in range(4) if view.hand_number + n == rules.max_hands],
        "faulted": map(seat, view.faulted),
        "seats": range(players),
        "partners": [seat(who) for who in seats[1:] if view.sides[who] == view.side],
        "min_bid": [rules.min_bid - 1],
        "steal": [["none", "any", "below_four", "four"].index(rules.steal)],
        "rules": [place for place, is_on in enumerate(switches) if is_on],
    }
    return {name: sorted(places) for name, places in parts.items()}


@pytest.mark.slow
def test_each_part_agrees_with_the_view():
    used = set()
    for seed in range(48):
        game, dice = random_game(seed, max_hands=5), Random(seed)
        for _ in random_turns(game, seed):
            view = game.view(dice.choice([game.turn, dice.randrange(game.players)]))
            found = ones(view)
            assert found == as_the_manual_says(view)
            mask = encode(view)["action_mask"]
            assert {MOVES[action] for action in mask.nonzero()[0]} == set(view.options)
            used |= {name for name in found if found[name]}
    assert used == set(LAYOUT)


@settings(max_examples=150)
@given(tables(), st.integers(0, 2**32), st.integers(0, 48))
def test_swapping_hidden_cards_never_changes_an_observation(table, seed, length):
    (players, rules), dice = table, Random(seed)
    game, moves = Game(rules, players, seed), []
    for _ in range(length):
        after = game.copy()
        after.apply(move := dice.choice(game.options))
        if after.turn is None or after.hand_number > 1:
            break
        game, moves = after, [*moves, move]
    for seat in range(players):
        view = game.view(seat)
        deal = [held + view.played_by(who) for who, held in enumerate(view.guess_cards())]
        twin = Game(rules, players, seed + 1, deals=[deal])
        for move in moves:
            twin.apply(move)
        mine, swapped = encode(view), encode(twin.view(seat))
        assert all((mine[key] == swapped[key]).all() for key in mine)


def test_an_observation_is_the_callers_own():
    view = Game().view()
    before = ones(view)
    encode(view)["observation"][:] = 1
    assert ones(view) == before


def test_version_1_never_changes():
    """Trained models depend on these numbers. Another layout needs another version."""
    assert OBSERVATION_VERSION == 1
    assert " ".join(MOVES[:2] + MOVES[12:14] + MOVES[51:]) == "2C 3C AC 2D AS pass 1 2 3 4 5"
    cards = ["9C 4D TH 2S 7S JS", "3C KD 5H 6H 8S QS", "2C AC 2D 3D 4H AH"]
    seen = encode(position(cards, "2 pass pass JS QS 2D KD").view())
    assert seen["action_mask"].nonzero()[0].tolist() == [14]
    assert seen["observation"].nonzero()[0].tolist() == [
        0, 12, 14, 28, 38, 55, 59, 60, 68, 72, 104, 109, 115, 146, 175, 202, 232, 250, 337, 365,
        390, 614, 649, 650, 677, 915, 958, 983, 984, 985, 986, 987, 988, 989, 1015, 1016, 1017,
        1018, 1019, 1020, 1021, 1047, 1048, 1049, 1050, 1051, 1052, 1053, 1218, 1219, 1220, 1232,
        1236, 1242, 1243,
    ]  # fmt: skip
    digest = hashlib.sha256()
    for seed in range(24):
        players = 2 + seed % 6
        preset = ["auction", "hoyle", "cutthroat", "partnership"][seed // 6]
        rules = {"preset": preset, "sides": players if seed % 2 else 2, "max_hands": 2}
        game = Game(rules, players, seed)
        while game.turn is not None:
            for array in encode(game.view()).values():
                digest.update(array.tobytes())
            game.apply(game.options[digest.digest()[0] % len(game.options)])
    assert digest.hexdigest() == "7f511f8e626c00937d000c5e9d384b2de3827d79c1f0ff6a91923c75470435fa"


def test_the_manual_has_the_layout():
    rows = re.findall(
        r"^\| `(\w+)` \| (\d+) \| ([\d ×]+) \|", (ROOT / "docs/learning.md").read_text(), re.M
    )
    sizes = {name: (int(at), np.prod([int(n) for n in size.split("×")])) for name, at, size in rows}
    assert sizes == {name: (at.start, at.stop - at.start) for name, at in LAYOUT.items()}
