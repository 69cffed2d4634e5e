"""A `View` as numbers, and a number as a move.

Trained models depend on every position here. So version 1 never changes. Another layout must get
another version, and be used only by those who ask for it.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from operator import index
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arbiter.rules.auction import BIDS
from arbiter.rules.cards import DECK, HAND_SIZE, SUITS
from arbiter.rules.options import Rules
from arbiter.sdk import View, run

OBSERVATION_VERSION = 1
MOVES = (*DECK, *BIDS)
"""The move of each action."""

Observation = dict[str, NDArray[np.int8]]
BatchPolicy = Callable[[Observation], Any]
"""From observations with a row for each game to an action for each."""

_SEATS, _CARDS, _NEEDS, _LAST_HANDS = 7, len(DECK), 32, 4
_STEALS = ("none", "any", "below_four", "four")
_SIZES = {
    "hand": _CARDS,
    "kind": 4,
    "trump": len(SUITS),
    "bids": _SEATS * len(BIDS),
    "bid": len(BIDS),
    "bidder": _SEATS,
    "dealer": _SEATS,
    "trick": _CARDS,
    "led": len(SUITS),
    "winning_card": _CARDS,
    "winning_seat": _SEATS,
    "played_by": _SEATS * _CARDS,
    "played_in": HAND_SIZE * _CARDS,
    "takers": HAND_SIZE * _SEATS,
    "voids": _SEATS * len(SUITS),
    "needs": _SEATS * _NEEDS,
    "last_hands": _LAST_HANDS,
    "faulted": _SEATS,
    "seats": _SEATS,
    "partners": _SEATS,
    "min_bid": 4,
    "steal": len(_STEALS),
    "rules": 7,
}
_AT = dict(zip(_SIZES, accumulate(_SIZES.values(), initial=0), strict=False))
LAYOUT: Mapping[str, slice] = MappingProxyType(
    {name: slice(_AT[name], _AT[name] + size) for name, size in _SIZES.items()}
)
"""Where each part of an observation is."""
SIZE = sum(_SIZES.values())

_MOVE = dict(enumerate(MOVES))
_ACTION = {move: action for action, move in enumerate(MOVES)}
_BID = {bid: number for number, bid in enumerate(BIDS)}
_SUIT = {suit: number for number, suit in enumerate(SUITS)}
_INT8 = np.dtype(np.int8)
_ONES = bytes([1] * _NEEDS)


def encode(view: View) -> Observation:
    """`observation` and `action_mask`, as arrays of 0 and 1.

    Seats are counted from the view's own, in the order of play.
    """
    bits = bytearray(
        _of_hand(
            view.rules, view.players, view.on_fault, view.seat, view.hand_number, view.dealer,
            view.scores, view.faulted, view.bids,
        )
    )  # fmt: skip
    for card in view.cards:
        bits[_ACTION[card]] = 1
    if trump := view.trump:
        _add_plays(bits, view, trump)
    else:
        bits[_AT["kind"] + (view.pitcher is not None)] = 1
    mask = bytearray(len(MOVES))
    for option in view.options:
        mask[_ACTION[option]] = 1
    return {"observation": np.frombuffer(bits, _INT8), "action_mask": np.frombuffer(mask, _INT8)}


def _add_plays(bits: bytearray, view: View, trump: str) -> None:
    me, players, rules, plays = view.seat, view.players, view.rules, view.plays
    played_by, voids = _rows("played_by", me, players), _rows("voids", me, players)
    played_in, trump_at = _AT["played_in"], _SUIT[trump]
    always_legal, must_trump = rules.trump_in and trump, rules.must_trump
    bits[_AT["trump"] + trump_at] = 1
    for start in range(0, len(plays), players):
        led = plays[start][1][1]
        for seat, card in plays[start : start + players]:
            action, suit = _ACTION[card], card[1]
            bits[played_by[seat] + action] = bits[played_in + action] = 1
            if suit != led and suit != always_legal:
                bits[voids[seat] + _SUIT[led]] = 1
                if must_trump and suit != trump:
                    bits[voids[seat] + trump_at] = 1
        played_in += _CARDS
    takers = _AT["takers"]
    for seat in view.tricks:
        bits[takers + (seat - me) % players] = 1
        takers += _SEATS
    winning = view.winning
    bits[_AT["kind"] + (3 if winning else 2)] = 1
    if winning:
        bits[LAYOUT["trick"]] = bits[played_in - _CARDS : played_in]
        bits[_AT["led"] + _SUIT[led]] = 1
        bits[_AT["winning_seat"] + (winning[0] - me) % players] = 1
        bits[_AT["winning_card"] + _ACTION[winning[1]]] = 1


@cache
def _rows(part: str, me: int, players: int) -> list[int]:
    """Where each seat's row starts, in a part that has one for each."""
    width = _SIZES[part] // _SEATS
    return [_AT[part] + (seat - me) % players * width for seat in range(players)]


@lru_cache(maxsize=1024)
def _of_hand(
    rules: Rules,
    players: int,
    on_fault: str,
    me: int,
    hand_number: int,
    dealer: int,
    scores: tuple[int, ...],
    faulted: frozenset[int],
    bids: tuple[tuple[int, str], ...],
) -> bytes:
    """The parts that playing a card does not change."""
    bits = bytearray(of_table(rules, players, on_fault))
    rows, standing, bidder = _rows("bids", me, players), 0, 0
    for seat, bid in bids:
        bits[rows[seat] + _BID[bid]] = 1
        if _BID[bid]:
            standing, bidder = _BID[bid], seat
    bits[_AT["bid"] + standing] = 1
    bits[_AT["bidder"] + (bidder - me) % players] = standing > 0
    bits[_AT["dealer"] + (dealer - me) % players] = 1
    for start, score in zip(_rows("needs", me, rules.sides), scores, strict=True):
        need = _ONES[: max(0, rules.target - score)]
        bits[start : start + len(need)] = need
    if (hands_left := rules.max_hands - hand_number) < _LAST_HANDS:
        bits[_AT["last_hands"] + hands_left] = 1
    for seat in faulted:
        bits[_AT["faulted"] + (seat - me) % players] = 1
    return bytes(bits)


@cache
def of_table(rules: Rules, players: int, on_fault: str) -> bytes:
    """The parts that are the same in every game of a table."""
    bits = bytearray(SIZE)
    for seat in range(players):
        bits[_AT["seats"] + seat] = 1
        bits[_AT["partners"] + seat] = seat > 0 and seat % rules.sides == 0
    bits[_AT["min_bid"] + rules.min_bid - 1] = 1
    bits[_AT["steal"] + _STEALS.index(rules.steal)] = 1
    bits[LAYOUT["rules"]] = [
        rules.all_pass == "stuck",
        rules.smudge,
        rules.trump_in,
        rules.must_trump,
        rules.low == "holder",
        rules.win_by == "bid",
        on_fault == "autoplay",
    ]
    return bytes(bits)


def action_of(move: str) -> int:
    return _ACTION[move]


def move_of(action: Any) -> str:
    """A negative number is refused, although Python would count it from the end."""
    try:
        return _MOVE[index(action)]
    except (TypeError, KeyError):
        raise ValueError(
            f"an action is a whole number from 0 to {len(MOVES) - 1}, not {action!r}"
        ) from None


def run_policy(policy: Callable[[Observation], Any]) -> None:
    """Be a bot that asks `policy` for an action, given what `encode` returns."""

    def choose(view: View) -> str:
        return view.options[0] if len(view.options) == 1 else move_of(policy(encode(view)))

    run(choose, choose)
