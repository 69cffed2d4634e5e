"""Choosing who plays the next round of a league, and for how long.

A newcomer is a version whose rating is still rough. Newcomers get their seats first, but they
leave some for the others, or else they would only be measured against each other.
"""

from collections.abc import Sequence

from arbiter.formats.adaptive import CAUTION
from arbiter.runs.league.placing import CLOSE_ENOUGH_ELO, among, newcomers
from arbiter.runs.league.rounds import LEAST_SHARE, RoundPlan
from arbiter.schedule.shares import shares_of_tables
from arbiter.schedule.tables import Field
from arbiter.stats.doubt import doubts
from arbiter.stats.estimates import Estimate, Estimates

_AIM_ELO = 47  # so that a round which is meant to place a newcomer seldom falls just short
_FIRST_GAMES, _LEAST_GAMES = 160, 20  # for a newcomer: in its first round, and in any
_GAMES_A_BOT, _GAMES_A_NEWCOMER = 100, 250  # at most, in one round


def plan_round(
    field: Field, bots: Sequence[int], estimates: Estimates, top: int | None, most_boards: int
) -> RoundPlan:
    shares = [1.0] * len(bots)
    games = _GAMES_A_BOT * max(1, len(bots) / field.sides)
    if len(bots) > field.sides:
        own = among(estimates, bots)
        shares = _shares(own, field.sides, top)
        if new := newcomers(own):
            games = min(games, max(_games_to_place(own.bots[b]) / shares[b] for b in new))
    boards = min(most_boards, -(-int(games) // field.rotations))
    return RoundPlan(tuple(bots), tuple(max(LEAST_SHARE, round(s, 4)) for s in shares), boards)


def _shares(estimates: Estimates, sides: int, top: int | None) -> list[float]:
    bots, weights = len(estimates.bots), doubts(estimates, top, CAUTION, CLOSE_ENOUGH_ELO)
    new = {bot: round(estimates.bots[bot].margin) ** 2 for bot in newcomers(estimates)}
    placed = {bot: weights[bot] for bot in range(bots) if bot not in new}
    seats = min(len(new), sides * (1 + len(new) / bots) / 2)
    shares: dict[int, float] = {}
    for group, own_seats in ((new, seats), (placed, sides - seats)):
        if group:
            shares |= zip(group, shares_of_tables([*group.values()], own_seats), strict=True)
    return [shares[bot] for bot in range(bots)]


def _games_to_place(newcomer: Estimate) -> float:
    """How many more it should get in the next round. Four times the games halve an interval."""
    if newcomer.games < _FIRST_GAMES:
        return max(_LEAST_GAMES, _FIRST_GAMES - newcomer.games)
    more = newcomer.games * ((round(newcomer.margin, 2) / _AIM_ELO) ** 2 - 1)
    return min(max(_LEAST_GAMES, more), _GAMES_A_NEWCOMER)
