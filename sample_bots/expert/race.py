"""Choosing among moves with a fixed number of simulations.

All moves are tried on the same guesses, so luck cancels in their differences. A move that has
fallen clearly behind drops out, and leaves its simulations to the close ones.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from time import monotonic
from typing import NamedTuple

FIRST_CUT = 16
CUT_EVERY = 8
CLEARLY = 2.0
"""How many standard errors behind a move must be to drop out."""

Trial = Callable[[Sequence[str]], list[float]]
"""Makes one guess, and returns the chance of winning after each of the moves."""


class Verdict(NamedTuple):
    """The best move, its chance to win, and the number of simulations that were used."""

    move: str
    chance: float
    simulations: int
    is_cut_short: bool


def race(moves: Sequence[str], trial: Trial, simulations: int, deadline: float) -> Verdict:
    """The best move. In a tie, or if there is no time for a trial, the earliest in `moves` wins."""
    results: dict[str, list[float]] = {move: [] for move in moves}
    guesses, spent, is_late = 0, 0, False
    while len(results) > 1 and spent + len(results) <= simulations:
        if is_late := monotonic() >= deadline:
            break
        for chances, chance in zip(results.values(), trial(list(results)), strict=True):
            chances.append(chance)
        guesses += 1
        spent += len(results)
        if guesses >= FIRST_CUT and guesses % CUT_EVERY == 0:
            best = max(results.values(), key=sum)
            results = {
                move: chances
                for move, chances in results.items()
                if chances is best or _may_catch_up(chances, best)
            }
    move = max(results, key=lambda move: sum(results[move]))
    return Verdict(move, sum(results[move]) / max(guesses, 1), spent, is_late)


def _may_catch_up(chances: list[float], best: list[float]) -> bool:
    gaps = list(map(float.__sub__, best, chances))
    mean = sum(gaps) / len(gaps)
    variance = sum([(gap - mean) ** 2 for gap in gaps]) / (len(gaps) - 1)
    return mean < CLEARLY * sqrt(variance / len(gaps))
