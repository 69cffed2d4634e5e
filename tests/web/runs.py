"""The bots of the web tests, and ways to look into a report."""

import json
from pathlib import Path

TALKER = Path(__file__).with_name("talker.sh")
MARKUP = "</script><img src=x onerror=alert(1)><b id=injected>&amp;'\"{{7*7}}"
HOSTILE = f"../{MARKUP}"
SEED = "seed-of-the-league"
FAULTED_GAME = 2


def talker(name, says, dies_in=0):
    env = {"SAYS": says, "DIES_IN": str(dies_in)}
    return {"name": name, "command": ["sh", str(TALKER)], "env": env}


def all_text(folder):
    return "\n".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def payload(path):
    return json.loads(path.read_text().partition("=")[2].rstrip(";\n"))


def replayed_games(folder):
    return {int(path.stem) for path in folder.glob("replays/*/*.js")}
