"""How long `standings` and the start of `league play` take at the end of a long season.

    python -m benchmarks.league_speed [--large] [--keep FOLDER] [--repeats 5]

The season is played with the real commands: 60 entries, 300 versions and 200,000 games; or with
--large, 500 entries, 10,000 versions and 400,000 games. A game has only one hand, since neither
command reads a finished game. Exits with 1 if a median misses its target.
"""

import argparse
import json
import math
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

from arbiter.runs.folder import RunFolder
from arbiter.schedule.tables import rounds_of
from benchmarks.speed import ARBITER, HERE

SIDES = 4
WEEKS = 25  # calls of `league play`; new versions arrive before each but the first


class Size(NamedTuple):
    bots: int
    versions: int
    games: int
    standings_seconds: float
    start_seconds: float


USUAL, LARGE = Size(60, 300, 200_000, 3, 5), Size(500, 10_004, 400_000, 5, 30)


class Times(NamedTuple):
    wall: float
    processor: float
    """Of the command, its workers and their bots."""
    megabytes: float = 0


def launch(*arguments: object) -> subprocess.Popen[bytes]:
    silent = subprocess.DEVNULL
    return subprocess.Popen([ARBITER, *map(str, arguments)], stdout=silent, stderr=silent)


def processor_time() -> float:
    return sum(os.times()[2:4])


def times_of(*arguments: object) -> Times:
    started, before = time.perf_counter(), processor_time()
    _, status, usage = os.wait4(launch(*arguments).pid, 0)
    if status:
        sys.exit(f"failed: arbiter {' '.join(map(str, arguments))}")
    return Times(time.perf_counter() - started, processor_time() - before, usage.ru_maxrss / 1000)


class Season:
    def __init__(self, folder: Path, size: Size) -> None:
        self.size = size
        self.folder, self.league, self.inbox = folder, folder / "league", folder / "inbox"
        self._program, self._done = folder / "erratic_bot", folder / "done"

    def hand_in(self, bot: int, version: int) -> None:
        entry = self.inbox / f"bot{bot:02}"
        entry.mkdir(parents=True, exist_ok=True)
        shutil.copy(self._program, entry)
        percent = random.Random(version).randrange(100)
        (entry / "bot.yaml").write_text(f"command: ./erratic_bot {percent}  # {version}\n")

    def play(self) -> None:
        """Unless the folder has the whole season already."""
        if self._done.exists():
            return
        if self.folder.exists() and any(self.folder.iterdir()):
            sys.exit(f"{self.folder} is not empty, and has no finished season")
        self.folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cc", "-O2", "-o", self._program, HERE / "erratic_bot.c"], check=True)
        bots, all_versions, games, *_ = self.size
        for bot in range(bots):
            self.hand_in(bot, bot)
        settings = {
            "seed": "bench",
            "games": math.ceil(games * SIDES / bots / WEEKS),
            "max_alive": max(64, bots),
            "rules": {"max_hands": 1},
            "sandbox": False,
            "compress": True,
            "bots": [{"each": "inbox/*"}],
        }
        (match := self.folder / "league.yaml").write_text(json.dumps(settings))
        times_of("league", "new", self.league, match)
        dice, versions = random.Random(0), iter(range(bots, all_versions))
        for week in range(WEEKS):
            for bot in (
                dice.sample(range(bots), (all_versions - bots) // (WEEKS - 1)) if week else ()
            ):
                self.hand_in(bot, next(versions))
            wall, processor, _ = times_of("league", "play", self.league, "--jobs", 1)
            took = f"{wall:.0f} s, {processor:.0f} s of processor time"
            print(f"week {week + 1} of {WEEKS}: {took}", file=sys.stderr, flush=True)
        self._done.touch()

    def describe(self) -> str:
        command = [ARBITER, "standings", self.league, "--format", "json"]
        found = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        rows = found["standings"]
        if any(row["faults"] for row in rows):
            sys.exit("a bot faulted, so the figures would be wrong")
        league = RunFolder.open(self.league)
        tables = league.tables
        return (
            f"{sum(row['active'] for row in rows)} bots, {len(league.match.bots):,} versions, "
            f"{found['games']:,} games at {len(tables):,} tables in {len(rounds_of(tables))} rounds"
        )

    def first_standings(self) -> Times:
        """The index has no fit for these games yet."""
        with closing(sqlite3.connect(self.league / "index.sqlite", isolation_level=None)) as index:
            for (table,) in index.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table'"
            ).fetchall():
                index.execute(f"DELETE FROM {table} WHERE key = 'fit' OR key LIKE 'covariance%'")
        return times_of("standings", self.league)

    def start_of_play(self, has_new_version: bool) -> Times:
        """To the end of the first game, in a copy. The processor time includes the stop."""
        copy, bot_file = self.folder / "copy", self.inbox / "bot00" / "bot.yaml"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.league, copy)
        os.sync()
        old, text = set(os.listdir(transcripts := copy / "transcripts")), bot_file.read_text()

        def has_a_game() -> bool:
            new = set(os.listdir(transcripts)) - old
            try:
                return any(b"\n# end " in (transcripts / name).read_bytes() for name in new)
            except FileNotFoundError:  # it is finished, and was gzipped just now
                return True

        try:
            if has_new_version:
                bot_file.write_text(f"{text}# {time.time_ns()}\n")  # never in the store of builds
            started, before = time.perf_counter(), processor_time()
            with launch("league", "play", copy, "--jobs", 1) as play:
                while not has_a_game():
                    if play.poll() is not None:
                        sys.exit("`league play` ended without a game")
                    time.sleep(0.01)
                wall = time.perf_counter() - started
                play.send_signal(signal.SIGINT)
            times = Times(wall, processor_time() - before)
        finally:
            bot_file.write_text(text)
        if len(RunFolder.open(copy).match.bots) != self.size.versions + has_new_version:
            sys.exit("`league play` has not entered the versions that it should have")
        shutil.rmtree(copy)
        return times


