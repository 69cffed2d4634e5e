"""Ranking the bots of a run, and working out the figures of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, permutations

import numpy as np
from numpy.typing import NDArray

from arbiter.formats.base import Judgement, Situation
from arbiter.match.model import Identity, Match
from arbiter.results.figures import Figures, Gain, Meetings, Row
from arbiter.runs.counted import Scope
from arbiter.runs.run import Run
from arbiter.stats.estimates import Estimate, Ratings
from arbiter.stats.fitting import MOST_DENSE, fit

CONVINCING = 0.95
"""The chance of being stronger from which two bots count as told apart."""


def figures_of(
    run: Run,
    scope: Scope,
    shown: Sequence[Identity],
    order: Sequence[int],
    all_versions: bool = False,
) -> Figures:
    """`shown` has each bot under the name by which the reader knows it. `order` breaks ties."""
    match, results = run.match, _Results(run, scope, shown, order)
    wanted = results.present if all_versions else results.current
    everyone = results.ranking(wanted)
    is_apart = {row.bot for row in everyone if not (row.is_active or all_versions)}
    rows = results.ranking([bot for bot in wanted if bot not in is_apart]) if is_apart else everyone
    active = [row.bot for row in rows if row.estimate.games and row.is_active]
    among_active = results.estimates.of_only(active)
    ranked = {row.bot for row in everyone}
    others = results.rows([bot for bot in results.current if bot not in ranked])
    known = {row.bot: replace(row, rank=None, stronger_than_next=None) for row in everyone} | {
        row.bot: row for row in rows
    }

    @cache
    def versions_named(name: str) -> list[Row]:
        own = results.rows(sorted(match.bots_named(name) - scope.excluded))
        return [known.get(row.bot, row) for row in own]

    return Figures(
        games=len(results.places),
        planned_games=len(results.places) if results.complete else run.planned_games(),
        complete=results.complete,
        is_over=results.is_over,
        rows=rows,
        retired=[known[row.bot] for row in everyone if row.bot in is_apart],
        rows_with_retired=everyone,
        house=[row for row in others if match.bots[row.bot].who.is_house],
        others=others,
        present=results.present,
        contenders=[
            shown[bot].name
            for at, bot in enumerate(active)
            if among_active.chance_stronger(0, at) < CONVINCING
        ],
        estimates=results.estimates,
        anchor=results.anchor,
        judgement=results.judgement,
        left_out=scope.excluded,
        has_shared_games=any(
            results.games_played[b] != results.sides_held[b] for b in results.present
        ),
        versions_of=lambda bot: versions_named(match.bots[bot].plain_name),
    )


def ranking_of(run: Run, scope: Scope, bots: Sequence[int]) -> list[Row]:
    """Best first, under their real names. Those that do not compete are left out."""
    return _Results(
        run, scope, [bot.who for bot in run.match.bots], range(len(run.match.bots))
    ).ranking(sorted(bots))


class _Results:
    """One fit. A league may have 20,000 versions, so a row is made only when it is asked for."""

    def __init__(
        self, run: Run, scope: Scope, shown: Sequence[Identity], order: Sequence[int]
    ) -> None:
        match, self._summary = run.match, run.summary(scope)
        self._match, self._shown, self._order = match, shown, order
        outcomes, self.places = self._summary.outcomes(len(match.bots), match.rules.sides)
        self._lineups = outcomes.lineups
        self.sides_held = np.bincount(self._lineups.ravel(), minlength=outcomes.bots).tolist()
        self.games_played = _games_played(self._lineups, outcomes.bots)
        absent = scope.excluded | match.bots_named("")
        self.present = [bot for bot in range(len(shown)) if bot not in absent]
        self.current = sorted(set(match.current_versions.values()) - absent)
        fitted = fit(outcomes, run.transcripts.cached)
        self.estimates, self.anchor = _with_zero(fitted, match, self.sides_held)
        # These are asked for again and again.
        self.estimates.of_only(self._with_previous(self.current)[0])
        self.complete, self.is_over = run.is_complete(), run.is_over()
        tables, names = run.folder.tables, [who.name for who in shown]
        inactive = frozenset(at for at, bot in enumerate(match.bots) if not bot.who.is_active)
        self.judgement = run.folder.rounds.judge(
            Situation(
                match.field, names, tables, [tables[index] for index in self._summary.tables], run,
                scope.excluded, self.is_over, self.estimates, inactive,
            )
        )  # fmt: skip
        self._faults: Counter[int] = Counter()
        for group in self._summary.faults:
            self._faults[group.bot] += group.total
        self._rows: dict[int, Row] = {}

    def ranking(self, bots: list[int]) -> list[Row]:
        rows = {row.bot: row for row in self.rows(sorted(bots, key=self._order.__getitem__))}
        ranks = _ranks({bot: row.estimate for bot, row in rows.items()}, self.judgement)
        order, chances = list(ranks), {}
        for start in range(0, len(order), MOST_DENSE - 1):
            own = self.estimates.of_only(part := order[start : start + MOST_DENSE])
            for at, below in pairwise(range(len(part))):
                if own.bots[at].games and own.bots[below].games:
                    chances[part[at]] = own.chance_stronger(at, below)
        return [
            replace(rows[bot], rank=rank, stronger_than_next=chances.get(bot))
            for bot, rank in ranks.items()
        ]

    def rows(self, bots: list[int]) -> list[Row]:
        """Without ranks."""
        missing = [bot for bot in bots if bot not in self._rows]
        for start in range(0, len(missing), MOST_DENSE):
            both, previous = self._with_previous(part := missing[start : start + MOST_DENSE])
            estimates, place = self.estimates.of_only(both), {b: at for at, b in enumerate(both)}
            meetings = _head_to_head(self._lineups, self.places, part)
            for at, bot in enumerate(part):
                gain = None
                if bot in previous:
                    lead = estimates.lead(at, before := place[previous[bot]])
                    version = self._match.bots[previous[bot]].who.version or 1
                    gain = Gain(
                        version, lead.rating, lead.rating_ci, estimates.chance_stronger(at, before)
                    )
                self._rows[bot] = self._row(bot, estimates.bots[at], meetings[bot], gain)
        return [self._rows[bot] for bot in bots]

    def _with_previous(self, bots: list[int]) -> tuple[list[int], dict[int, int]]:
        """These and the versions that they are compared with; and that version for each."""
        match, previous = self._match, {}
        for bot in (each for each in bots if self.sides_held[each]):
            own = match.bots_named(match.bots[bot].plain_name)
            if earlier := [each for each in own if each < bot and self.sides_held[each]]:
                previous[bot] = max(earlier)
        return list(dict.fromkeys([*bots, *previous.values()])), previous

    def _row(
        self, bot: int, estimate: Estimate, meetings: dict[int, Meetings], gain: Gain | None
    ) -> Row:
        who = self._match.bots[bot].who
        return Row(
            bot=bot,
            rank=None,
            name=self._shown[bot].name,
            plain_name=self._shown[bot].plain_name,
            version=who.version or 1,
            is_active=who.is_active,
            estimate=estimate,
            games_played=self.games_played[bot],
            stronger_than_next=None,
            faults=self._faults[bot],
            tally=self._summary.tally_of(bot),
            head_to_head={b: meetings[b] for b in sorted(meetings, key=self._order.__getitem__)},
            gain=gain,
        )


def _with_zero(estimates: Ratings, match: Match, games: list[int]) -> tuple[Ratings, int | None]:
    """Measured from the anchor, or else the house bots, a league's active versions, or everyone."""
    anchor = min(match.bots_named(match.anchor), default=None) if match.anchor else None
    if anchor is not None and games[anchor]:
        return estimates.measured_from([bot == anchor for bot in range(len(games))]), anchor
    is_zero = [
        bool(own) and (who.is_house or (who.version is not None and who.is_active))
        for who, own in zip((bot.who for bot in match.bots), games, strict=True)
    ]
    return estimates.measured_from(is_zero), None


