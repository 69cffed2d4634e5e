"""How often `arbiter audit` is right and wrong, and how long it takes.

    python -m benchmarks.audit [simulated] [honest] [helper] [copies] [crowd] [--audits N]

`simulated` draws results from a model, for hundreds of audits. The other parts play real bots.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arbiter.audit.collusion import Cast, Inquiry, look_for_collusion
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Meeting
from arbiter.stats.outcomes import Outcomes
from benchmarks.cheats import small_changes, styled_field, write_original, write_starter
from benchmarks.speed import ARBITER

Line = tuple[str, str]


@dataclass
class World:
    """A side's chance follows its bot's strength, its cards, and the styles of its rivals."""

    bots: int
    sides: int
    games: int
    seed: int
    spread: float = 0.4
    counter: float = 0.0
    """What a style gains for each rival that it beats, as in rock, paper, scissors."""
    wild: bool = False
    is_league: bool = False
    kept: float | None = None
    """The part of its wins that a helper keeps, when it meets one of the top ten."""

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(self.seed)
        self.strengths = self.random.normal(0, self.spread, self.bots)
        self.styles = self.random.integers(0, 3, self.bots)
        if self.wild:
            self.strengths[-1] = -3
        friend = int(self.random.choice(np.argsort(-self.strengths)[:10]))
        self.pair = friend, int(self.random.choice([b for b in range(self.bots) if b != friend]))

    def play(self, meetings: Sequence[Meeting]) -> Outcomes:
        tables = np.array([each.lineup for each in meetings for _ in range(each.boards)])
        lineups = np.concatenate([np.roll(tables, turn, 1) for turn in range(self.sides)])
        luck = np.tile(self.random.normal(0, 0.8, tables.shape), (self.sides, 1))
        gaps = (self.styles[lineups][:, :, None] - self.styles[lineups][:, None] + 1) % 3 - 1
        merits = self.strengths[lineups] + self.counter * gaps.sum(axis=2)
        if self.wild:  # its sets make skill count for more
            merits *= 1 + (lineups == self.bots - 1).any(axis=1, keepdims=True)
        chances = np.exp(merits + luck)
        chances /= chances.sum(axis=1, keepdims=True)
        if self.kept is not None:
            is_friend, is_helper = (lineups == bot for bot in self.pair)
            given = chances * is_helper * is_friend.any(axis=1, keepdims=True) * (1 - self.kept)
            to_others = chances * ~is_helper / (chances * ~is_helper).sum(axis=1, keepdims=True)
            chances += given.sum(axis=1, keepdims=True) * (is_friend + to_others) / 2 - given
        winners = (chances.cumsum(axis=1) < self.random.random((len(lineups), 1))).sum(axis=1)
        shares = np.eye(self.sides)[np.minimum(winners, self.sides - 1)]
        return Outcomes(self.bots, lineups, shares, np.tile(np.arange(len(tables)), self.sides))

    def audit(self, most_games: int | None = None) -> Inquiry:
        weights = self.random.pareto(1.5, self.bots) + 0.2 if self.is_league else np.ones(self.bots)
        draws = self.bots * self.games // self.sides**2
        order = np.argsort(self.random.exponential(size=(draws, self.bots)) / weights, axis=1)
        outcomes = self.play([Meeting(tuple(each), 1) for each in order[:, : self.sides].tolist()])
        bots = range(self.bots)
        cast = Cast({bot: f"bot{bot}" for bot in bots}, bots, bots)
        return look_for_collusion(
            outcomes, cast, self.play, most_games, Dice(str(self.seed), "audit")
        )


def simulated(_: Path, audits: int) -> Iterator[Line]:
    honest: dict[str, dict[str, Any]] = {
        "12 bots, 800 games each": {"bots": 12, "sides": 4, "games": 800},
        "60 bots, 400 games each": {"bots": 60, "sides": 4, "games": 400},
        "6 bots, 100 games each": {"bots": 6, "sides": 4, "games": 100},
        "very unequal bots": {"bots": 12, "sides": 4, "games": 800, "spread": 1.2},
        "styles that counter each other": {"bots": 12, "sides": 4, "games": 800, "counter": 0.35},
        "the same at two sides": {"bots": 12, "sides": 2, "games": 800, "counter": 0.35},
        "a wild bidder": {"bots": 12, "sides": 4, "games": 800, "wild": True},
        "a league of 40, with styles": {
            "bots": 40,
            "sides": 4,
            "games": 300,
            "counter": 0.2,
            "is_league": True,
        },
    }
    for name, terms in honest.items():
        alarms = sum(bool(World(seed=seed, **terms).audit().found) for seed in range(audits))
        yield f"simulated, honest: {name}", f"a finding in {alarms} of {audits}"
    for sides in (4, 2):
        worlds = [World(60, sides, 400, seed, kept=0.1) for seed in range(audits)]
        done = [world.audit() for world in worlds]
        found = sum(w.pair in [e.pair for e in d.found] for w, d in zip(worlds, done, strict=True))
        most = max(each.games for each in done) / (60 * 400 / sides)
        yield (
            f"simulated: a helper among 60 at {sides} sides",
            f"found in {found} of {audits}, for at most {most:.2f} times the run's games",
        )


def audit_of(
    folder: Path, bots: list[Any], *flags: str, is_league: bool = False, **terms: Any
) -> dict[str, Any]:
    """Its JSON, and the `seconds` that it took."""
    (folder / "match.yaml").write_text(
        json.dumps({"bots": bots, "clock": {"move": "10s"}, "sandbox": False, **terms})
    )
    steps = [["league", "new", "run", "match.yaml"], ["league", "play", "run"]]
    for words in steps if is_league else [["run", "match.yaml", "--out", "run"]]:
        subprocess.run([ARBITER, *words], cwd=folder, check=True, capture_output=True)
    began, command = time.perf_counter(), [ARBITER, "audit", "run", "--format", "json", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(done.stderr.decode())
    return {**json.loads(done.stdout), "seconds": time.perf_counter() - began}


def honest(scratch: Path, audits: int) -> Iterator[Line]:
    alarms = 0
    for seed in range(audits):
        bots = styled_field(folder := scratch / f"honest{seed}", 10, seed, wild=seed % 2 == 1)
        terms = {"players": (4, 2, 3)[seed % 3], "games": 240, "seed": str(seed)}
        alarms += bool(audit_of(folder, bots, is_league=seed % 4 > 1, **terms)["collusion"])
    yield (
        "real, honest: 10 styles at 2 to 4 seats, wild bidders, leagues",
        f"a finding in {alarms} of {audits}",
    )


def helper(scratch: Path, audits: int) -> Iterator[Line]:
    for seed in range(audits):
        bots = styled_field(folder := scratch / f"helper{seed}", 60, seed, cheats=True)
        done = audit_of(folder, bots, games=400, seed=str(seed))
        keys = ("gains", "gives", "gives_together", "gives_apart")
        found = [[each[key] for key in keys] for each in done["collusion"]]
        yield (
            f"real: bot1 helps bot0, among 60, seed {seed}",
            f"{found}, with {done['fresh_games']:,} fresh games",
        )


def copies(scratch: Path, _: int) -> Iterator[Line]:
    folder, languages = scratch / "copies", ("python", "c", "javascript")
    for seed, language in enumerate(languages):
        write_original(folder / f"{language}", language, seed)
        write_original(folder / f"{language}-disguised", language, seed, is_disguised=True)
    write_original(folder / "source", "python", 9)
    write_original(folder / "translation", "c", 9)
    found = audit_of(folder, sorted(os.listdir(folder)), games=12)["copies"]
    yield "three disguises and a translation", str([(*e["bots"], e["kind"]) for e in found])
    for at, edits in enumerate(small_changes()):
        write_starter(scratch / f"small/bot{at}", "python", edits)
    done = audit_of(scratch / "small", sorted(os.listdir(scratch / "small")), games=12)
    yield (
        f"{len(small_changes())} small changes",
        f"{len(done['copies']) + len(done['collusion'])} findings",
    )


def crowd(scratch: Path, _: int) -> Iterator[Line]:
    for at in range(200):
        write_original(scratch / f"crowd/bot{at}", "python", at % 195, is_disguised=at >= 195)
    done = audit_of(
        scratch / "crowd", sorted(os.listdir(scratch / "crowd")), "--games", "0", games=8
    )
    yield (
        "200 entrants, 5 of them copies",
        f"{len(done['copies'])} found, in {done['seconds']:.0f} s in all",
    )


def main() -> None:
    parts = {each.__name__: each for each in (simulated, honest, helper, copies, crowd)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--audits", type=int, help="of each kind; by default 100 simulated, or 10")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        for name in options.parts or parts:
            audits = options.audits or (100 if name == "simulated" else 10)
            for measure, result in parts[name](Path(scratch), audits):
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
