"""Many games at once, each at its own point. The rules are those of `master`'s bulk engine.

That engine needs all its hands to be at the same turn. So a move is made for a group of games that
are, and each turn has its own `Tricks`, with a column for every game. Playing a card takes the
group's columns from one turn's `Tricks` to the next.

Arrays have the game as their last axis, and `group` is always the numbers of some games. Cards and
bids are actions here, and the engine's codes only inside a `Tricks`.
"""

import numpy as np

from arbiter.learn.encoding import MOVES
from arbiter.rules.cards import DECK, HAND_SIZE
from arbiter.rules.options import Rules
from sample_bots.master.auction import Auction
from sample_bots.master.nets import Array as Array
from sample_bots.master.scores import Race
from sample_bots.master.tricks import CODES, NOBODY, Tricks

PASS = MOVES.index("pass")
CODE_OF_ACTION = np.array([CODES[card] for card in DECK], np.int8)

_ACTION_OF_CODE = np.zeros(128, np.intp)
_ACTION_OF_CODE[CODE_OF_ACTION] = range(len(DECK))


class ManyGames:
    """Callers read the attributes and never set them."""

    def __init__(self, rules: Rules, players: int, count: int) -> None:
        self.rules, self.players = rules, players
        self.is_over = np.ones(count, bool)
        self.shares = np.zeros((rules.sides, count))
        """Each side's share of the win, once the game is over."""
        self.scores = np.zeros((rules.sides, count), np.intp)
        self.hand_number = np.zeros(count, np.intp)
        self.dealt = np.zeros((players, HAND_SIZE, count), np.intp)
        self.turn = np.zeros(count, np.intp)
        """The bids and plays that have been made in this hand."""
        self.moves = np.zeros(((1 + HAND_SIZE) * players, count), np.intp)
        """By turn. Those from `turn` on mean nothing."""
        self.movers = np.zeros_like(self.moves)
        """By turn, the present one included."""
        self.seat = np.zeros(count, np.intp)
        """The seat to move."""
        self.legal = np.zeros((len(MOVES), count), bool)
        self.bid, self.bidder = np.zeros(count, np.intp), np.zeros(count, np.intp)
        self.winning = np.zeros(count, np.intp)
        """The seat whose card is taking the open trick."""
        self._tricks: dict[int, Tricks] = {}

    def begin(self, group: Array, random: np.random.Generator) -> None:
        self.is_over[group] = False
        self.scores[:, group] = self.shares[:, group] = self.hand_number[group] = 0
        self._deal(group, random)

    def move(self, group: Array, actions: Array, random: np.random.Generator) -> None:
        """Make a legal move in games that are all at one turn."""
        turn = self.turn[group[0]]
        self.moves[turn, group] = actions
        if turn < self.players:
            self._bid(group, actions - PASS, random)
        else:
            self._play(group, CODE_OF_ACTION[actions], random)

    def held(self, group: Array) -> Array:
        """The six cards that the seat to move was dealt."""
        return self.dealt[self.seat[group], :, group].T

    def auction(self, group: Array) -> Auction:
        """The engine wants one dealer for all, so here the seats count from the first bidder."""
        first, sides = self._first_bidder(group), self.rules.sides
        scores = self.scores[(first + np.arange(sides)[:, np.newaxis]) % sides, group]
        bidder = (self.bidder[group] - first) % self.players
        return Auction(self._race(group, scores), int(self.turn[group[0]]), self.bid[group], bidder)

    def pitched(self, group: Array, trump: Array) -> Tricks:
        """Before the first card, which will be of that suit."""
        cards = CODE_OF_ACTION[self.dealt.take(group, -1)]
        race = self._race(group, self.scores[:, group])
        return race.tricks(cards, self.bidder[group], trump, self.bid[group])

    def tricks(self, group: Array) -> Tricks:
        """After the first card."""
        return self._tricks[self.turn[group[0]]].columns(group)

    def _first_bidder(self, group: Array) -> Array:
        first: Array = (self.hand_number[group] - 1) % self.players
        return first

    def _race(self, group: Array, scores: Array) -> Race:
        hands_left = self.rules.max_hands - self.hand_number[group]
        racing = np.ones((self.rules.sides, 1), bool)
        return Race(self.rules, self.players, self.players - 1, scores, hands_left, racing)

    def _deal(self, group: Array, random: np.random.Generator) -> None:
        if not len(group):
            return
        decks = random.random((len(group), len(DECK))).argsort()
        self.dealt[..., group] = decks.T[: self.players * HAND_SIZE].reshape(
            self.players, HAND_SIZE, -1
        )
        self.hand_number[group] += 1
        self.turn[group] = self.bid[group] = 0
        self._ask_for_bid(group)

    def _ask(self, group: Array, seat: Array) -> None:
        self.seat[group] = self.movers[self.turn[group], group] = seat
        self.legal[:, group] = False

    def _ask_for_bid(self, group: Array) -> None:
        self._ask(group, (self._first_bidder(group) + self.turn[group]) % self.players)
        self.legal[PASS:, group] = self.auction(group).legal()

    def _bid(self, group: Array, bids: Array, random: np.random.Generator) -> None:
        auction = self.auction(group).after(bids)
        self.bid[group] = auction.bid
        self.bidder[group] = (auction.bidder + self._first_bidder(group)) % self.players
        self.turn[group] += 1
        if not auction.is_over:
            self._ask_for_bid(group)
            return
        won, passed = group[auction.bid > 0], group[auction.bid == 0]
        self._ask(won, self.bidder[won])
        self.legal[self.held(won), won] = True
        self._end_hand(passed, np.full(len(passed), NOBODY), random)

    def _play(self, group: Array, cards: Array, random: np.random.Generator) -> None:
        turn = self.turn[group[0]]
        tricks = self.pitched(group, cards >> 5) if turn == self.players else self.tricks(group)
        tricks.play(tricks.slot_of(cards))
        if turn + 1 == len(self.moves):
            race = self._race(group, self.scores[:, group])
            scores, winner = race.settle(self.bidder[group], self.bid[group], tricks.finish())
            self.scores[:, group] = scores
            self._end_hand(group, winner, random)
            return
        if turn + 1 not in self._tricks:
            self._tricks[turn + 1] = tricks.columns(np.zeros_like(self.turn))
        self._tricks[turn + 1].set_columns(group, tricks)
        self.turn[group] += 1
        self.winning[group] = tricks.winning_seat
        self._ask(group, (tricks.leader + tricks.position) % self.players)
        self.legal[actions_in(tricks), group] = tricks.legal()

    def _end_hand(self, group: Array, winner: Array, random: np.random.Generator) -> None:
        ends = (winner != NOBODY) | (self.hand_number[group] == self.rules.max_hands)
        ended, winner = group[ends], winner[ends]
        scores, sides = self.scores[:, ended], np.arange(self.rules.sides)[:, np.newaxis]
        is_first = np.where(winner == NOBODY, scores == scores.max(axis=0), sides == winner)
        self.shares[:, ended] = is_first / is_first.sum(axis=0)
        self.is_over[ended] = True
        self._deal(group[~ends], random)


def actions_in(tricks: Tricks) -> Array:
    """The cards of the seat to move, by the engine's slot and hand."""
    actions: Array = _ACTION_OF_CODE[tricks.cards]
    return actions
