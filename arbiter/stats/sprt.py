"""The generalized sequential probability ratio test, on the scores of whole boards.

A verdict is final: boards offered after it change nothing. Standard library only.
"""

import math
from typing import Literal

Verdict = Literal["stronger", "not_stronger", "undecided"]

_FLOOR_GAMES = 4  # the variance of this many single games is added to the boards' own


class SequentialTest:
    """Decides whether the challenger is `elo1` stronger than its opponents, or only `elo0`.

    `alpha` bounds the chance of "stronger" at `elo0`, and `beta` that of "not_stronger" at `elo1`.
    `path` holds the log-likelihood ratio after each board taken.
    """

    def __init__(self, sides: int, elo0: float, elo1: float, alpha: float, beta: float) -> None:
        if not elo0 < elo1:
            raise ValueError(f"elo0 ({elo0}) must be less than elo1 ({elo1})")
        if not (alpha > 0 and beta > 0 and alpha + beta < 1):
            raise ValueError(f"alpha ({alpha}) and beta ({beta}) must be above 0 and sum below 1")
        self.lower = math.log(beta / (1 - alpha))
        self.upper = math.log((1 - beta) / alpha)
        self.verdict: Verdict = "undecided"
        self.llr = 0.0
        self.boards = 0
        self.path: list[float] = []
        score0, score1 = chance_to_win(elo0, sides), chance_to_win(elo1, sides)
        self._gap = score1 - score0
        self._midpoint = (score0 + score1) / 2
        self._mean = 0.0
        self._squares = _FLOOR_GAMES * (sides - 1) / sides**2

    def add(self, score: float) -> None:
        """Take the next whole board: the challenger's mean share of the win in its games."""
        if self.verdict != "undecided":
            return
        self.boards += 1
        surprise = score - self._mean
        self._mean += surprise / self.boards
        self._squares += surprise * (score - self._mean)
        variance = self._squares / self.boards
        self.llr = self.boards * self._gap * (self._mean - self._midpoint) / variance
        self.path.append(self.llr)
        if self.llr >= self.upper:
            self.verdict = "stronger"
        elif self.llr <= self.lower:
            self.verdict = "not_stronger"


def chance_to_win(elo: float, sides: int) -> float:
    """The chance of a side that is `elo` stronger than each of the others."""
    each_other = 10 ** min(-elo / 400, 300)  # a larger power would overflow
    return 1 / (1 + (sides - 1) * each_other)