def report(season: Season, repeats: int) -> list[str]:
    """Returns the measures that miss their target."""
    measures = {
        "`standings`, the first time after new games": (math.inf, season.first_standings),
        "`standings`": (
            season.size.standings_seconds,
            lambda: times_of("standings", season.league),
        ),
        "`standings --format json`": (
            season.size.standings_seconds,
            lambda: times_of("standings", season.league, "--format", "json"),
        ),
        "`league play`, nothing changed": (
            season.size.start_seconds,
            lambda: season.start_of_play(False),
        ),
        "`league play`, one new version": (
            season.size.start_seconds,
            lambda: season.start_of_play(True),
        ),
    }
    print(f"Medians of {repeats}; {season.describe()}")
    turns = [{name: take() for name, (_, take) in measures.items()} for _ in range(repeats)]
    misses = []
    print("| measure | wall time | processor time | memory | goal |")
    for name, (goal, _) in measures.items():
        wall, processor, memory = map(median, zip(*(turn[name] for turn in turns), strict=True))
        wanted = f"{goal} s" if goal < math.inf else "none"
        print(f"| {name} | {wall:.1f} s | {processor:.1f} s | {memory:.0f} MB | {wanted} |")
        misses += [name] * (wall >= goal)
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--keep", type=Path, help="play the season here, or use the one that is")
    parser.add_argument("--repeats", type=int, default=5, help="0 only plays the season")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        season = Season(
            (options.keep or Path(scratch)).resolve(), LARGE if options.large else USUAL
        )
        os.environ["XDG_CACHE_HOME"] = str(season.folder / "cache")
        season.play()
        if options.repeats and (misses := report(season, options.repeats)):
            sys.exit(f"missed: {'; '.join(misses)}")


if __name__ == "__main__":
    main()
