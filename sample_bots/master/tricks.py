"""The six tricks of many hands at once. Every hand is at the same turn.

A card is 32 times its suit plus its rank from 0 to 12. Within a `Tricks`, suits are renamed so that
trump is suit 0, and the seats and sides are turned so that the leader of the open trick is 0. Then
the seat to move is the same in every column.
"""

from typing import NamedTuple

import numpy as np

from arbiter.sdk import DECK, Rules, card_points, rank
from sample_bots.master.nets import Array, Feature, Net, Question

CODES = {card: 32 * "CDHS".index(card[1]) + rank(card) - 2 for card in DECK}
RANKS, TEN, JACK, ACE = 13, 8, 9, 12
NOBODY = -1

_FAR = 7
_POINTS = np.zeros(128, np.int8)
_POINTS[list(CODES.values())] = list(map(card_points, CODES))


class Outcome(NamedTuple):
    """What came of playing many hands out."""

    points: Array
    """The side that took High, Low, Jack and Game, or NOBODY."""
    swept: Array
    """Whether the pitcher's side took every trick."""

    def columns(self, index: Array) -> "Outcome":
        return Outcome(self.points[:, index], self.swept[index])


def of_rules(rules: Rules, players: int) -> list[Feature]:
    return [
        (players, 4),
        (players == 2, 1),
        (players > rules.sides, 1),
        (rules.sides == 2, 1),
        (rules.low == "taker", 1),
        (rules.must_trump, 1),
        (rules.trump_in, 1),
    ]


def count(flags: Array, axis: int = 0) -> Array:
    counts: Array = flags.view(np.int8).sum(axis=axis, dtype=np.int8)
    return counts


def _is_above(cards: Array, others: Array) -> Array:
    """In the same suit. The difference wraps around if it is below 0."""
    above: Array = (cards - others - np.int8(1)).view(np.uint8) < ACE
    return above


def _turned(by_seat: Array, first: Array) -> Array:
    turned: Array = by_seat * (first == 0)
    for seat in range(1, len(by_seat)):
        turned += np.concatenate([by_seat[seat:], by_seat[:seat]]) * (first == seat)
    return turned


