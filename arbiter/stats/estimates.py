"""Win rates and ratings, with 95% intervals.

The games of one board share their cards, so they are not independent. The unit of evidence is
therefore the board:

1. The ratings are fitted. They give each side a predicted chance to win each game.
2. For each board and bot, the predicted wins are subtracted from the real wins. These differences
   give the covariance of the bots' total wins.
3. A small floor is added, so that a few identical boards don't look like certainty.
4. The intervals of both the ratings and the win rates are computed from that covariance.

Nothing is random, the order of the games does not matter, and every number is finite.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Protocol

import numpy as np

from arbiter.stats import ratings
from arbiter.stats.constants import ELO_PER_STRENGTH, PRIOR, Z_95, variance_floor
from arbiter.stats.outcomes import Floats, Outcomes

_CELLS_AT_ONCE = 1 << 18  # the whole table of boards by bots could take gigabytes
_DECIMALS = 6  # rounding keeps equal totals equal, in whatever order thirds of a win are added


@dataclass(frozen=True)
class Estimate:
    """One bot's results. `games` counts the sides that it held."""

    games: int
    wins: float
    win_rate: float
    win_rate_ci: tuple[float, float]
    rating: float
    rating_ci: tuple[float, float]
    fresh_games: float = 0.0
    """How many independent games would measure its win rate as precisely."""

    @property
    def margin(self) -> float:
        """Half the width of the rating's interval."""
        return (self.rating_ci[1] - self.rating_ci[0]) / 2

    def chance_to_win_more_than(self, share: float) -> float:
        """It is above 97.5% exactly when the whole interval of the win rate is above that share."""
        lead = self.win_rate - share
        return NormalDist().cdf(lead * math.sqrt(self.fresh_games / (share * (1 - share))))


class Ratings(Protocol):
    """The results of all bots, however many. `Estimates` and `ManyEstimates` are such."""

    @property
    def bots(self) -> Sequence[Estimate]: ...

    def of_only(self, bots: list[int]) -> "Estimates": ...

    def measured_from(self, weights: Sequence[float]) -> "Ratings": ...

    def lead(self, a: int, b: int) -> Estimate: ...

    def chance_stronger(self, a: int, b: int) -> float: ...


@dataclass(frozen=True, eq=False)
class Estimates:
    """Every bot's results, by bot index, and the covariance of their ratings."""

    bots: list[Estimate]
    covariance: Floats

    def of_only(self, bots: list[int]) -> "Estimates":
        return Estimates([self.bots[bot] for bot in bots], self.covariance[np.ix_(bots, bots)])

    def measured_from(self, weights: Sequence[float]) -> "Estimates":
        """With 0 at this weighted mean of the ratings. No gap between two bots changes."""
        if not any(weights):
            return self
        shares = np.array(weights, float) / sum(weights)
        zero = float(shares @ [bot.rating for bot in self.bots])
        with_zero = self.covariance @ shares
        covariance = self.covariance - np.add.outer(with_zero, with_zero) + shares @ with_zero
        bots = []
        for bot, variance in zip(self.bots, covariance.diagonal().tolist(), strict=True):
            rating, margin = bot.rating - zero, Z_95 * math.sqrt(max(0.0, variance))
            bots.append(replace(bot, rating=rating, rating_ci=(rating - margin, rating + margin)))
        return Estimates(bots, covariance)

    def lead(self, a: int, b: int) -> Estimate:
        """The results of bot `a`, with its rating measured from that of bot `b`."""
        return self.of_only([a, b]).measured_from([0, 1]).bots[0]

    def chance_stronger(self, a: int, b: int) -> float:
        """The chance that bot `a` is really stronger than bot `b`."""
        lead = self.bots[a].rating - self.bots[b].rating
        if lead == 0:
            return 0.5
        variance = self.covariance[a, a] + self.covariance[b, b] - 2 * self.covariance[a, b]
        return NormalDist().cdf(lead / math.sqrt(variance))


def estimate(outcomes: Outcomes) -> Estimates:
    """Every bot's win rate and rating, with their intervals."""
    if outcomes.bots == 0:
        return Estimates([], np.zeros((0, 0)))
    outcomes = outcomes.in_order()
    strengths = ratings.fit_strengths(outcomes, PRIOR)
    chances = ratings.chances_to_win(outcomes, strengths)
    observed = _observed_covariance(outcomes, chances)
    floor = variance_floor(outcomes.bots, outcomes.lineups.shape[1])
    covariance = _rating_covariance(observed, ratings.rivalry(outcomes, chances), floor)

    totals = Totals.of(outcomes, strengths, observed.diagonal())
    return totals.estimates(range(outcomes.bots), covariance)


