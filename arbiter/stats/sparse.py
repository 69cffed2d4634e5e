"""The fit of `estimates.py`, for a league with too many versions for dense matrices.

The method and the results are the same. But a version meets only those that play at the same time,
so the matrices are sparse.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg

from arbiter.stats import ratings
from arbiter.stats.constants import ELO_PER_STRENGTH, PRIOR, variance_floor
from arbiter.stats.outcomes import Floats, Outcomes

_Matrix = Any  # a csr_array; SciPy has no types
_BLOCK = 200


class SparseFit:
    """The strengths of all bots, and the covariance of any of their ratings."""

    def __init__(self, outcomes: Outcomes) -> None:
        pairs, eye = _Pairs(outcomes), sparse.eye_array(outcomes.bots) * ratings.precision(PRIOR)

        def newton_step(chances: Floats, slope: Floats) -> Floats:
            curvature = _laplacian(pairs.rivalry(chances)) + eye
            scale = sparse.diags_array(1 / curvature.diagonal())
            step: Floats = cg(curvature, slope, rtol=1e-6, M=scale)[0]
            return step

        strengths = ratings.fit_strengths(outcomes, PRIOR, newton_step)
        chances = ratings.chances_to_win(outcomes, strengths)
        rivalries, observed = pairs.rivalry(chances), _observed_covariance(outcomes, chances)
        self.by_bot = strengths, observed.diagonal()
        """Its strength, and the variance of its wins."""
        floor = variance_floor(outcomes.bots, outcomes.lineups.shape[1])
        part = floor / np.maximum(rivalries.sum(axis=1), floor)
        added = rivalries.tocoo()
        added.data = added.data * np.maximum(part[added.row], part[added.col])
        self._sandwich = _Sandwich(
            _laplacian(rivalries) + eye, observed + _laplacian(added.tocsr()) + eye, pairs.by_age
        )

    def covariance(self, bots: list[int], zero: Floats) -> Floats:
        """Of these ratings, measured from the mean that has the weights `zero`."""
        return ELO_PER_STRENGTH**2 * self._sandwich.covariance(bots, zero)


class _Pairs:
    """Which bots have met. Finding that is the slow part, and is done once."""

    def __init__(self, outcomes: Outcomes) -> None:
        bots, lineups = outcomes.bots, np.sort(outcomes.lineups, axis=1)
        # The games of a table follow each other and have the same chances, so one stands for all.
        self._firsts = np.flatnonzero(np.diff(lineups, axis=0, prepend=-1).any(axis=1))
        self._games = np.diff(self._firsts, append=len(lineups))[:, np.newaxis]
        lineups, last_board = outcomes.lineups[self._firsts], np.zeros(bots, np.int64)
        np.maximum.at(last_board, lineups, outcomes.boards[self._firsts, np.newaxis])
        self.by_age = np.argsort(last_board, kind="stable")
        """The bots, in the order in which they left."""
        self._one, self._other = map(
            list, zip(*combinations(range(lineups.shape[1]), 2), strict=True)
        )
        a, b = lineups[:, self._one], lineups[:, self._other]
        keys = np.minimum(a, b) * bots + np.maximum(a, b)
        cells, self._cell_of = np.unique(keys.ravel(), return_inverse=True)
        rows, self._columns = np.divmod(cells, bots)
        self._starts = np.searchsorted(rows, np.arange(bots + 1))
        self._are_two, self._shape = (rows != self._columns).astype(float), (bots, bots)

    def rivalry(self, chances: Floats) -> _Matrix:
        chances = chances[self._firsts]
        products = (self._games * chances[:, self._one] * chances[:, self._other]).ravel()
        totals = np.bincount(self._cell_of, products, len(self._columns)) * self._are_two
        upper = sparse.csr_array((totals, self._columns, self._starts), self._shape)
        return upper + upper.T


def _laplacian(rivalries: _Matrix) -> _Matrix:
    return sparse.diags_array(rivalries.sum(axis=1)).tocsr() - rivalries


def _observed_covariance(outcomes: Outcomes, chances: Floats) -> _Matrix:
    boards = np.repeat(outcomes.boards, outcomes.lineups.shape[1])
    surprises = (outcomes.shares - chances).ravel(), (boards, outcomes.lineups.ravel())
    by_board = sparse.csr_array(surprises, (boards.max(initial=0) + 1, outcomes.bots))
    return by_board.T @ by_board


class _Step(NamedTuple):
    """The elimination of one block of bots."""

    bots: NDArray[np.intp]
    """Those of the block, and then the later ones that are linked to it."""
    inverse: Floats
    weights: Floats
    filling: _Matrix
    """The block's rows for those bots. Entries within the block are halved, as they come twice."""


