"""Makes the lowest bid that it may with an ace, and plays its highest card."""

from arbiter.sdk import View, rank, run


def bid(view: View) -> str:
    has_ace = any(rank(card) == 14 for card in view.cards)
    return view.options[:2][-1] if has_ace else view.options[0]


def play(view: View) -> str:
    return max(view.options, key=rank)


run(bid, play)
