"""How a league plays: the wait for a first game, the cost of a game, and placing new versions.

    python -m benchmarks.league_play [--against ARBITER] [wait] [cost] [flood] [place]

It uses the real commands and C bots, on two jobs. `--against` names the command of another release,
which is measured in the same way.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import linear_regression, mean
from typing import Any

from arbiter.stats.constants import Z_95
from benchmarks.best_placing import least_games
from benchmarks.speed import ARBITER, HERE

GIVE_UP_SECONDS = 75
PLACED_ELO, PLACING_LEAGUES = 50, 6
HANGS = "read -r word; echo ready; sleep 1000"
FLOODS = {
    "none": "exec ./erratic_bot 30",
    "in the background": "yes 'a line of debugging output' >&2 & exec ./erratic_bot 30",
    "of short lines": "yes >&2 & exec ./erratic_bot 30",
}


class League:
    def __init__(self, arbiter: str, programs: Path) -> None:
        self._arbiter, self._programs = arbiter, programs
        self.folder = Path(tempfile.mkdtemp(dir=programs))

    def command(self, *words: object) -> list[str]:
        return [self._arbiter, *map(str, words)]

    def do(self, *words: object) -> str:
        done = subprocess.run(
            self.command(*words), cwd=self.folder, capture_output=True, check=True
        )
        return done.stdout.decode()

    def write(self, path: str, command: str, build: str | None = None, version: int = 1) -> None:
        (entry := self.folder / "draft").mkdir()
        for program in ("erratic_bot", "instant_bot"):
            shutil.copy(self._programs / program, entry)
        recipe = {"command": command, "env": {"ID": f"{path} {version}"}}
        (entry / "bot.yaml").write_text(json.dumps(recipe | ({"build": build} if build else {})))
        shutil.rmtree(self.folder / path, ignore_errors=True)
        (self.folder / path).parent.mkdir(exist_ok=True)
        entry.rename(self.folder / path)

    def found(self, seed: int = 0, **settings: object) -> None:
        match = {"seed": f"bench {seed}", "sandbox": False, "bots": [{"each": "in/*"}], **settings}
        (self.folder / "league.yaml").write_text(json.dumps(match))
        self.do("league", "new", "L", "league.yaml")

    def transcripts(self) -> list[str]:
        return [path.read_text() for path in self.folder.glob("L/transcripts/*.txt")]

    def games(self, of: str = "") -> int:
        return sum(text.count("\n# end ") for text in self.transcripts() if of in text)

    def play(self, games: int) -> tuple[int, float, float]:
        """The games, and their processor time and wall time."""
        played, began, before = self.games(), time.perf_counter(), sum(os.times()[2:4])
        self.do("league", "play", "L", "--games", games, "--jobs", 2)
        seconds = sum(os.times()[2:4]) - before, time.perf_counter() - began
        return self.games() - played, *seconds

    @contextmanager
    def playing(self) -> Iterator[None]:
        command, silent = (
            self.command("league", "play", "L", "--forever", "-j", 2),
            subprocess.DEVNULL,
        )
        with subprocess.Popen(command, cwd=self.folder, stdout=silent, stderr=silent) as process:
            try:
                yield
            finally:
                process.send_signal(signal.SIGINT)


def wait(league: League, bots: int, is_hostile: bool) -> str:
    for bot in range(bots):
        league.write(f"in/b{bot}", f"./erratic_bot {bot % 100} 5")
    if is_hostile:
        league.write("in/hangs", f"sh -c '{HANGS}'")
    league.found()
    league.write("new", "./erratic_bot 50 5")
    with league.playing():
        while league.games() < 4:
            time.sleep(0.2)
        if is_hostile:
            league.write("in/endless", "./erratic_bot", build="while :; do :; done")
            time.sleep(3)
        league.do("league", "add", "L", "new")
        began, before = time.perf_counter(), league.games()
        while not league.games("new@1") and time.perf_counter() < began + GIVE_UP_SECONDS:
            time.sleep(0.1)
        seconds, games = time.perf_counter() - began, league.games() - before
        if not league.games("new@1"):
            return f"no game after {seconds:.0f} s and {games} others"
        while "new,0," in league.do("standings", "L", "--public", "--format", "csv"):
            time.sleep(0.5)
        public = time.perf_counter() - began
        return f"{seconds:.1f} s, {games - 1} other games; public after {public:.0f} s"


def cost(league: League) -> str:
    """Three weeks. Before the second and the third, four of the bots hand in a new version."""
    weeks = []
    for week in range(3):
        for bot in range(4 * week, 4 * week + 4) if week else range(40):
            league.write(f"in/b{bot}", "./instant_bot 25", version=week)
        if not week:
            league.found()
        weeks.append(league.play(200))
    games, processor, wall = map(sum, zip(*weeks, strict=True))
    starts = sum(text.count(" hello 1\n") for text in league.transcripts()) / games
    busy = processor / wall / 2
    return f"{1000 * processor / games:.1f} ms and {starts:.2f} starts a game, {busy:.0%} busy"


def flood(league: League, command: str) -> str:
    for bot in range(4):
        league.write(f"in/b{bot}", "./erratic_bot 30" if bot else f'sh -c "{command}"')
    league.found()
    games, processor, _ = league.play(600)
    return f"{1000 * processor / games:.1f} ms a game"


def place(league: League, seed: int, settings: dict[str, str]) -> tuple[int, float, float]:
    """Until all six are shown to ±50 Elo: all games, those of one, and the fewest possible."""
    errors = [bot * 7 % 16 * 2 for bot in range(16)]
    for bot in range(16):
        league.write(f"in/b{bot}", f"./erratic_bot {errors[bot]}")
    league.found(seed, **settings)
    before = league.play(60)[0]
    for bot in range(6):
        league.write(f"in/b{bot}", f"./erratic_bot {errors[bot] + 1}", version=2)
    while True:
        league.play(15)
        results = json.loads(league.do("standings", "L", "--format", "json"))
        new = [row for row in results["standings"] if row["version"] == 2]
        if max(row["rating_ci"][1] - row["rating"] for row in new) <= PLACED_ELO:
            break
    # A bot's true rating is taken to fall evenly with its share of random moves.
    rows = sorted(results["standings"], key=lambda row: int(row["name"][1:].partition("@")[0]))
    slope = linear_regression(errors, [row["rating"] for row in rows]).slope
    zero, worth = int(settings["anchor"][1:]) if settings else None, mean(map(worth_of_a_game, new))
    least = least_games([slope * each for each in errors], 6, before, zero, PLACED_ELO, worth)
    return results["games"] - before, mean(row["games"] for row in new), least


def worth_of_a_game(row: dict[str, Any]) -> float:
    """In independent games, by the width of the interval of the win rate."""
    rate, (low, high) = row["win_rate"], row["win_rate_ci"]
    return rate * (1 - rate) * (2 * Z_95 / (high - low)) ** 2 / row["games"]


def measures(part: str, arbiter: str, programs: Path) -> Iterator[tuple[str, str]]:
    def league() -> League:
        return League(arbiter, programs)

    if part == "wait":
        yield "first game among 100 bots", wait(league(), 100, False)
        yield "among 400", wait(league(), 400, False)
        yield "among 100, with an endless build and a hanging bot", wait(league(), 100, True)
    if part == "cost":
        yield "40 bots that start slowly", cost(league())
    for name, command in FLOODS.items() if part == "flood" else ():
        yield f"a flood of standard error: {name}", flood(league(), command)
    for name, keys in (
        {"": {}, ", with an anchor": {"anchor": "b15"}}.items() if part == "place" else ()
    ):
        games, own, least = map(
            mean,
            zip(*(place(league(), seed, keys) for seed in range(PLACING_LEAGUES)), strict=True),
        )
        yield (
            f"6 of 16 resubmit{name}",
            f"{games:,.0f} games, {own:.0f} of each; at best {least:,.0f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["wait", "cost", "flood", "place"])
    parser.add_argument("--against", metavar="ARBITER", type=os.path.abspath)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        for name in ("erratic_bot", "instant_bot"):
            subprocess.run(["cc", "-O2", "-o", f"{scratch}/{name}", HERE / f"{name}.c"], check=True)
        for part in options.parts:
            for label, arbiter in (("this release", ARBITER), ("the other", options.against)):
                for measure, result in (
                    measures(part, str(arbiter), Path(scratch)) if arbiter else ()
                ):
                    print(f"| {measure} | {label} | {result} |", flush=True)


if __name__ == "__main__":
    main()
