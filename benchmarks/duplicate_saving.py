"""How many times fewer games duplicate needs than fresh deals, for the same interval.

Real bots play the same match both ways. An interval's width falls with the square root of the
games, so the saving is the square of the ratio of the widths.
"""

import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

GAMES = 1200
ARBITER = [sys.executable, "-m", "arbiter"]
BOLDER = {" - 1) // 2": " + 1) // 2"}
VERSIONS = {
    "starter": {},
    "bolder": BOLDER,
    # Two everyday changes to `bolder`: one in the bidding, and one in the play.
    "counts-tens": BOLDER | {"card.rank >= JACK": "card.rank >= 10"},
    "wins-high": BOLDER | {"return min(winners or": "return (max if winners else min)(winners or"},
}
FIELDS = [
    ["bolder", "counts-tens"],
    ["bolder", "wins-high"],
    ["bolder", "starter"],
    ["greedy", "bolder"],
]


def arbiter(*words: object, cwd: Path) -> str:
    command = [*ARBITER, *map(str, words)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def write_versions(folder: Path) -> None:
    for name, edits in VERSIONS.items():
        arbiter("new", "python", name, cwd=folder)
        source = folder / name / "bot.py"
        for old, new in edits.items():
            if source.read_text().count(old) != 1:
                raise SystemExit(f"the Python starter no longer has `{old}`; choose another edit")
            source.write_text(source.read_text().replace(old, new))


def best_row(folder: Path, players: int, bots: list[str], duplicate: bool) -> dict:
    match = {"seed": "saving", "players": players, "games": GAMES, "duplicate": duplicate}
    (folder / "match.yaml").write_text(json.dumps(match | {"bots": bots}))
    run = Path(tempfile.mkdtemp(dir=folder))
    arbiter("run", "match.yaml", "--out", run, cwd=folder)
    return json.loads(arbiter("standings", run, "--format", "json", cwd=folder))["standings"][0]


def width(row: dict) -> float:
    return row["win_rate_ci"][1] - row["win_rate_ci"][0]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_versions(folder := Path(name))
        for bots, players in product(FIELDS, (2, 4)):
            fresh, duplicate = (best_row(folder, players, bots, way) for way in (False, True))
            print(
                f"{' and '.join(bots):24} {players} seats: the better has "
                f"{duplicate['win_rate'] * players / 2:.0%} of the wins; "
                f"{(width(fresh) / width(duplicate)) ** 2:.1f} times fewer games",
                flush=True,
            )


if __name__ == "__main__":
    main()