@dataclass(frozen=True)
class Totals:
    """By bot, all that its estimate needs apart from the covariance of the ratings."""

    games: list[int]
    wins: list[float]
    variances: list[float]
    """Of the wins."""
    ratings: Floats
    floor: float

    @classmethod
    def of(cls, outcomes: Outcomes, strengths: Floats, variances: Floats) -> "Totals":
        return cls(
            np.bincount(outcomes.lineups.ravel(), minlength=outcomes.bots).tolist(),
            outcomes.total_by_bot(outcomes.shares).round(_DECIMALS).tolist(),
            variances.tolist(),
            ratings.to_ratings(strengths),
            variance_floor(outcomes.bots, outcomes.lineups.shape[1]),
        )

    def estimates(self, bots: Sequence[int], covariance: Floats) -> Estimates:
        return Estimates(list(map(self._estimate, bots, covariance.diagonal())), covariance)

    def _estimate(self, bot: int, variance: float) -> Estimate:
        games, wins, rating = self.games[bot], self.wins[bot], float(self.ratings[bot])
        win_rate, win_rate_ci, worth = 0.0, (0.0, 1.0), 0.0
        if games:
            win_rate = wins / games
            worth = _fresh_games(games, wins, self.variances[bot], self.floor)
            win_rate_ci = _wilson_interval(win_rate, worth)
        margin = Z_95 * math.sqrt(max(0.0, variance))
        rating_ci = (rating - margin, rating + margin)
        return Estimate(games, wins, win_rate, win_rate_ci, rating, rating_ci, worth)


def _observed_covariance(outcomes: Outcomes, chances: Floats) -> Floats:
    """The covariance of total wins, from how far each board's wins are from the predicted ones.

    The games must be in order of board.
    """
    bots = outcomes.bots
    numbers, boards = np.unique(outcomes.boards, return_inverse=True)
    boards_at_once = max(1, _CELLS_AT_ONCE // bots)
    covariance = np.zeros((bots, bots))
    for first in range(0, len(numbers), boards_at_once):
        count = min(boards_at_once, len(numbers) - first)
        games = slice(*np.searchsorted(boards, [first, first + count]))
        cells = (boards[games, np.newaxis] - first) * bots + outcomes.lineups[games]
        surprises = outcomes.shares[games] - chances[games]
        by_board = np.bincount(cells.ravel(), surprises.ravel(), count * bots).reshape(count, bots)
        # In a long league, most versions have no game on these boards.
        present = np.flatnonzero(by_board.any(axis=0))
        covariance[np.ix_(present, present)] += by_board[:, present].T @ by_board[:, present]
    return covariance


def _rating_covariance(observed: Floats, rivalries: Floats, floor: float) -> Floats:
    """The covariance of the ratings, by the sandwich estimator.

    `filling` says how much the bots' total wins vary. `response` says how far the fitted ratings
    move when those totals change.
    """
    bots = len(observed)
    # The floor is added for each pair of bots, since one bot's extra win is another's loss.
    part = floor / np.maximum(rivalries.sum(axis=1), floor)
    added = ratings.independent_covariance(rivalries * np.maximum.outer(part, part))
    # The prior's variance is added too. It keeps an interval wide when the games say nothing about
    # it, such as the gap between two groups of bots that never met.
    filling = observed + added + ratings.precision(PRIOR) * np.eye(bots)
    response = np.linalg.inv(ratings.curvature(rivalries, PRIOR))
    response -= response.mean(axis=0)  # ratings are measured from their mean
    covariance: Floats = ELO_PER_STRENGTH**2 * (response @ filling @ response.T)
    return covariance


def _fresh_games(games: int, wins: float, observed_variance: float, floor: float) -> float:
    """How many independent games would measure a win rate as precisely as these did."""
    binomial_variance = max(wins * (1 - wins / games), floor)
    return games * binomial_variance / (observed_variance + floor)


def _wilson_interval(rate: float, games: float) -> tuple[float, float]:
    pull = Z_95**2 / games
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    # At a rate of 0 or 1, a rounding error could put the rate just outside its own interval.
    return max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin))
