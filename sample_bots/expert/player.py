"""Chooses bids and cards. A choice depends only on the view, unless the time runs out."""

from collections.abc import Sequence
from time import monotonic

from arbiter.sdk import View
from sample_bots.effort import CUT_SHORT
from sample_bots.expert.bidding import Appraiser, likely_bid
from sample_bots.expert.race import Trial, race
from sample_bots.expert.trials import Trials

DEFAULT_SIMULATIONS = 400
SPARE_MS = 10
"""Time kept back for the last trial, the pipe and a busy host."""


class Expert:
    """The bot's `bid` and `play`, with a limit on the simulations for one decision."""

    def __init__(self, simulations: int = DEFAULT_SIMULATIONS) -> None:
        self._simulations = simulations

    def bid(self, view: View) -> str:
        deadline = _deadline(view)
        options = view.options
        if len(options) == 1:
            return options[0]
        points = max(Appraiser(view.rules).by_suit(view.cards).values())
        likely = likely_bid(options, points, 0)
        return self._choose(view, likely, options, Trials(view).after_bids, deadline)

    def play(self, view: View) -> str:
        deadline = _deadline(view)
        if len(view.options) == 1:
            return view.options[0]
        trials = Trials(view)
        return self._choose(view, trials.likely_card(), view.options, trials.after_cards, deadline)

    def _choose(
        self, view: View, likely: str, moves: Sequence[str], trial: Trial, deadline: float
    ) -> str:
        ordered = [likely, *[move for move in moves if move != likely]]
        move, chance, simulations, is_cut = race(ordered, trial, self._simulations, deadline)
        if simulations or is_cut:
            found = f"{chance:.0%} to win, from " if simulations else ""
            view.info(f"{found}{simulations} simulations{f': {CUT_SHORT}' * is_cut}")
        return move


def _deadline(view: View) -> float:
    """Most of the free time, and a share of the bank that leaves some for every later move."""
    return monotonic() + (0.7 * view.move_ms + view.bank_ms / 8 - SPARE_MS) / 1000
