"""A match with everything resolved: no default left open, and every path absolute.

The run folder keeps this as JSON for good, so a new field needs a default.
"""

from dataclasses import dataclass, field, fields
from typing import Any

from arbiter.rules.cards import cards_in, mask_of
from arbiter.rules.deal import Deal
from arbiter.rules.options import Rules

FORMATS = ("round-robin", "gauntlet", "sprt", "swiss", "knockout")
BUILTIN_MODULES = {
    "random": "sample_bots.random_bot",
    "greedy": "sample_bots.greedy",
    "expert": "sample_bots.expert",
}
PYTHON = "{python}"


@dataclass(frozen=True)
class Clock:
    """In milliseconds; None is no limit."""

    move: int | None = 1000
    bank: int | None = 5000
    start: int | None = 30_000
    build: int | None = 300_000


@dataclass(frozen=True)
class Limits:
    memory: int = 2**30
    processes: int = 64
    cores: int = 1


@dataclass(frozen=True)
class Sprt:
    elo0: float = 0.0
    elo1: float = 20.0
    alpha: float = 0.05
    beta: float = 0.05


@dataclass(frozen=True)
class Bot:
    name: str
    command: tuple[str, ...] = ()
    builtin: str | None = None
    dir: str | None = None
    """None for a built-in, which has no folder."""
    build: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    clock: Clock = Clock()
    limits: Limits = Limits()
    sandbox: bool = False
    pause: bool = False


@dataclass(frozen=True)
class Dropped:
    """An entrant that failed before the first game."""

    name: str
    reason: str
    dir: str | None = None


@dataclass(frozen=True)
class Match:
    name: str
    bots: tuple[Bot, ...]
    rules: Rules
    folder: str
    """What the paths were relative to."""
    format: str = "round-robin"
    players: int = 4
    games: int = 100
    duplicate: bool = True
    seed: str | None = None
    """None until the run draws one."""
    deals: tuple[tuple[Deal, ...], ...] = ()
    """The fixed hands of the first boards."""
    on_fault: str = "forfeit"
    mounts: tuple[str, ...] = ()
    compress: bool = False
    rounds: int | None = None
    sprt: Sprt = Sprt()
    dropped: tuple[Dropped, ...] = ()
    sources: tuple[str, ...] = ()
    """The match file and the deals file, which no confined bot may see."""

    @property
    def has_challenger(self) -> bool:
        """Whether the first bot is the one on trial."""
        return self.format in ("gauntlet", "sprt")


def match_to_json(match: Match) -> dict[str, Any]:
    return _plain(match) | {
        "bots": [
            _plain(bot) | {"clock": _plain(bot.clock), "limits": _plain(bot.limits)}
            for bot in match.bots
        ],
        "rules": match.rules._asdict(),
        "deals": [
            [[",".join(cards_in(held)) for held in deal] for deal in board] for board in match.deals
        ],
        "sprt": _plain(match.sprt),
        "dropped": [_plain(dropped) for dropped in match.dropped],
    }


def _plain(value: Any) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value)}


def match_from_json(stored: dict[str, Any]) -> Match:
    def bot(entry: dict[str, Any]) -> Bot:
        typed: dict[str, Any] = {
            "command": tuple(entry["command"]),
            "clock": Clock(**entry["clock"]),
            "limits": Limits(**entry["limits"]),
        }
        return Bot(**entry | typed)

    typed: dict[str, Any] = {
        "bots": tuple(map(bot, stored["bots"])),
        "rules": Rules(**stored["rules"]),
        "deals": tuple(
            tuple(tuple(mask_of(held.split(",")) for held in deal) for deal in board)
            for board in stored["deals"]
        ),
        "mounts": tuple(stored["mounts"]),
        "sprt": Sprt(**stored["sprt"]),
        "dropped": tuple(Dropped(**dropped) for dropped in stored["dropped"]),
        "sources": tuple(stored["sources"]),
    }
    return Match(**stored | typed)
