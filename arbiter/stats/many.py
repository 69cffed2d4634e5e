"""The estimates of a league with too many versions for a full covariance.

The covariance is worked out only for the bots that are asked for. That and the fit take seconds, so
they can be kept for the next reader of the same games.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from arbiter.stats.estimates import Estimate, Estimates, Totals
from arbiter.stats.outcomes import Outcomes

if TYPE_CHECKING:
    from arbiter.stats.sparse import SparseFit

Cache = Callable[[str, str, Callable[[], bytes]], bytes]
"""It gets a name, a stamp of all that decides the value, and a way to work the value out."""

_AT_ONCE = 1000
_NOBODY = dict[int, int](), Estimates([], np.zeros((0, 0)))


def no_cache(name: str, stamp: str, work_out: Callable[[], bytes]) -> bytes:
    return work_out()


class ManyEstimates:
    """It keeps the largest set of bots that it was asked for, so ask for a whole table first."""

    def __init__(self, outcomes: Outcomes, kept_in: Cache = no_cache) -> None:
        @cache
        def fit() -> "SparseFit":
            from arbiter.stats.sparse import SparseFit  # SciPy is slow to import

            return SparseFit(outcomes)

        self._fit, self._cache = fit, kept_in
        self._stamp = _stamp(outcomes.bots, outcomes.lineups, outcomes.shares, outcomes.boards)
        fitted = kept_in("fit", self._stamp, lambda: np.array(fit().by_bot).tobytes())
        self._totals = Totals.of(outcomes, *np.frombuffer(fitted).reshape(2, -1))
        self._zero = np.full(outcomes.bots, 1 / outcomes.bots)
        self._kept = _NOBODY

    @property
    def bots(self) -> Sequence[Estimate]:
        return _OnRequest(self, len(self._zero))

    def of_only(self, bots: list[int]) -> Estimates:
        places, kept = self._kept
        if all(bot in places for bot in bots):
            return kept.of_only([places[bot] for bot in bots])
        covariance = (no_cache if places else self._cache)(
            "covariance of the first table",
            self._stamp + _stamp(bots, self._zero),
            lambda: self._fit().covariance(bots, self._zero).tobytes(),
        )
        found = self._totals.estimates(bots, np.frombuffer(covariance).reshape(len(bots), -1))
        if len(bots) >= len(places):
            self._kept = {bot: at for at, bot in enumerate(bots)}, found
        return found

    def measured_from(self, weights: Sequence[float]) -> "ManyEstimates":
        if not any(weights):
            return self
        moved, zero = copy(self), np.array(weights, float) / sum(weights)
        before = self._totals.ratings
        moved._zero, moved._totals = zero, replace(self._totals, ratings=before - zero @ before)
        moved._kept = _NOBODY
        return moved

    def lead(self, a: int, b: int) -> Estimate:
        return self.of_only([a, b]).lead(0, 1)

    def chance_stronger(self, a: int, b: int) -> float:
        return self.of_only([a, b]).chance_stronger(0, 1)


def _stamp(*values: ArrayLike) -> str:
    return " ".join(hashlib.sha256(np.ascontiguousarray(each).data).hexdigest() for each in values)


class _OnRequest(Sequence[Estimate]):
    def __init__(self, estimates: ManyEstimates, size: int) -> None:
        self._estimates, self._all = estimates, range(size)

    def __len__(self) -> int:
        return len(self._all)

    def __iter__(self) -> Iterator[Estimate]:
        for start in self._all[::_AT_ONCE]:
            yield from self[start : start + _AT_ONCE]

    @overload
    def __getitem__(self, at: int) -> Estimate: ...

    @overload
    def __getitem__(self, at: slice) -> list[Estimate]: ...

    def __getitem__(self, at: int | slice) -> Estimate | list[Estimate]:
        if isinstance(at, slice):
            return self._estimates.of_only(list(self._all[at])).bots
        return self._estimates.of_only([self._all[at]]).bots[0]
