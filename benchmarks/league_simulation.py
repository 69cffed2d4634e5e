"""How soon does a league place a newcomer, is its interval honest, and when is all settled?

Drives the real format with simulated games between bots of known strength, as
statistics_simulation.py plays them. Prints the tables that docs/statistics.md quotes, and exits
with 1 if a figure misses its target.

    python -m benchmarks.league_simulation [--runs N] [--seasons N]
"""

import argparse
import math
import sys
from collections import Counter
from copy import copy
from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np

from arbiter.formats.round_robin import RoundRobin
from arbiter.league.playing.contenders import Knowledge
from arbiter.league.playing.planning import first_games, general_round, placing_round
from arbiter.runs.league.placing import is_settled
from arbiter.schedule.tables import Field, Table
from arbiter.stats.estimates import Estimate, Estimates
from arbiter.stats.outcomes import Floats
from benchmarks.adaptive_simulation import SIDES, Games, strengths
from benchmarks.statistics_simulation import SEED, SPREAD

BOTS, ESTABLISHED_GAMES = 60, 500
NEWCOMERS_A_LEAGUE = 10  # one at a time, each in a copy of the league
PLACED_ELO = 50
MOST_SHARE, LEAST_COVERAGE = 0.1, 0.92


class Season:
    """Plays rounds as `league play` does, but plans each from all the results before it."""

    def __init__(self, top: int | None, truth: Floats, run: int) -> None:
        self._top, self._seed = top, f"run {run}"
        self.played = Games(truth, np.random.default_rng([SEED, 3, run]))
        self.estimates = self.played.final()
        self.earlier: dict[int, int] = {}
        """For a new version, the one that it replaces."""
        self._founders, self._boards_left = len(truth), 0

    @property
    def games(self) -> int:
        return sum(table.games for table in self.played.tables)

    def play_round(self, games: int) -> None:
        """`games` is that of `league play`, which is called again whenever it has spent them."""
        tables, bots = self.played.tables, self.active
        field = Field(len(self.played.truth), SIDES, games, True, self._seed)
        boards = self._boards_left = self._boards_left or math.ceil(games * len(bots) / SIDES**2)
        scheduled = Counter({bot: each.games for bot, each in enumerate(self.estimates.bots)})
        contenders = Knowledge(self.estimates, self._top).contenders(bots, scheduled, self.earlier)
        if tables and not all(scheduled[bot] for bot in bots):
            plan = first_games(field, contenders, boards)
        else:
            plan = placing_round(field, contenders, boards, self._founders) or general_round(
                field, contenders, boards
            )
        self.played.play(plan.tables(field, tables))
        self._boards_left = max(0, boards - plan.all_boards)
        self.estimates = self.played.final()

    @property
    def active(self) -> list[int]:
        return [bot for bot in range(len(self.played.truth)) if bot not in self.earlier.values()]

    def play_games(self, games: int) -> None:
        self.play_round(games)
        while self._boards_left:
            self.play_round(games)

    def joined_by(self, strength: float, rng: np.random.Generator) -> "Season":
        """A copy in which one more bot has entered."""
        season = copy(self)
        season.played = self.played.joined_by(strength, rng)
        season.estimates = season.played.final()
        return season


def newcomer(estimates: Estimates) -> Estimate:
    """The last bot, as the standings show it: measured from the mean of those that have games."""
    return estimates.measured_from([bool(bot.games) for bot in estimates.bots]).bots[-1]


def is_placed(estimates: Estimates) -> bool:
    return newcomer(estimates).margin <= PLACED_ELO


def is_covered(estimates: Estimates, truth: Floats) -> bool:
    low, high = newcomer(estimates).rating_ci
    return bool(low <= truth[-1] - truth.mean() <= high)


@cache
def round_robin_step(bots: int, step: int) -> list[Table]:
    """One more board for each bot. Their numbers are those of no other step."""
    tables = RoundRobin().outline(Field(bots, SIDES, SIDES, True, f"step {step}"))
    return [msgspec.structs.replace(t, first_board=t.first_board + step * bots) for t in tables]


def place_by_round_robin(truth: Floats, rng: np.random.Generator) -> tuple[int, bool]:
    played, step = Games(truth, rng), 0
    while not is_placed(found := played.final()):
        played.play(round_robin_step(len(truth), step))
        step += 1
    return sum(table.games for table in played.tables), is_covered(found, truth)


