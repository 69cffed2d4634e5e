"""How many times fewer games duplicate needs than fresh deals, for the same interval.

Real bots play the same match both ways. An interval's width falls with the square root of the
games, so the saving is the square of the ratio of the widths.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

GAMES = 2000
ARBITER = [sys.executable, "-m", "arbiter"]
FIELDS = {
    "two versions of a starter, 2 seats": (2, ["starter", "bolder"]),
    "greedy and a starter, 2 seats": (2, ["greedy", "bolder"]),
    "two versions of a starter, 4 seats": (4, ["starter", "bolder"]),
    "greedy, two starters and random, 4 seats": (4, ["greedy", "starter", "bolder", "random"]),
}


def arbiter(*words: object, cwd: Path) -> str:
    command = [*ARBITER, *map(str, words)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def write_starters(folder: Path) -> None:
    """The Python starter, and the same with the tutorial's bolder bid."""
    for name in ("starter", "bolder"):
        arbiter("new", "python", name, cwd=folder)
    source = folder / "bolder" / "bot.py"
    text = source.read_text()
    if text.count(" - 1) // 2") != 1:
        raise SystemExit("the starter's bid has changed; choose another edit")
    source.write_text(text.replace(" - 1) // 2", " + 1) // 2"))


def variance(folder: Path, players: int, bots: list[str], duplicate: bool) -> float:
    match = {"seed": "saving", "players": players, "games": GAMES, "duplicate": duplicate}
    (folder / "match.yaml").write_text(json.dumps(match | {"bots": bots}))
    run = Path(tempfile.mkdtemp(dir=folder))
    arbiter("run", "match.yaml", "--out", run, cwd=folder)
    rows = json.loads(arbiter("standings", run, "--format", "json", cwd=folder))["standings"]
    return mean((row["win_rate_ci"][1] - row["win_rate_ci"][0]) ** 2 * row["games"] for row in rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_starters(folder := Path(name))
        for label, (players, bots) in FIELDS.items():
            fresh, duplicate = (variance(folder, players, bots, way) for way in (False, True))
            print(f"{label:42} {fresh / duplicate:.1f} times fewer games", flush=True)


if __name__ == "__main__":
    main()
