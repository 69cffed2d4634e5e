"""From the points of many hands to the new scores, and from those to a chance of winning."""

from typing import NamedTuple

import numpy as np

from arbiter.sdk import Rules
from sample_bots.master.nets import Array, Feature, Net, Question, chances_of
from sample_bots.master.tricks import NOBODY, Outcome, Tricks, count

SMUDGE = 5

_POINTS_A_HAND = 2  # for the leader; it lowers the target when `max_hands` is near
_FAR = 20


class Race(NamedTuple):
    """How a game stands while one hand is played."""

    rules: Rules
    players: int
    dealer: int
    scores: Array
    """By side and hand. There may be one column for all hands."""
    hands_left: int | Array
    """After this one. `columns` and `chances` need one number for all hands."""
    racing: Array
    """By side, in one column: whether it has not forfeited."""

    def columns(self, index: Array) -> "Race":
        return self._replace(scores=self.scores[:, index]) if self.scores.shape[1] > 1 else self

    def tricks(self, cards: Array, pitcher: Array, trump: Array, bid: Array) -> Tricks:
        return Tricks(self.rules, cards, pitcher, trump, bid, self.needs(self.scores))

    def settle(self, pitcher: Array, bid: Array, outcome: Outcome) -> tuple[Array, Array]:
        """The new scores, and the side that goes out. A bid of 0 is a hand that is thrown in."""
        rules, sides = self.rules, np.arange(self.rules.sides)[:, np.newaxis]
        took = (outcome.points[:, np.newaxis] == sides) & (bid > 0)
        gains, pitching = count(took), pitcher % rules.sides == sides
        own = (gains * pitching).sum(axis=0)
        made = np.where(bid == SMUDGE, (own == len(took)) & outcome.swept, own >= bid) & (bid > 0)
        own = np.where(made, np.maximum(own, bid), -bid)
        after = self.scores + np.where(pitching, own, gains)
        going_out = [pitching & made & (after >= rules.target)]
        if rules.win_by == "points":
            running = self.scores
            for point in took:
                running = running + point
                going_out.append(point & ~pitching & (running >= rules.target))
        winner = np.full(len(bid), NOBODY)
        for is_out in reversed(going_out):
            out = ((is_out & self.racing) * (sides + 1)).sum(axis=0)
            winner = np.where(out, out - 1, winner)
        return after, winner

    def chances(self, net: Net, pitcher: Array, bid: Array, outcome: Outcome) -> Array:
        """Each side's chance to win the game, after each hand."""
        after, winner = self.settle(pitcher, bid, outcome)
        if self.hands_left:
            question, usual = self.question(after, (self.dealer + 1) % self.players)
            open_ended = chances_of(net.merits(question) + usual)
        else:
            best = after == np.where(self.racing, after, after.min()).max(axis=0)
            open_ended = (best & self.racing) / count(best & self.racing)
        is_winner = winner == np.arange(self.rules.sides)[:, np.newaxis]
        return np.where(winner == NOBODY, open_ended, is_winner)

    def question(self, scores: Array, dealer: int) -> tuple[Question, Array]:
        """Who will win? Also a rough answer, which the network only has to correct."""
        rules, sides = self.rules, np.arange(self.rules.sides)[:, np.newaxis]
        needs = self.needs(scores)
        nearest = np.where(self.racing, needs, needs.max()).min(axis=0)
        options = [
            *of_need(needs),
            (np.clip(needs - nearest, 0, _FAR), 8),
            (sides == dealer % rules.sides, 1),
            (sides == (dealer + 1) % rules.sides, 1),
        ]
        context = [*of_auction(rules, self.players), *of_need(nearest)]
        usual = -(1.1 + 0.25 * rules.sides) * np.sqrt(2 + np.maximum(needs, 1), dtype=np.float32)
        return Question.of(options, context, np.broadcast_to(self.racing, needs.shape)), usual

    def needs(self, scores: Array) -> Array:
        """The points that each side lacks."""
        finish = np.minimum(
            self.rules.target, scores.max(axis=0) + _POINTS_A_HAND * self.hands_left
        )
        needs: Array = finish - scores
        return needs


def of_need(need: Array) -> list[Feature]:
    return [(np.clip(need, -4, _FAR), 8), *((need <= most, 1) for most in range(1, 5))]


def of_auction(rules: Rules, players: int) -> list[Feature]:
    return [
        (rules.sides, 4),
        (rules.sides == 2, 1),
        (players > rules.sides, 1),
        (rules.win_by == "bid", 1),
        (rules.steal in ("any", "below_four"), 1),
        (rules.all_pass == "stuck", 1),
        (rules.min_bid, 2),
    ]