class Tricks:
    """Hands in which the pitcher and trump are known."""

    def __init__(
        self, rules: Rules, cards: Array, pitcher: Array, trump: Array, bid: Array, needs: Array
    ) -> None:
        """`cards` is by seat, card and hand. `needs` is what each side lacks to win."""
        self._rules, self._players, hands = rules, len(cards), len(pitcher)
        self._renaming = trump.astype(np.int8) << 5
        cards = cards ^ self._renaming
        self.leader = pitcher.astype(np.int8)
        self._pitching = self.leader % rules.sides
        self._held = _turned(cards, self.leader)
        self._played = np.empty((0, hands), np.int8)
        self._tally = np.zeros((rules.sides, hands), np.int8)
        self._may_have_trump = np.ones((self._players, hands), np.int8)
        self._best, self._winning = np.zeros(hands, np.int8), np.zeros(hands, np.int8)
        self._pot = np.zeros(hands, np.int8)
        self._high = ((cards + 1) * (cards < RANKS)).max(axis=1).argmax(axis=0) % rules.sides
        self._low = cards.min(axis=1).argmin(axis=0) % rules.sides
        self._lowest = cards.min(axis=(0, 1))
        self._jack = np.full(hands, NOBODY, np.int8)
        self._swept = np.ones(hands, bool)
        self._bid = bid.astype(np.int8)
        self._needs = _turned(np.clip(needs, 0, _FAR).astype(np.int8), self._pitching)
        self._pitchers_need, self._defenders_need = self._needs[0], self._needs[1:].min(axis=0)
        # Of the trumps in finished tricks: the lowest and the highest, and who has them.
        self._least, self._most = np.full(hands, RANKS, np.int8), np.zeros(hands, np.int8)
        self._has_least, self._has_most = np.zeros(hands, np.int8), np.zeros(hands, np.int8)

    def columns(self, index: Array) -> "Tricks":
        """A copy with these hands."""
        copy = Tricks.__new__(Tricks)
        for name, value in vars(self).items():
            setattr(copy, name, value.take(index, -1) if isinstance(value, np.ndarray) else value)
        return copy

    def set_columns(self, index: Array, source: "Tricks") -> None:
        """Replace these hands with those of `source`, which is at the same turn."""
        for name, value in vars(source).items():
            if isinstance(value, np.ndarray):
                getattr(self, name)[..., index] = value

    @property
    def position(self) -> int:
        """Of the seat to move, after the leader."""
        return len(self._played) % self._players

    @property
    def has_choice(self) -> bool:
        return len(self._held[0]) > 1

    @property
    def cards(self) -> Array:
        """Of the seat to move, by slot and hand, under the suits' own names."""
        cards: Array = self._held[self.position] ^ self._renaming
        return cards

    @property
    def winning_seat(self) -> Array:
        """Whose card is taking the open trick."""
        seat: Array = (self.leader + self._winning) % self._players
        return seat

    def slot_of(self, card: Array | int) -> Array:
        """Where the seat to move has that card."""
        slot: Array = (self.cards == card).argmax(axis=0)
        return slot

    def legal(self) -> Array:
        at, rules = self.position, self._rules
        cards = self._held[at]
        trumps: Array = cards < RANKS
        if not at:
            return np.ones_like(trumps) if len(self._played) else trumps
        following = cards >> 5 == self._played[-at] >> 5
        is_void = ~following.any(axis=0)
        is_free = is_void & ~trumps.any(axis=0) if rules.must_trump else is_void
        legal: Array = following | is_free | (trumps if rules.trump_in else trumps & is_void)
        return legal

    def question(self) -> Question:
        """It holds only what the seat to move knows."""
        at, players, sides = self.position, self._players, self._rules.sides
        cards, played, best = self._held[at], self._played, self._best
        seen, trick = np.concatenate([cards, played]), played[len(played) - at :]
        is_trump, ranks, points = cards < RANKS, cards & 31, _POINTS.take(cards)
        threats = ACE - ranks - count(_is_above(seen[:, np.newaxis], cards))
        lowest = seen.min(axis=0)
        low_odds = _low_odds(players, self._rules).take(lowest)
        takes = self._beats(cards) if at else True
        options: list[Feature] = [
            (is_trump, 1),
            (ranks, 8),
            (points, 8),
            (ranks == TEN, 1),
            (cards == JACK, 1),
            ((cards == lowest) * low_odds, 8),
            (threats, 8),
            (threats * is_trump, 4),
            ((threats == 0) & is_trump, 1),
            (takes, 1),
            (takes & is_trump, 1),
            (count(cards[:, np.newaxis] >> 5 == cards >> 5), 4),
            (count(_is_above(cards[:, np.newaxis], cards)), 2),
        ]
        rivals = [seat for seat in range(players) if (seat - at) % sides]
        behind = [seat for seat in rivals if seat > at]
        others = [side for side in range(sides) if side != at % sides]
        lead = self._tally[at % sides] - self._tally[others].max(axis=0)
        context: list[Feature] = [
            *of_rules(self._rules, players),
            (at == 0, 1),
            (len(cards), 4),
            (len(cards) == 2, 1),
            (players - 1 - at, 2),
            (not behind, 1),
            (self._may_have_trump[behind].sum(axis=0, dtype=np.int8), 2),
            (self._may_have_trump[rivals].sum(axis=0, dtype=np.int8), 2),
            (count(is_trump), 2),
            (count(played < RANKS), 4),
            ((seen == JACK).any(axis=0), 1),
            ((cards == JACK).any(axis=0), 1),
            ((cards == lowest).any(axis=0) * low_odds, 8),
            (low_odds, 8),
            ((self.leader + at) % sides == self._pitching, 1),
            (np.clip(lead, -24, 24), 16),
            (points.sum(axis=0, dtype=np.int8), 16),
            (self._pot, 8),
            ((trick == JACK).any(axis=0), 1),
            ((trick == lowest).any(axis=0) * low_odds, 8),
            (at and (self._winning - at) % sides == 0, 1),
            (at and best < RANKS, 1),
            (at and ACE - (best & 31) - count(_is_above(seen, best)), 8),
            (at and trick[0] < RANKS, 1),
            (self._bid >= 3, 1),
            (self._bid >= 4, 1),
            (self._needs[at % sides], 4),
            (self._needs[at % sides] <= 1, 1),
            (self._pitchers_need, 4),
            (self._pitchers_need <= np.maximum(self._bid, 2), 1),
            (self._defenders_need, 4),
            (self._defenders_need <= 1, 1),
            (self._jack == self._pitching, 1),
            ((self._jack != NOBODY) & (self._jack != self._pitching), 1),
            ((self._least == lowest) * self._has_least * low_odds, 8),
            (self._has_most, 1),
        ]
        return Question.of(options, context, self.legal())

    def _beats(self, cards: Array) -> Array:
        beats: Array = _is_above(cards, self._best) | ((cards < RANKS) & (self._best >= RANKS))
        return beats

    def play(self, slot: Array) -> None:
        at, hands = self.position, len(slot)
        flat, where = self._held[at].reshape(-1), slot * hands + np.arange(hands)
        card = flat.take(where)
        flat[where] = self._held[at, -1].copy()  # the last slot goes when the trick ends
        self._pot += _POINTS.take(card)
        if at:
            led, takes = self._played[-at], self._beats(card)
            self._best += (card - self._best) * takes
            self._winning += (at - self._winning) * takes
            had_to = led < RANKS
            if self._rules.must_trump:
                had_to |= card >> 5 != led >> 5
            self._may_have_trump[at] &= (card < RANKS) | ~had_to
        else:
            self._best, self._winning = card.copy(), np.zeros_like(card)
        self._played = np.concatenate([self._played, card[np.newaxis]])
        if at == self._players - 1:
            self._close_trick()

    def _close_trick(self) -> None:
        sides, trick, winning = self._rules.sides, self._played[-self._players :], self._winning
        self.leader = (self.leader + winning) % self._players
        side = self.leader % sides
        self._jack += (side + 1) * (trick == JACK).any(axis=0)
        if self._rules.low == "taker":
            self._low = np.where((trick == self._lowest).any(axis=0), side, self._low)
        self._swept &= side == self._pitching
        sign = (side == self._pitching).view(np.int8) * np.int8(2) - np.int8(
            1
        )  # the pitcher's is 1
        least, most = trick.min(axis=0), ((trick + 1) * (trick < RANKS)).max(axis=0)
        self._has_least += (sign - self._has_least) * (least < self._least)
        self._has_most += (sign - self._has_most) * (most > self._most)
        self._least, self._most = np.minimum(least, self._least), np.maximum(most, self._most)
        self._needs = _turned(self._needs, winning % sides)
        self._held = _turned(self._held[:, :-1], winning)
        self._may_have_trump = _turned(self._may_have_trump, winning)
        self._tally = _turned(self._tally, winning % sides)
        self._tally[0] += self._pot
        self._pot = np.zeros_like(self._pot)

    def finish(self, net: Net | None = None) -> Outcome:
        """Play every hand to its end. The last trick needs no network."""
        while self.has_choice:
            assert net is not None
            self.play(net.merits(self.question()).argmax(axis=0))
        while self._held.shape[1]:
            self.play(np.zeros(len(self.leader), np.intp))
        is_tied = count(self._tally == self._tally.max(axis=0)) > 1
        most = (self._tally.argmax(axis=0) + self.leader) % self._rules.sides
        points = [self._high, self._low, self._jack, np.where(is_tied, NOBODY, most)]
        return Outcome(np.array(points, np.int8), self._swept)


def _low_odds(players: int, rules: Rules) -> Array:
    """For the lowest card that a seat has seen, in eighths: about the chance that it is Low."""
    odds = np.zeros(128, np.int8)
    if rules.low == "taker":
        undealt = 1 - 6 * (players - 1) / 46
        odds[:RANKS] = [round(8 * undealt**below) for below in range(RANKS)]
    return odds
