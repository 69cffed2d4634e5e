"""Times the web report of a large run, and its pages in Chromium.

Usage: python benchmarks/report_speed.py [--run RUN | --games N]
Without --run it first plays 100,000 games between C bots, which takes minutes and 2 GB.
Exits with 1 if the report takes a minute or more, or its front page a second or more.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

GOAL_WRITING, GOAL_FRONT_PAGE = 60, 1
ARBITER = [sys.executable, "-m", "arbiter"]
PAGES = {"index.html": "#standings", "games.html": "#games tr", "replay.html#game=1": "#seat-0"}


def play(games: int, scratch: Path) -> Path:
    bot, run = scratch / "bot", scratch / "run"
    subprocess.run(["cc", "-O2", "-o", bot, Path(__file__).with_name("instant_bot.c")], check=True)
    options = [*["--bot", str(bot)] * 4, "--games", str(games), "--seed", "1", "--out", run]
    subprocess.run([*ARBITER, "run", *options], check=True, stdout=subprocess.DEVNULL)
    return run


def time_writing(run: Path, site: Path) -> float:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*ARBITER, "report", run, "--out", site], check=True, stdout=subprocess.DEVNULL)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    busy = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print(f"written in {seconds:.1f} s ({busy:.1f} s of processor time), {size / 1e6:.0f} MB")
    return seconds


def time_pages(site: Path) -> dict[str, float]:
    medians = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, drawn in PAGES.items():
            seconds = []
            for _ in range(3):
                page = browser.new_page()
                start = time.perf_counter()
                page.goto(f"{site.as_uri()}/{name}")
                page.wait_for_function("query => document.querySelector(query)", arg=drawn)
                seconds.append(time.perf_counter() - start)
                page.close()
            medians[name] = statistics.median(seconds)
            print(f"{name} opens in {medians[name]:.2f} s (median of 3)")
    return medians


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", type=Path, help="an existing run folder")
    parser.add_argument("--games", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "report")
        writing = time_writing(options.run or play(options.games, Path(scratch)), site)
        opening = time_pages(site)["index.html"]
    return int(writing >= GOAL_WRITING or opening >= GOAL_FRONT_PAGE)


if __name__ == "__main__":
    sys.exit(main())
