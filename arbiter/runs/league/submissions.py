"""What a league records of its entries: each submission, and which version was active when."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from arbiter.match.model import Amount, Files, SystemText

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Submission:
    """One entry that was handed in, and what became of it."""

    id: SystemText
    entrant: SystemText
    received: datetime | None
    """None if that was before leagues recorded it."""
    file: SystemText
    """The name of its file or folder."""
    sha256: SystemText | None = None
    state: Literal["accepted", "unchanged", "rejected", "late"] = "rejected"
    version: Amount | None = None
    detail: SystemText = ""
    cause: Literal["broken", "passed over", "retired", "disqualified", "refused"] | None = None
    """Why it was rejected."""
    is_marked_late: bool = False
    """Whether its name says so. Then `received` is only the time when the league found it."""
    kept: Files | None = None
    """The files of a late one, which plays if the deadline is moved."""
    was_confined: bool = False
    sent_by: datetime | None = None
    """For a file that was found after the deadline and is not marked late: that deadline."""

    @property
    def place_in_time(self) -> datetime:
        return in_time_order(self.sent_by or self.received)


@dataclass(frozen=True)
class Activation:
    """From this time on, a name plays with this version. The latest of them decides."""

    name: SystemText
    version: Amount | None
    """None if it is retired."""
    since: datetime | None
    sent: datetime | None = None
    """When its entry came, if that was before the league could act on it."""

    @property
    def place_in_time(self) -> datetime:
        return in_time_order(self.sent or self.since)


@dataclass(frozen=True)
class SeenFile:
    """A file or folder that an `each` has found, and that has been dealt with."""

    sender: SystemText
    stamp: SystemText
    """From its sizes and times. While that stays the same, it is not read again."""
    digest: SystemText


def new_id() -> str:
    return secrets.token_hex(6)


def in_time_order(moment: datetime | None) -> datetime:
    return moment or _LONG_AGO
