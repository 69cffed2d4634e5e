"""Ranking the bots of a run, and working out the figures of each."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, permutations

import numpy as np
from numpy.typing import NDArray

from arbiter.formats.base import Judgement, Situation
from arbiter.match.model import Identity, Match
from arbiter.results.figures import Figures, Meetings, Row
from arbiter.runs.counted import Scope
from arbiter.runs.run import Run
from arbiter.stats.estimates import Estimates, estimate
from arbiter.stats.outcomes import Outcomes
from arbiter.transcript.digest import Tally

CONVINCING = 0.95
"""The chance of being stronger from which two bots count as told apart."""


def figures_of(
    run: Run, scope: Scope, shown: Sequence[Identity], all_versions: bool = False
) -> Figures:
    """`shown` has each bot under the name by which the reader knows it."""
    match, excluded, summary = run.match, scope.excluded, run.summary(scope)
    outcomes, places = summary.outcomes(len(match.bots), match.rules.sides)
    estimates, anchor = _with_zero(estimate(outcomes), match, excluded)
    complete, is_over = run.is_complete(), run.is_over()
    names, tables = [who.name for who in shown], run.folder.tables
    counted = [tables[index] for index in summary.tables]
    inactive = frozenset(index for index, bot in enumerate(match.bots) if not bot.who.is_active)
    judgement = run.folder.rounds.judge(
        Situation(match.field, names, tables, counted, run, excluded, is_over, estimates, inactive)
    )
    present = [bot for bot in range(len(names)) if bot not in excluded]
    latest = set(match.latest_versions().values())
    ranks = _ranks([b for b in present if all_versions or b in latest], judgement, estimates)
    rated = {bot for bot in ranks if estimates.bots[bot].games}
    below = {bot: other for bot, other in pairwise(ranks) if bot in rated and other in rated}
    games_played = _games_played(outcomes)
    meetings = _head_to_head(outcomes, places)
    faults: Counter[int] = Counter()
    for group in summary.faults:
        faults[group.bot] += group.total

    def row(bot: int) -> Row:
        return Row(
            bot=bot,
            rank=ranks.get(bot),
            name=names[bot],
            plain_name=shown[bot].plain_name,
            version=match.bots[bot].who.version or 1,
            is_active=bot not in inactive,
            estimate=estimates.bots[bot],
            games_played=games_played[bot],
            stronger_than_next=estimates.chance_stronger(bot, below[bot]) if bot in below else None,
            faults=faults[bot],
            tally=summary.tallies.get(bot, Tally()),
            head_to_head=meetings[bot],
        )

    active = [bot for bot in ranks if bot in rated and bot not in inactive]
    return Figures(
        games=len(places),
        planned_games=len(places) if complete else run.planned_games(),
        complete=complete,
        is_over=is_over,
        rows=list(map(row, ranks)),
        others=[row(bot) for bot in present if bot not in ranks],
        contenders=[
            names[bot] for bot in active if estimates.chance_stronger(active[0], bot) < CONVINCING
        ],
        estimates=estimates,
        anchor=anchor,
        judgement=judgement,
        left_out=excluded,
        has_shared_games=any(games_played[b] != estimates.bots[b].games for b in present),
    )


def _with_zero(
    estimates: Estimates, match: Match, excluded: frozenset[int]
) -> tuple[Estimates, int | None]:
    """Measured from the anchor, or else the house bots, a league's active versions, or everyone."""
    bots = range(len(match.bots))
    has_games = [
        bool(each.games) and bot not in excluded for bot, each in enumerate(estimates.bots)
    ]
    anchor = min(match.bots_named(match.anchor), default=None) if match.anchor else None
    if anchor is not None and has_games[anchor]:
        return estimates.measured_from([bot == anchor for bot in bots]), anchor
    is_zero = [
        each.who.is_house or (each.who.version is not None and each.who.is_active)
        for each in match.bots
    ]
    return estimates.measured_from([is_zero[bot] and has_games[bot] for bot in bots]), None


def _ranks(bots: list[int], judgement: Judgement, estimates: Estimates) -> dict[int, int | None]:
    """Best first. A bot without games has no rank, and one that does not compete is left out."""
    if judgement.ranks is not None and judgement.placed is not None:
        reached, placed = judgement.ranks, judgement.placed
        by_bracket = sorted(bots, key=lambda bot: (reached[bot], bot))
        return {bot: reached[bot] if bot in placed else None for bot in by_bracket}
    merits: dict[int, float]
    if judgement.ranks is not None:
        merits = {bot: judgement.ranks[bot] for bot in bots if bot in judgement.ranks}
    else:
        merits = {bot: -round(estimates.bots[bot].rating, 6) for bot in bots}
    waiting = [bot for bot in merits if not estimates.bots[bot].games]
    order = sorted(merits.keys() - waiting, key=lambda bot: (merits[bot], bot))
    first_with: dict[float, int] = {}
    ranks = {bot: first_with.setdefault(merits[bot], place) for place, bot in enumerate(order, 1)}
    return {**ranks, **dict.fromkeys(waiting)}


def _games_played(outcomes: Outcomes) -> list[int]:
    lineups = np.sort(outcomes.lineups, axis=1)
    is_new = np.diff(lineups, axis=1, prepend=-1) != 0
    return list(map(int, np.bincount(lineups[is_new], minlength=outcomes.bots)))


def _head_to_head(outcomes: Outcomes, places: NDArray[np.int64]) -> list[dict[int, Meetings]]:
    bots, lineups = outcomes.bots, outcomes.lineups
    counts = np.zeros(bots * bots * 3, np.int64)
    for mine, theirs in permutations(range(places.shape[1]), 2):
        result = np.sign(places[:, mine] - places[:, theirs]) + 1
        cells = (lineups[:, mine] * bots + lineups[:, theirs]) * 3 + result
        counts += np.bincount(cells, minlength=len(counts))
    meetings = []
    for bot, row in enumerate(counts.reshape(bots, bots, 3)):
        met = [other for other in np.flatnonzero(row.any(axis=1)).tolist() if other != bot]
        meetings.append(dict(zip(met, map(Meetings._make, row[met].tolist()), strict=True)))
    return meetings