def _ranks(bots: dict[int, Estimate], judgement: Judgement) -> dict[int, int | None]:
    """Best first, and ties in the given order. A bot without games has no rank.

    One that does not compete is left out.
    """
    if judgement.ranks is not None and judgement.placed is not None:
        reached, placed = judgement.ranks, judgement.placed
        by_bracket = sorted(bots, key=reached.__getitem__)
        return {bot: reached[bot] if bot in placed else None for bot in by_bracket}
    merits: dict[int, float]
    if judgement.ranks is not None:
        merits = {bot: judgement.ranks[bot] for bot in bots if bot in judgement.ranks}
    else:
        merits = {bot: -round(estimate.rating, 6) for bot, estimate in bots.items()}
    waiting = [bot for bot in merits if not bots[bot].games]
    order = sorted((bot for bot in merits if bots[bot].games), key=merits.__getitem__)
    first_with: dict[float, int] = {}
    ranks = {bot: first_with.setdefault(merits[bot], place) for place, bot in enumerate(order, 1)}
    return {**ranks, **dict.fromkeys(waiting)}


def _games_played(lineups: NDArray[np.integer], bots: int) -> list[int]:
    lineups = np.sort(lineups, axis=1)
    is_new = np.diff(lineups, axis=1, prepend=-1) != 0
    return list(map(int, np.bincount(lineups[is_new], minlength=bots)))


def _head_to_head(
    lineups: NDArray[np.integer], places: NDArray[np.int64], bots: list[int]
) -> dict[int, dict[int, Meetings]]:
    is_wanted, size = np.isin(lineups, bots), int(lineups.max(initial=0)) + 1
    kinds, totals = [], []
    # Each pair of sides is counted alone, since all at once would need far more memory.
    for mine, theirs in permutations(range(places.shape[1]), 2):
        games = np.flatnonzero(is_wanted[:, mine] & (lineups[:, mine] != lineups[:, theirs]))
        pairs = lineups[games, mine] * size + lineups[games, theirs]
        results = np.sign(places[games, mine] - places[games, theirs]) + 1
        kind, total = np.unique(3 * pairs + results, return_counts=True)
        kinds.append(kind)
        totals.append(total)
    pairs, results = np.divmod(np.concatenate(kinds), 3)
    met, where = np.unique(pairs, return_inverse=True)
    counts = np.bincount(3 * where + results, np.concatenate(totals), 3 * len(met)).astype(int)
    meetings: dict[int, dict[int, Meetings]] = {bot: {} for bot in bots}
    for pair, three in zip(met.tolist(), counts.reshape(-1, 3).tolist(), strict=True):
        meetings[pair // size][pair % size] = Meetings(*three)
    return meetings
