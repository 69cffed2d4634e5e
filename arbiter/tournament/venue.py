"""Where sittings are played. This machine is one venue, and a cluster is another."""

import os
import resource
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from arbiter.bots.cores import free_cores, usable_cores
from arbiter.config.match import Bot, Match
from arbiter.errors import HostError
from arbiter.referee.sitting import Plan, Seat
from arbiter.text import counted
from arbiter.tournament.pool import Event, Pool
from arbiter.tournament.prepare import build_all, try_launch
from arbiter.tournament.site import Site
from arbiter.tournament.worker import sit

WORKER_DIED = "the worker process died while it was being built or started"


class Venue(Protocol):
    builds_here: bool

    def capacity(self) -> int:
        """How many sittings to have submitted at once."""

    def build(self, bots: Sequence[Bot], site: Site) -> dict[str, str]:
        """Returns what went wrong, by the bot's name; so does `try_launch`."""

    def try_launch(self, bots: Sequence[Bot], site: Site) -> dict[str, str]: ...

    def submit(self, plan: Plan, path: Path) -> None:
        """Its events have the sitting's number as key, and `done` has its Outcome."""

    def events(self, timeout: float) -> list[Event]: ...

    def close(self) -> None: ...


def table_cores(match: Match) -> int:
    return max(bot.limits.cores for bot in match.bots)


def by_folder(bots: Sequence[Bot]) -> dict[str, list[Bot]]:
    groups: dict[str, list[Bot]] = {}
    for bot in bots:
        if bot.dir:
            groups.setdefault(bot.dir, []).append(bot)
    return groups


class ThisMachine:
    builds_here = True

    def __init__(self, match: Match, jobs: int | None, warn: Callable[[str], None]) -> None:
        cores = table_cores(match)
        jobs = jobs or max(1, free_cores() // cores)
        if jobs * cores > usable_cores():
            warn(
                f"{counted(jobs, 'job')} of {counted(cores, 'core')} each is more than the "
                f"{counted(usable_cores(), 'core')} here, so tables will share cores and bots "
                "will be slower; lower --jobs"
            )
        _ensure_descriptors(24 + max(jobs, 3 * match.players))
        self._pool = Pool(jobs, cores)
        self._pool.warm_up(2)
        self._seats: dict[str, Seat] = {}
        self._warn = warn

    def capacity(self) -> int:
        return self._pool.size + 1  # one in hand, so that no worker waits for us

    def build(self, bots: Sequence[Bot], site: Site) -> dict[str, str]:
        groups = by_folder([bot for bot in bots if bot.build])
        failures: dict[str, str] = {}
        for folder, result in self._map(build_all, groups, site).items():
            died = dict.fromkeys((bot.name for bot in groups[folder]), WORKER_DIED)
            failures |= died if result is None else result
        return failures

    def try_launch(self, bots: Sequence[Bot], site: Site) -> dict[str, str]:
        results = self._map(try_launch, {bot.name: bot for bot in bots}, site)
        self._seats |= {name: seat for name, seat in results.items() if isinstance(seat, Seat)}
        if as_root := [name for name, seat in self._seats.items() if _is_confined_as_root(seat)]:
            self._warn(
                f"{counted(len(as_root), 'bot')} ({as_root[0]} first) can't run as `nobody`, so "
                "the process limit is only polled. Make their files readable by all "
                "(`chmod -R o+rX`), or run the arbiter as an ordinary user"
            )
        return {
            name: why or WORKER_DIED for name, why in results.items() if name not in self._seats
        }

    def _map(self, task: Callable[..., Any], work: dict[str, Any], site: Site) -> dict[str, Any]:
        """The task's result for each piece of work, or None if that killed two workers."""
        for key, argument in work.items():
            self._pool.submit(key, task, argument, site)
        results: dict[str, Any] = {}
        retried = set()
        while len(results) < len(work):
            for key, kind, value in self._pool.events(1):
                if kind == "died" and key not in retried:
                    retried.add(key)
                    self._pool.submit(key, task, work[key], site)
                else:
                    results[key] = value if kind == "done" else None
        return results

    def submit(self, plan: Plan, path: Path) -> None:
        seats = [self._seats[name] for name in plan.header.bots]
        self._pool.submit(plan.header.sitting, sit, plan, seats, path.absolute())

    def events(self, timeout: float) -> list[Event]:
        return self._pool.events(timeout)

    def close(self) -> None:
        self._pool.close()


def _is_confined_as_root(seat: Seat) -> bool:
    confinement = seat.program.confinement
    return confinement is not None and not confinement.as_nobody and os.geteuid() == 0


def _ensure_descriptors(needed: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    if hard != resource.RLIM_INFINITY and hard < needed:
        raise HostError(
            f"too few file descriptors: this run needs {needed} open files a process, and the "
            f"limit is {hard}. Raise it with `ulimit -n 1024`"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
