"""A scale of grades: the points for each win rate."""

import re
from dataclasses import dataclass

import numpy as np

from arbiter.errors import InputError

_STEP = re.compile(r" *(\d*\.?\d+) *(%?) *= *(\d*\.?\d+) *", re.ASCII)


@dataclass(frozen=True)
class Scale:
    """It is straight between its steps, and flat outside."""

    rates: list[float]
    points: list[float]

    @classmethod
    def read(cls, text: str) -> "Scale":
        steps: dict[float, float] = {}
        for step in text.split(","):
            if not (found := _STEP.fullmatch(step)):
                raise _error(f"`{step}` is not a win rate and its points")
            rate = float(found[1]) / (100 if found[2] else 1)
            if rate > 1:
                raise _error(f"the win rate {found[1]}{found[2]} is above 1, or 100%")
            if rate in steps:
                raise _error(f"the win rate {found[1]}{found[2]} comes twice")
            steps[rate] = float(found[3])
        if len(steps) < 2:
            raise _error("one step would give everybody the same points")
        return cls(sorted(steps), [steps[rate] for rate in sorted(steps)])

    def points_for(self, win_rate: float) -> float:
        return float(np.interp(win_rate, self.rates, self.points))


def _error(problem: str) -> InputError:
    return InputError(f"--scale: {problem}; write it as in 0.15=0,0.30=10 or 15%=0,30%=10")