class _Sandwich:
    """The sandwich estimator, by Gaussian elimination of the bots in order, a block at a time.

    Only those that are still playing take part in a step, and they make a small dense matrix. For
    500 bots of 10,000, that is ten times as fast as SciPy's sparse LU.
    """

    def __init__(self, curvature: _Matrix, filling: _Matrix, order: NDArray[np.intp]) -> None:
        self._order, self._steps = order, list[_Step]()
        curvature, filling = (each.tocsr()[order][:, order] for each in (curvature, filling))
        front, rest = np.zeros(0, np.intp), np.zeros((0, 0))
        for start in range(0, len(order), _BLOCK):
            size = min(_BLOCK, len(order) - start)
            rows, own = curvature[start : start + size], filling[start : start + size]
            is_met = np.zeros(len(order), bool)
            is_met[front] = is_met[rows.indices] = is_met[own.indices] = True
            bots = start + np.flatnonzero(is_met[start:])
            dense, at = np.zeros((len(bots), len(bots))), np.searchsorted(bots, front)
            dense[np.ix_(at, at)] = rest
            top = dense[:size] + rows[:, bots].toarray()
            inverse = np.linalg.inv(top[:, :size])
            weights = inverse @ top[:, size:]
            front, rest = bots[size:], dense[size:, size:] - top[:, size:].T @ weights
            own = own[:, bots]
            own.data[own.indices < size] /= 2
            self._steps.append(_Step(bots, inverse, weights, own))

    def covariance(self, bots: list[int], zero: Floats) -> Floats:
        solved = self._forward(np.argsort(self._order)[bots], zero[self._order])
        half = np.zeros((len(bots), len(bots)))
        known, response = np.zeros(0, np.intp), np.zeros((0, len(bots)))
        for step, (columns, values) in zip(self._steps[::-1], solved[::-1], strict=True):
            later = response[np.searchsorted(known, step.bots[len(values) :])]
            own = np.zeros((len(values), len(bots) + 1))
            own[:, columns] = values
            own = own[:, :-1] - own[:, -1:] - step.weights @ later
            known, response = step.bots, np.concatenate([own, later])
            half += own.T @ (step.filling @ response)
        covariance: Floats = half + half.T
        return covariance

    def _forward(
        self, bots: NDArray[np.intp], zero: Floats
    ) -> list[tuple[NDArray[np.intp], Floats]]:
        """By block, the columns that are not 0 there, and their values. The last is for `zero`.

        Most questions are about recent versions, so the early blocks have few.
        """
        solved, front = [], np.zeros(0, np.intp)
        columns, rest = np.array([len(bots)]), np.zeros((0, 1))
        for step in self._steps:
            size, start = len(step.inverse), step.bots[0]
            new = np.flatnonzero((start <= bots) & (bots < start + size))
            values = np.zeros((len(step.bots), len(columns) + len(new)))
            values[np.searchsorted(step.bots, front), : len(columns)] = rest
            values[:size, 0] += zero[start : start + size]
            values[bots[new] - start, len(columns) + np.arange(len(new))] = 1
            columns, front = np.concatenate([columns, new]), step.bots[size:]
            rest = values[size:] - step.weights.T @ values[:size]
            solved.append((columns, step.inverse @ values[:size]))
        return solved
