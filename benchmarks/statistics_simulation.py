"""Do the intervals cover the truth, and does the sequential test keep to its error rates?

Plays seeded, simulated runs between bots of known strength, and prints the tables that
docs/statistics.md quotes. Exits with 1 if a figure misses its target.

    python benchmarks/statistics_simulation.py [--runs N] [--tests N]

A game goes to the side with the highest strength plus Gumbel luck, which is exactly the rating
model. Under duplicate the luck belongs to the seat, and a rotation meets the board's own luck
with the chance `replayed`; otherwise play has gone another way and the luck is new.
"""

import argparse
import math
import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arbiter.stats.constants import ELO_PER_STRENGTH
from arbiter.stats.estimates import estimate
from arbiter.stats.outcomes import Floats, Outcomes
from arbiter.stats.sprt import SequentialTest

SEED = 2024
SIDES = (2, 4, 7)
COVERAGE = (0.93, 0.98)
FEW_GAMES = 100  # below this the variance floor is meant to make intervals too wide
SPREAD = 100  # the standard deviation of true ratings, in Elo
ERROR_RATE = 0.05


@dataclass(frozen=True)
class Deals:
    """How boards are dealt. `replayed` is None for fresh deals, a game a board."""

    name: str
    replayed: float | None


FRESH = Deals("fresh", None)
DUPLICATE = Deals("duplicate", 0.75)  # equal bots need 2.3 times fewer games than with fresh deals
ALIKE = Deals("duplicate, alike", 0.935)  # 8 times fewer: bots that mostly play the same way
TWINS = Deals(
    "duplicate, twins", 1.0
)  # equal bots tie on every board, and a better one rarely wins


def play(
    rng: np.random.Generator, truth: Floats, tables: NDArray[np.int64], deals: Deals
) -> Outcomes:
    """Play one board at each table (a row of bots), where `truth` holds the bots' ratings."""
    boards, sides = tables.shape
    rotations = 1 if deals.replayed is None else sides
    lineups = np.stack([np.roll(tables, turn, axis=1) for turn in range(rotations)], axis=1)
    replayed = rng.random((boards, rotations, 1)) < (deals.replayed or 0)
    luck = np.where(replayed, rng.gumbel(size=(boards, 1, sides)), rng.gumbel(size=lineups.shape))
    winners = (truth[lineups] / ELO_PER_STRENGTH + luck).argmax(axis=2).ravel()
    numbers = np.arange(boards).repeat(rotations)
    return Outcomes(len(truth), lineups.reshape(-1, sides), np.eye(sides)[winners], numbers)


def draw_tables(rng: np.random.Generator, bots: int, sides: int, boards: int) -> NDArray[np.int64]:
    """Tables at which every bot sits about equally often."""
    if bots < sides:
        return np.sort(np.arange(boards * sides).reshape(boards, sides) % bots, axis=1)
    a_round = math.ceil(bots / sides)
    rounds = rng.random((math.ceil(boards / a_round), bots)).argsort(axis=1)
    return rounds[:, np.arange(a_round * sides) % bots].reshape(-1, sides)[:boards]


def coverage(bots: int, sides: int, games: int, deals: Deals, runs: int) -> tuple[float, float]:
    """How often win-rate and rating intervals hold the truth, in runs of `games` a bot."""
    rng = np.random.default_rng([SEED, bots, sides, games])
    rotations = 1 if deals.replayed is None else sides
    boards = math.ceil(games * max(bots / sides, 1) / rotations)
    win_rates = ratings = 0
    for _ in range(runs):
        truth = rng.normal(0, SPREAD / 4 if deals is ALIKE else SPREAD, bots)
        truth -= truth.mean()
        outcomes = play(rng, truth, draw_tables(rng, bots, sides, boards), deals)
        weights = 10 ** (truth[outcomes.lineups] / 400)
        true_wins = outcomes.total_by_bot(weights / weights.sum(axis=1, keepdims=True))
        for bot, found in enumerate(estimate(outcomes).bots):
            low, high = found.win_rate_ci
            win_rates += bool(low <= true_wins[bot] / found.games <= high)
            low, high = found.rating_ci
            ratings += bool(low <= truth[bot] <= high)
    return win_rates / (runs * bots), ratings / (runs * bots)


