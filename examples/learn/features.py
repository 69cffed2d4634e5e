"""Describes each legal move at a table of two, in terms that don't depend on the names of suits.

What a model learns of hearts as trump then holds for spades too, so far fewer games suffice.
"""

import numpy as np

from arbiter.learn import LAYOUT

CARDS, RANKS = 52, 13
STRENGTH = np.array([3, 2.5, 2, 2, 2, 2, 2, 2, 2.5, 3.5, 3, 3.5, 4.5])  # of a trump, from the 2 up
FEATURES = 124


def describe_options(observations, masks):
    """For each legal action in a batch: its row in the batch, the action, and its features."""
    rows, actions = masks.nonzero()
    each, is_card = np.arange(len(rows)), actions < CARDS
    suit, rank = divmod(actions % CARDS, RANKS)

    def part(name):
        return observations[rows, LAYOUT[name]]

    hand, winning = (part(name).reshape(-1, 4, RANKS) for name in ("hand", "winning_card"))
    played = part("played_in").reshape(-1, 6, 4, RANKS).sum(1, np.int8)
    rivals_voids = part("voids")[:, 4:8]
    # The first card names trump, and a bid counts on the strongest suit.
    trump = np.where(is_card, suit, (hand @ STRENGTH).argmax(1))
    trump = np.where(part("trump").any(1), part("trump").argmax(1), trump)

    is_trump = suit == trump
    this, below, above = (
        compare(np.arange(RANKS), rank[:, None]) for compare in (np.equal, np.less, np.greater)
    )
    own, gone = hand[each, suit], played[each, suit]
    outranks = (winning[each, suit] & below).any(1)
    trumps = is_trump & winning.any((1, 2)) & ~winning[each, trump].any(1)
    of_card = [
        this & is_trump[:, None],
        this & ~is_trump[:, None],
        rank / 6,
        is_trump,
        outranks | trumps,
        part("led")[each, suit],
        rivals_voids[each, suit],
        ((1 - own - gone) * ~below).sum(1) / 6,
        (own & below).any(1),
        (own & above).any(1),
        (gone & below).any(1),
    ]

    def trumps_and_others(cards):
        return cards[each, trump], cards.sum(1, np.int8) - cards[each, trump]

    columns = [
        side_by_side(of_card) * is_card[:, None],
        actions[:, None] == CARDS + np.arange(6),
        *trumps_and_others(hand),
        *trumps_and_others(winning),
        played[each, trump],
        part("kind"),
        part("bid"),
        part("bidder")[:, :2],
        part("needs").reshape(-1, 7, 32)[:, :2].sum(2) / 7,
        part("dealer")[:, 0],
        rivals_voids[each, trump],
        hand[each, trump].sum(1) / 2,
        hand.sum((1, 2)) / 6,
    ]
    return rows, actions, side_by_side(columns)


def side_by_side(columns):
    tables = [each[:, None] if each.ndim == 1 else each for each in columns]
    return np.concatenate(tables, axis=1, dtype=np.float32)