def place_by_league(season: Season, games: int) -> tuple[int, bool]:
    before = season.games
    while not is_placed(season.estimates):
        season.play_round(games)
    return season.games - before, is_covered(season.estimates, season.played.truth)


@dataclass
class Placing:
    """The games of all bots until the newcomer is placed, and how often its interval is right."""

    mean: float
    ninth_decile: float
    coverage: float


def place(lengths: list[int], runs: int) -> list[Placing]:
    """By a round robin, and then by a league with each of these values of `--games`."""
    rows = []
    for run in range(runs):
        if run % NEWCOMERS_A_LEAGUE == 0:
            league = Season(None, strengths(BOTS, run), run)
            league.play_games(ESTABLISHED_GAMES)
        rng = np.random.default_rng([SEED, 4, run])
        strength = rng.normal(0, SPREAD)
        row = [place_by_round_robin(np.append(league.played.truth, strength), rng)]
        rows.append(row + [place_by_league(league.joined_by(strength, rng), n) for n in lengths])
    return [
        Placing(games.mean(), np.quantile(games, 0.9), covered.mean())
        for games, covered in np.array(rows).transpose(1, 2, 0)
    ]


def resubmit(run: int, bots: int = 16, new: int = 6) -> tuple[int, float]:
    """The games until a young league's new versions are placed, and the share that is covered."""
    season, rng = Season(None, strengths(bots, run), run), np.random.default_rng([SEED, 5, run])
    season.play_games(60)
    for old in range(new):
        season = season.joined_by(season.played.truth[old] + rng.normal(0, SPREAD / 3), rng)
        season.earlier = season.earlier | {bots + old: old}
    before, is_active = season.games, np.isin(range(bots + new), season.active)
    while True:
        season.play_round(20)
        shown = season.estimates.measured_from(list(is_active)).bots[bots:]
        if max(each.margin for each in shown) <= PLACED_ELO:
            truth = season.played.truth[bots:] - season.played.truth[is_active].mean()
            pairs = zip(shown, truth, strict=True)
            return season.games - before, np.mean(
                [e.rating_ci[0] <= t <= e.rating_ci[1] for e, t in pairs]
            )


def settle(top: int | None, run: int, bots: int = BOTS) -> int:
    """The games that a new league plays before `league play --forever` rests."""
    season = Season(top, strengths(bots, run), run)
    while not is_settled(season.estimates, range(bots), top):
        season.play_round(100)
    return season.games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=300, help="newcomers to place")
    parser.add_argument("--seasons", type=int, default=10, help="leagues to settle")
    options, lengths, misses = parser.parse_args(), [100, 1], []
    if options.runs:
        round_robin, *leagues = found = place(lengths, options.runs)
        print("| schedule | mean games | 9 in 10 need at most | share | coverage |")
        names = ["a new round robin", *(f"`league play --games {n}`" for n in lengths)]
        for name, each in zip(names, found, strict=True):
            games = f"{each.mean:,.0f} | {each.ninth_decile:,.0f}"
            print(
                f"| {name} | {games} | {each.mean / round_robin.mean:.3f} | {each.coverage:.1%} |"
            )
        misses += ["saving"] * any(each.mean > MOST_SHARE * round_robin.mean for each in leagues)
        misses += ["coverage"] * any(each.coverage < LEAST_COVERAGE for each in leagues)
        games, coverage = np.mean(list(map(resubmit, range(3 * options.runs))), axis=0)
        print(f"| 6 of 16 resubmit | {games:,.0f} | | | {coverage:.1%} |")
        misses += ["coverage"] * bool(coverage < LEAST_COVERAGE)
    if options.seasons:
        print("\n| `top` | median games until settled | least | most |", flush=True)
        for top in (None, 8, 1):
            low, middle, high = np.quantile(
                [settle(top, run) for run in range(options.seasons)], [0, 0.5, 1]
            )
            print(f"| {top or 'none'} | {middle:,.0f} | {low:,.0f} | {high:,.0f} |", flush=True)
    if misses:
        sys.exit(f"missed: {', '.join(misses)}")


if __name__ == "__main__":
    main()
