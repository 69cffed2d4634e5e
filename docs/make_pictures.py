"""Makes the pictures in docs/images from a real run. Needs `chromium` on PATH.

Usage: python docs/make_pictures.py
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).with_name("images")
ARBITER = [sys.executable, "-m", "arbiter"]
MATCH = """
name: Friday league
seed: pictures
games: 60
bots: [expert, greedy, random, {name: starter, dir: starter, command: "{python} bot.py"}]
"""
PICTURES = {"replay.png": ("replay.html#game=1&step=40", 788), "standings.png": ("index.html", 932)}


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        Path(scratch, "match.yaml").write_text(MATCH)
        for command in ("new python starter", "run match.yaml --out run", "report run"):
            subprocess.run([*ARBITER, *command.split()], cwd=scratch, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (address, height) in PICTURES.items():
            page = browser.new_page(
                viewport={"width": 1280, "height": height}, reduced_motion="reduce"
            )
            page.goto(f"{Path(scratch, 'run', 'report').as_uri()}/{address}")
            page.wait_for_selector("#seat-0, #standings")
            page.screenshot(path=IMAGES / name)


if __name__ == "__main__":
    main()
