"""Chooses bids and cards. A choice depends only on the view."""

import numpy as np

from arbiter.sdk import View
from sample_bots.effort import CUT_SHORT
from sample_bots.master.auction import BIDS, Auction, best_suit, values_of_bids
from sample_bots.master.guesses import auction_weights, bid_of, deal, padded, replay, sample
from sample_bots.master.nets import Array, Nets
from sample_bots.master.scores import Race
from sample_bots.master.tricks import CODES, Outcome, Tricks

DEFAULT_GUESSES = 400

_DEALS_A_GUESS = 3
_SLOW_MS_A_SEARCH = 5  # for each seat at the table, however few the guesses
_SLOW_MS_A_GUESS = 0.12  # for each seat too; several times the usual
_SPARE_MS = 10
_LEAST_GUESSES = 8
_WHOLE = 10_000  # chances are added up as whole numbers, so that the order does not matter


class Master:
    """The bot's `bid` and `play`, with a limit on the guesses for one decision. 0 is no search."""

    def __init__(self, guesses: int = DEFAULT_GUESSES, nets: Nets | None = None) -> None:
        self._guesses, self._nets = guesses, nets or Nets.load()

    def choose(self, view: View) -> str:
        if len(view.options) == 1:
            return view.options[0]
        if self._guesses == 0:
            return self.at_a_glance(view)
        free_ms = 0.7 * view.move_ms + view.bank_ms / 8 - _SPARE_MS
        affordable = int((free_ms / view.players - _SLOW_MS_A_SEARCH) / _SLOW_MS_A_GUESS)
        if affordable < min(_LEAST_GUESSES, self._guesses):
            view.info(f"0 guesses: {CUT_SHORT}")
            return self.at_a_glance(view)
        values = self.values(view, min(self._guesses, affordable))
        move = max(values, key=values.__getitem__)
        cut = f", by {affordable} guesses: {CUT_SHORT}" if affordable < self._guesses else ""
        view.info(f"{values[move]:.0%} to win{cut}")
        return move

    def at_a_glance(self, view: View) -> str:
        """The networks' own choice, with no search."""
        nets, race, cards = self._nets, _race_of(view), padded(view)
        if view.trump is None:
            trump = best_suit(nets, view.rules, view.players, cards[view.seat])
        else:
            trump = np.array(["CDHS".index(view.trump)])
        if view.kind == "bid":
            merits = nets.bid.merits(_auction_of(view, race, 1).question(cards[view.seat], trump))
            return max(view.options, key=lambda bid: merits[bid_of(bid), 0])
        tricks = race.tricks(cards, np.array([view.pitcher]), trump, np.array([view.bid]))
        for _, card in view.plays:
            tricks.play(tricks.slot_of(CODES[card]))
        merits = nets.card.merits(tricks.question())
        return max(view.options, key=lambda card: merits[tricks.slot_of(CODES[card])[0], 0])

    def values(self, view: View, guesses: int) -> dict[str, float]:
        """The chance to win the game after each option. Each call makes new guesses."""
        random = np.random.RandomState(view.random.getrandbits(32))
        race = _race_of(view)
        has_hints = any(seat != view.seat for seat, _ in view.bids)
        cards = deal(view, guesses * (_DEALS_A_GUESS if has_hints else 1), random)
        kept, weights = sample(auction_weights(view, self._nets, race, cards), guesses)
        cards = cards.take(kept, -1)
        if view.kind == "bid":
            chances = self._after_bids(view, race, cards, random)
        elif view.trump is None:
            chances = self._after_pitches(view, race, cards)
        else:
            contract = (view.pitcher, "CDHS".index(view.trump), view.bid)
            tricks = race.tricks(cards, *(np.full(len(kept), each) for each in contract))
            kept, weights = sample(weights * replay(view, self._nets, tricks), guesses)
            chances = self._after_cards(
                view, race, tricks.columns(np.tile(kept, len(view.options)))
            )
        totals = np.rint(chances * _WHOLE).astype(np.int64) @ weights
        return dict(zip(view.options, (totals / (_WHOLE * guesses)).tolist(), strict=True))

    def _after_bids(
        self, view: View, race: Race, cards: Array, random: np.random.RandomState
    ) -> Array:
        nets, hands = self._nets, cards.shape[2]
        suits = np.array([best_suit(nets, view.rules, view.players, own) for own in cards])
        auction = _auction_of(view, race, hands)

        def play_out(ended: Auction, hand: Array) -> Outcome:
            # Several bids often end in the same contract. Bids of 1 and 2 are played alike.
            sizes = (view.players, len(BIDS), hands)
            contracts = np.ravel_multi_index((ended.bidder, np.maximum(ended.bid, 2), hand), sizes)
            different, where = np.unique(contracts, return_inverse=True)
            pitcher, bid, hand = np.unravel_index(different, sizes)
            tricks = race.tricks(cards.take(hand, -1), pitcher, suits[pitcher, hand], bid)
            return tricks.finish(nets.card).columns(where)

        bids, luck = list(map(bid_of, view.options)), random.rand(view.players, hands)
        return values_of_bids(nets, auction, bids, cards, suits, luck, play_out, view.faulted)

    def _after_pitches(self, view: View, race: Race, cards: Array) -> Array:
        trump = np.repeat([CODES[card] >> 5 for card in view.options], cards.shape[2])
        pitcher, bid = np.full(len(trump), view.seat), np.full(len(trump), view.bid)
        tricks = race.tricks(np.tile(cards, len(view.options)), pitcher, trump, bid)
        return self._after_cards(view, race, tricks)

    def _after_cards(self, view: View, race: Race, tricks: Tricks) -> Array:
        """`tricks` has all the guesses once for each option."""
        options, hands = np.array([CODES[card] for card in view.options]), len(tricks.leader)
        tricks.play(tricks.slot_of(np.repeat(options, hands // len(options))))
        pitcher, bid = np.full(hands, view.pitcher), np.full(hands, view.bid)
        outcome = tricks.finish(self._nets.card)
        chances: Array = race.chances(self._nets.win, pitcher, bid, outcome)[view.side]
        return chances.reshape(len(options), -1)


def _auction_of(view: View, race: Race, hands: int) -> Auction:
    auction = Auction.opening(race, hands)
    for _, move in view.bids:
        auction = auction.after(bid_of(move))
    return auction


def _race_of(view: View) -> Race:
    out = set() if view.on_fault == "autoplay" else {view.sides[seat] for seat in view.faulted}
    # If a partner has forfeited for our side, there is still the score to play for.
    racing = np.array([[side == view.side or side not in out] for side in range(view.rules.sides)])
    scores, hands_left = (
        np.array(view.scores)[:, np.newaxis],
        view.rules.max_hands - view.hand_number,
    )
    return Race(view.rules, view.players, view.dealer, scores, hands_left, racing)
