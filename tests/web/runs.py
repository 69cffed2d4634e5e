"""The bots of the web tests, and ways to look into a report."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support import ARBITER, arbiter, run_match

TALKER = Path(__file__).with_name("talker.sh")
MARKUP = "</script><img src=x onerror=alert(1)><b id=injected>&amp;'\"{{7*7}}"
HOSTILE = f"../{MARKUP}"
SEED = "seed-of-the-league"
FAULTED_GAME = 2
READY = "#standings, #bids, #games tr, #seat-0"
SHOW_READY = "#start:enabled"


def talker(name, says, dies_in=0):
    env = {"SAYS": says, "DIES_IN": str(dies_in)}
    return {"name": name, "command": ["sh", str(TALKER)], "env": env}


def all_text(folder):
    return "\n".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def payload(path):
    return json.loads(path.read_text().partition("=")[2].rstrip(";\n"))


def replayed_games(folder):
    return {int(path.stem) for path in folder.glob("replays/*/*.js")}


def reported(folder, **settings):
    """Play a match, and return its run folder and the address of its report."""
    run, _ = run_match(folder, **settings)
    arbiter("report", run)
    return run, (run / "report").as_uri()


@contextmanager
def watching(run, *flags, port=0):
    command = [*ARBITER, "watch", str(run), "--port", str(port), *flags]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server, server.stdout.readline().strip()
        finally:
            server.kill()


def visit(page, url):
    page.goto("about:blank")
    page.goto(url)
    page.wait_for_selector(READY)


def listed_games(page):
    return [int(text) for text in page.locator("#games th").all_inner_texts()]


def step_of(page):
    return int(page.input_value("#slider"))


def open_seats(page):
    return page.locator(".seat:has([data-card])").evaluate_all("s => s.map(e => Number(e.id[5]))")
