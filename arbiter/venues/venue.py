"""What the runner needs from a place where games are played."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from arbiter.entries.surroundings import Surroundings
from arbiter.errors import ArbiterError, SetupError
from arbiter.match.model import Bot, Terms
from arbiter.process.program import Trial
from arbiter.referee.plan import Plan, UnitResult
from arbiter.runs.stored.history import Machine
from arbiter.venues.events import Request, TaskEvent
from arbiter.venues.room import Room

UnitEvent = tuple[int, TaskEvent[UnitResult]]
"""A unit's number, and what has become of it."""


class Venue(Protocol):
    """This machine, or a cluster."""

    builds_here: bool

    def capacity(self) -> int:
        """How many units to have submitted at once."""

    def jobs(self) -> int:
        """How many of those are played at once."""

    def rooms(self) -> dict[Room, int]:
        """Each machine, with the number of jobs that it would run."""

    def limit_jobs(self, jobs: int) -> None: ...

    def build(self, bots: Sequence[Bot], around: Surroundings) -> list[SetupError]:
        """Returns the failures; so does `try_launch`."""

    def try_launch(self, bots: Sequence[Bot], around: Surroundings) -> list[SetupError]: ...

    def trials(self) -> Mapping[str, Trial]:
        """By bot, for those that `try_launch` has passed."""

    def machines(self, bots: Sequence[Bot], python: str | None) -> list[Machine]: ...

    def prepare(self, bot: Bot, around: Surroundings) -> None:
        """Build it and start it once, beside the games. `prepared` tells how that went."""

    def prepared(self) -> list[tuple[Bot, ArbiterError | None]]:
        """Those that have ended since the last call. It does not wait."""

    def forget(self, bot: Bot) -> None:
        """It plays no more, unless it is prepared again."""

    def submit(self, plan: Plan, bots: Sequence[Bot], path: Path) -> None: ...

    def tell(self, unit: int, request: Request) -> None:
        """A venue that can't pause a unit stops it, and so returns it with games missing."""

    def events(self, timeout: float) -> list[UnitEvent]:
        """It also stops waiting when a bot has been prepared."""

    def close(self) -> None: ...


def build_and_start(
    venue: Venue,
    bots: Sequence[Bot],
    around: Surroundings,
    already_built: Container[str] = (),
    after_builds: Callable[[bool], None] = lambda have_all_worked: None,
) -> dict[str, SetupError]:
    """Build each bot, and start it once. Returns the failures by name, in the bots' order."""
    failures = venue.build([bot for bot in bots if bot.name not in already_built], around)
    after_builds(not failures)
    by_name = {each.bot: each for each in failures}
    built = [bot for bot in bots if bot.name not in by_name]
    by_name |= {each.bot: each for each in venue.try_launch(built, around)}
    return {bot.name: by_name[bot.name] for bot in bots if bot.name in by_name}


BotKey = tuple[str, Terms]


def key_of(bot: Bot) -> BotKey:
    """After `league update`, a version may play two rounds at once, on different terms."""
    return bot.name, bot.terms


def killed_its_worker(bot: Bot) -> SetupError:
    return SetupError(bot.name, "the worker process died while it was being built or started")


def table_cores(bots: Iterable[Bot]) -> int:
    return max((bot.terms.limits.cores for bot in bots if bot.who.is_active), default=1)


def by_files(bots: Sequence[Bot]) -> dict[str, list[Bot]]:
    """The bots that have the same files, by their snapshot's name or their folder's path."""
    groups: dict[str, list[Bot]] = {}
    for bot in bots:
        if files := bot.files.snapshot or bot.files.dir:
            groups.setdefault(files, []).append(bot)
    return groups
