"""Chooses the tables that will narrow some newcomers' intervals soonest.

The rating model says how much a table will tell about each bot at it. So the tables are chosen one
by one, each as if those before it had been played. Weak newcomers thus meet each other, and a rough
anchor gets many games. The forecast only chooses games, and never enters a rating.
"""

from collections import Counter
from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import ArrayLike

from arbiter.league.playing.contenders import AIM_ELO, Contender, margin_to_narrow
from arbiter.schedule.tables import Field
from arbiter.stats.constants import ELO_PER_STRENGTH, Z_95
from arbiter.stats.outcomes import Floats

_FIRST_GAMES = 160  # at most; a newcomer's first results will tell how many it really needs
_FINENESS = 32  # a choice adds this small a part to the boards so far, so long rounds take few
_MARGIN_OF_ONE = Z_95 * ELO_PER_STRENGTH  # in Elo, of a strength whose variance is 1


def narrowing_tables(
    field: Field,
    new: Sequence[Contender],
    opponents: Sequence[Contender],
    one_of: Container[Contender],
    boards: range,
) -> Counter[tuple[int, ...]]:
    """The boards of each table of bots. Their sum is in `boards`, and each table has `one_of`."""
    bots, tables = [*new, *opponents], Counter[tuple[int, ...]]()
    forecast, seats = _Forecast(new, opponents), min(field.sides, len(bots))
    is_known, boards_of = [each in one_of for each in bots], np.zeros(len(bots))
    most_boards = np.array([max(_FIRST_GAMES, each.games) for each in new]) / field.rotations
    while (done := tables.total()) < boards[-1]:
        lacks = forecast.lacks() * (boards_of[: len(new)] < most_boards)
        if lacks.max() <= 0 and done >= boards[0]:
            break
        # An opponent loses the part of the rivals' seats that it has held, so that styles vary.
        weights = 1 - boards_of / (done + 1) / (seats - 1)
        weights[: len(new)] = 1
        table = forecast.best_table(seats, lacks, weights, is_known)
        length = min(1 + done // _FINENESS, boards[-1] - done)
        forecast.play(table, length * field.rotations)
        boards_of[table] += length
        tables[tuple(sorted(bots[at].bot for at in table))] += length
    return tables


class _Forecast:
    """The covariance of some strengths, as it should be after the games that are chosen."""

    def __init__(self, new: Sequence[Contender], opponents: Sequence[Contender]) -> None:
        bots, self._new = [*new, *opponents], len(new)
        self._games = np.array([each.games + 1.0 for each in bots])
        # Each margin is from a mean that has a part of the bot's own rating, which narrows it.
        variances = np.array([(each.margin / _MARGIN_OF_ONE) ** 2 for each in bots])
        self._covariance = np.diag(variances / (1 - self._games / self._games.sum()))
        zero = [each.part_of_zero for each in bots]
        has_gaps = any(zero) and not any(each.is_anchor for each in new)
        self._shown = self._gaps_to(zero if has_gaps else self._games / self._games.sum())
        self._ratings, self._margins = np.array([(e.rating, e.margin) for e in bots], float).T
        self._worth = np.average([each.worth for each in new], weights=self._games[: len(new)])

    def lacks(self) -> Floats:
        """For each newcomer, the missing part of the wanted precision. It can be below 0."""
        own = self._gaps_to(self._games / self._games.sum())
        margins = _MARGIN_OF_ONE * np.sqrt([self._variances(own), self._variances(self._shown)])
        return np.array([1 - (AIM_ELO / each) ** 2 for each in map(margin_to_narrow, *margins)])

    def best_table(
        self, seats: int, lacks: Floats, weights: Floats, is_known: Sequence[bool]
    ) -> list[int]:
        """The newcomer that lacks most sits first. Each other seat goes to whoever helps most."""
        with_gaps = self._covariance @ self._shown.T
        # Those that lack most count most. The others still count, for a round that must go on.
        attention = lacks.clip(0.01) ** 2 / self._variances(self._shown)
        value, table = with_gaps * attention @ with_gaps.T, [int(lacks.argmax())]
        powers = self._powers_against(table[0])
        while len(table) < seats:
            chances = np.diag(powers)  # a row for each bot that could take the seat
            chances[:, table] = powers[table]
            chances /= chances.sum(axis=1, keepdims=True)
            # The information of `play`, weighed by its value.
            gains = weights * (chances @ value.diagonal() - (chances @ value * chances).sum(axis=1))
            if len(table) == seats - 1 and not any(is_known[at] for at in table):
                gains = np.where(is_known, gains, -np.inf)
            gains[table] = -np.inf
            table.append(int(gains.argmax()))
        return table

    def play(self, table: list[int], games: int) -> None:
        chances = np.zeros(len(self._covariance))
        chances[table] = self._powers_against(table[0])[table]
        chances /= chances.sum()
        information = games * self._worth * (np.diag(chances) - np.outer(chances, chances))
        shrinking = np.eye(len(chances)) + self._covariance @ information
        self._covariance = np.linalg.solve(shrinking, self._covariance)
        self._games[table] += games

    def _powers_against(self, newcomer: int) -> Floats:
        """The chances to win are in proportion to these. An opponent never counts as the weaker.

        Weak opponents tell more. But those that only had bad luck would then be chosen, and would
        pull the newcomers' ratings down. So only a sure distance counts, in either direction.
        """
        leads: Floats = self._ratings - self._ratings[newcomer]
        leads[self._new :] = (abs(leads) - 2 * self._margins).clip(0)[self._new :]
        return np.exp(leads / ELO_PER_STRENGTH)

    def _gaps_to(self, zero: ArrayLike) -> Floats:
        """A row for each newcomer."""
        return np.subtract(np.eye(self._new, len(self._games)), zero)

    def _variances(self, gaps: Floats) -> Floats:
        variances: Floats = (gaps @ self._covariance * gaps).sum(axis=1)
        return variances
