"""When a version of a league is placed, and when the whole league is settled.

A version is placed once its rating is known well enough. Until then it is a newcomer.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arbiter.formats.adaptive import SETTLED_RISK

if TYPE_CHECKING:
    from arbiter.stats.estimates import Estimates, Ratings

CLOSE_ENOUGH_ELO = 25  # two equal bots would otherwise play for ever

_PLACED_ELO = 49  # the standings have another zero, and should show at most 50
_PLACED_GAMES = 1000  # a bot that nearly always wins, or loses, would never get a narrow interval


def among(estimates: "Ratings", bots: Sequence[int]) -> "Estimates":
    """Measured from those with many games, so that one newcomer does not make all look rough."""
    own = estimates.of_only(list(bots))
    return own.measured_from([bot.games for bot in own.bots])


def is_rough(games: int, margin: float) -> bool:
    return games < _PLACED_GAMES and (not games or round(margin, 2) > _PLACED_ELO)


def is_out_of_reach(games: int, margin: float) -> bool:
    """Whether only the number of its games will place it, as for a bot that never wins."""
    return games * margin**2 > _PLACED_GAMES * _PLACED_ELO**2


def newcomers(estimates: "Estimates") -> list[int]:
    return [index for index, bot in enumerate(estimates.bots) if is_rough(bot.games, bot.margin)]


def is_settled(estimates: "Ratings", bots: Sequence[int], top: int | None) -> bool:
    """Whether all are placed, and each pair is either in a clear order or very close."""
    from arbiter.stats.doubt import chances_of_wrong_order  # NumPy is slow to import

    own = among(estimates, bots)
    wrong = chances_of_wrong_order(own, top, close_enough=CLOSE_ENOUGH_ELO)
    return not newcomers(own) and bool(wrong.max(initial=0) <= SETTLED_RISK)