def errors(
    sides: int, elo1: float, stronger: bool, deals: Deals, tests: int
) -> tuple[float, float]:
    """The rate of wrong verdicts, and the mean games, with the truth at `elo1` or else at 0."""
    rng = np.random.default_rng([SEED, sides, stronger])
    truth = np.array([elo1 if stronger else 0.0, 0.0])
    rotations = 1 if deals.replayed is None else sides
    tables = np.tile([0] + [1] * (sides - 1), (20_000, 1))
    wrong = games = 0
    scores: list[float] = []
    for _ in range(tests):
        test = SequentialTest(sides, 0, elo1, ERROR_RATE, ERROR_RATE)
        while test.verdict == "undecided":
            if not scores:
                outcomes = play(rng, truth, tables, deals)
                shares = outcomes.shares[outcomes.lineups == 0]
                scores = shares.reshape(-1, rotations).mean(axis=1).tolist()
            test.add(scores.pop())
        wrong += (test.verdict == "stronger") != stronger
        games += test.boards * rotations
    return wrong / tests, games / tests


def on_target(rate: float, games: int) -> bool:
    """Whether intervals that cover the truth this often are neither too narrow nor too wide."""
    return rate >= COVERAGE[0] and (rate <= COVERAGE[1] or games < FEW_GAMES)


def most_errors(tests: int) -> float:
    """The error rate allowed, with room for the simulation's own noise (two standard errors)."""
    return ERROR_RATE + 2 * math.sqrt(ERROR_RATE * (1 - ERROR_RATE) / tests)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_coverage(runs: int) -> int:
    """Print the table of coverage, and return the number of figures that miss."""
    sizes = (30, 100, 1000)
    print_row("sides", "bots", "deals", *(f"{games:,} games" for games in sizes))
    print_row(*["---"] * (3 + len(sizes)))
    misses = 0
    for sides in SIDES:
        fields = [(bots, deals) for bots in (sides, 20) for deals in (FRESH, DUPLICATE)]
        fields += [(2, DUPLICATE)] * (sides > 2) + [(sides, ALIKE)]
        for bots, deals in fields:
            enough = math.ceil(runs * 2 / bots)  # as many intervals in every row
            found = [coverage(bots, sides, games, deals, enough) for games in sizes]
            print_row(sides, bots, deals.name, *(f"{a:.1%} / {b:.1%}" for a, b in found))
            for games, rates in zip(sizes, found, strict=True):
                misses += sum(not on_target(rate, games) for rate in rates)
    return misses


def print_errors(tests: int) -> int:
    """Print the table of wrong verdicts, and return the number of figures that miss."""
    print_row("sides", "elo1", "deals", "false `stronger`", "false `not_stronger`", "mean games")
    print_row(*["---"] * 6)
    misses = 0
    for sides in SIDES:
        for elo1 in (20, 100):
            for deals in (FRESH, DUPLICATE, TWINS):
                rates, games = zip(
                    *(errors(sides, elo1, stronger, deals, tests) for stronger in (False, True)),
                    strict=True,
                )
                shown = (f"{rate:.1%}" for rate in rates)
                print_row(sides, elo1, deals.name, *shown, f"{sum(games) / 2:,.0f}")
                misses += sum(rate > most_errors(tests) for rate in rates)
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description="Check the statistics on simulated runs.")
    parser.add_argument("--runs", type=int, default=3000, help="two-bot runs for each figure")
    parser.add_argument("--tests", type=int, default=5000, help="sequential tests for each figure")
    arguments = parser.parse_args()
    print("Coverage of 95% intervals: win rate / rating\n")
    misses = print_coverage(arguments.runs)
    print("\nWrong verdicts of the sequential test, with elo0 = 0 and alpha = beta = 5%\n")
    misses += print_errors(arguments.tests)
    print(f"\n{misses} figures miss their target")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
