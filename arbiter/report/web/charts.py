"""The geometry of the charts. Positions are percentages, so that a chart fits any width."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arbiter.results.figures import Row
from arbiter.stats.sprt import SequentialTest

_MOST_POINTS = 800
_SHADES = 4


class Axis(NamedTuple):
    """The range of values along one edge of a chart."""

    least: float
    most: float

    def at(self, value: float) -> float:
        return round(100 * (value - self.least) / (self.most - self.least), 2)

    def percent(self, value: float) -> str:
        return f"{self.at(value)}%"

    def ticks(self, most: int) -> range:
        """Round whole numbers, a step of 1, 2 or 5 times a power of ten apart."""
        rough = max(1.0, abs(self.most - self.least) / most)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        low, high = sorted(self)
        return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


class Curve(NamedTuple):
    """A line through some points, with its two axes."""

    across: Axis
    down: Axis
    points: str


def rating_axis(rows: Sequence[Row]) -> Axis:
    return _around(
        [-1, 1, *(end for r in rows if r.estimate.games for end in r.estimate.rating_ci)]
    )


def win_rates(row: Row) -> tuple[float, float, float]:
    """In percent, between the ends of its interval."""
    least, most = row.estimate.win_rate_ci
    return 100 * least, 100 * row.estimate.win_rate, 100 * most


def win_rate_axis(rows: Sequence[Row], par: float) -> Axis:
    return _around(
        [par - 1, par + 1, *(each for r in rows if r.estimate.games for each in win_rates(r))]
    )


def _around(ends: Sequence[float]) -> Axis:
    margin = (max(ends) - min(ends)) * 0.08
    return Axis(min(ends) - margin, max(ends) + margin)


def version_path(versions: Sequence[Row]) -> Curve:
    least, most = rating_axis(versions)
    across, down = Axis(versions[0].version - 0.5, versions[-1].version + 0.5), Axis(most, least)
    points = (f"{across.at(row.version)},{down.at(row.estimate.rating)}" for row in versions)
    return Curve(across, down, " ".join(points))


def parameter_path(positions: Sequence[float]) -> Curve:
    across, down = Axis(0, max(1, len(positions) - 1)), Axis(1.05, -0.05)
    points = (f"{across.at(round)},{down.at(at)}" for round, at in enumerate(positions))
    return Curve(across, down, " ".join(points))


def sprt_path(test: SequentialTest) -> Curve:
    ratios = [0.0, *test.path]
    low, high = min(test.lower, *ratios), max(test.upper, *ratios)
    margin = (high - low) * 0.14
    across, down = Axis(0, max(1, test.boards) * 1.03), Axis(high + margin, low - margin)
    boards = [*range(0, test.boards, 1 + test.boards // _MOST_POINTS), test.boards]
    return Curve(across, down, " ".join(f"{across.at(b)},{down.at(ratios[b])}" for b in boards))


def shade(score: float) -> str:
    """The class of a head-to-head share. Most lie near a half, so the steps are finer there."""
    depth = min(_SHADES, int(math.sqrt(abs(score - 0.5) * 2) * (_SHADES + 1)))
    return f"{'ahead' if score > 0.5 else 'behind'}-{depth}" if depth else "level"
