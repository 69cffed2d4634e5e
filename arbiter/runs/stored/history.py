"""What a run remembers of how it was played: when, where, and with which changes to its bots."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

from msgspec import Meta

from arbiter.match.model import Amount, SnapshotName, SystemText, Terms

Fingerprint = dict[SystemText, SystemText]
"""The hash of each of a bot's files; for a built-in, its version."""


def builtin_fingerprint(name: str, version: int) -> Fingerprint:
    return {f"the built-in {name}": f"version {version}"}


def date_now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Machine:
    """A computer that played games, with the version of each toolchain that the bots name."""

    name: SystemText
    system: SystemText
    cores: int
    toolchains: dict[str, SystemText]


@dataclass(frozen=True)
class Start:
    """One time that the run was begun or resumed."""

    date: SystemText
    arbiter: SystemText
    machines: tuple[Machine, ...]
    is_forever: bool = False
    """Whether a league was to play until it is stopped."""


@dataclass(frozen=True)
class Extension:
    """One time that the run was made longer."""

    tables: Annotated[int, Meta(ge=0)]
    """How many had been scheduled."""
    games: Amount
    """The length that those were planned for."""


@dataclass(frozen=True)
class TermsUpdate:
    """One time that the host changed a league's terms."""

    date: SystemText
    from_game: Amount
    changes: tuple[SystemText, ...]
    """In words that anyone may read."""
    earlier: dict[SystemText, Terms] = field(default_factory=dict)
    """By version, the terms of the games before that one, if they differ."""


@dataclass(frozen=True)
class Change:
    """A bot that went on as another program. It has no snapshots if it plays in place."""

    name: SystemText
    from_game: Amount
    """The first game of the new program. Later games that were played already stay as they are."""
    old_snapshot: SnapshotName | None
    snapshot: SnapshotName | None
