"""This machine as a venue: a pool of worker processes, with a core each."""

import os
import resource
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path

from arbiter.entries.building.toolchains import describe_machine
from arbiter.entries.prepare import build_all, ready_program, try_launch
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import ArbiterError, HostError, SetupError
from arbiter.match.model import Bot
from arbiter.process.cores import free_cores, usable_cores
from arbiter.process.program import Program, Trial
from arbiter.referee.plan import Plan, UnitResult
from arbiter.runs.stored.history import Machine
from arbiter.text import counted
from arbiter.venues.beside import SideWork
from arbiter.venues.events import Raised, Request, Result, Returned, WorkerDied
from arbiter.venues.pool import Pool, TaskQueue
from arbiter.venues.room import Room, allow_files, room_here
from arbiter.venues.variants import task_of
from arbiter.venues.venue import BotKey, UnitEvent, by_files, key_of, killed_its_worker


class ThisMachine:
    """Plays each unit in a worker process."""

    builds_here = True

    def __init__(
        self, cores: int, players: int, jobs: int | None, warn: Callable[[str], None]
    ) -> None:
        jobs = jobs or max(1, free_cores() // cores)
        if jobs * cores > usable_cores():
            warn(
                f"{counted(jobs, 'job')} of {counted(cores, 'core')} each is more than the "
                f"{counted(usable_cores(), 'core')} here, so tables will share cores and bots "
                "will be slower; lower --jobs"
            )
        _ensure_descriptors(24 + max(jobs, 3 * players))
        self._pool = Pool(jobs, cores)
        self._pool.warm_up(2)
        self._units: TaskQueue[int, UnitResult] = TaskQueue(self._pool)
        self._programs: dict[BotKey, Program] = {}
        self._beside: SideWork[BotKey, Program] | None = None
        self._preparing: dict[BotKey, Bot] = {}
        self._around = Surroundings()
        self._warn = warn

    def capacity(self) -> int:
        return self._pool.size + 1  # one in hand, so that no worker waits for us

    def jobs(self) -> int:
        return self._pool.size

    def rooms(self) -> dict[Room, int]:
        return {room_here(): self._pool.size}

    def limit_jobs(self, jobs: int) -> None:
        self._pool.size = jobs

    def trials(self) -> dict[str, Trial]:
        return {name: each.trial for (name, _), each in self._programs.items() if each.trial}

    def build(self, bots: Sequence[Bot], around: Surroundings) -> list[SetupError]:
        groups = list(by_files([bot for bot in bots if bot.files.build]).values())
        results, failures = self._prepare(
            [(each, partial(build_all, each, around)) for each in groups]
        )
        return failures + [failure for result in results.values() for failure in result]

    def try_launch(self, bots: Sequence[Bot], around: Surroundings) -> list[SetupError]:
        results, failures = self._prepare([([b], partial(try_launch, b, around)) for b in bots])
        self._around = around
        self._keep({key_of(bots[index]): results[index] for index in sorted(results)})
        return failures

    def _keep(self, programs: dict[BotKey, Program]) -> None:
        self._programs |= programs
        if as_root := [name for (name, _), each in programs.items() if _is_confined_as_root(each)]:
            self._warn(
                f"{counted(len(as_root), 'bot')} ({as_root[0]} first) can't run as `nobody`, so "
                "the process limit is only polled. Make their files readable by all "
                "(`chmod -R o+rX`), or run the arbiter as an ordinary user"
            )
        trials = (each.trial for each in programs.values() if each.trial)
        for warning in dict.fromkeys(warning for trial in trials for warning in trial.warnings):
            self._warn(warning)

    def prepare(self, bot: Bot, around: Surroundings) -> None:
        self._beside = self._beside or SideWork(max(2, self._pool.size))
        self._preparing[key_of(bot)] = bot
        self._beside.submit(key_of(bot), partial(ready_program, bot, around))

    def prepared(self) -> list[tuple[Bot, ArbiterError | None]]:
        results: list[tuple[Bot, ArbiterError | None]] = []
        for key, event in self._beside.ended() if self._beside else ():
            bot = self._preparing.pop(key)
            match event:
                case Returned():
                    self._keep({key: event.result})
                    results.append((bot, None))
                case Raised(ArbiterError() as error):
                    results.append((bot, error))
                case Raised(error):
                    raise error
                case WorkerDied():
                    results.append((bot, killed_its_worker(bot)))
        return results

    def forget(self, bot: Bot) -> None:
        self._programs.pop(key_of(bot), None)

    def _prepare(
        self, work: Sequence[tuple[Sequence[Bot], Callable[[], Result]]]
    ) -> tuple[dict[int, Result], list[SetupError]]:
        """Run a task for each group of bots. Returns the results by index, and the failures."""
        queue: TaskQueue[int, Result] = TaskQueue(self._pool)
        for index, (_, task) in enumerate(work):
            queue.submit(index, task)
        results: dict[int, Result] = {}
        failures: dict[int, list[SetupError]] = {}
        retried = set()
        while len(results) + len(failures) < len(work):
            for index, event in queue.events(1):
                bots, task = work[index]
                match event:
                    case Returned():
                        results[index] = event.result
                    case Raised(SetupError() as failure):
                        failures[index] = [failure]
                    case Raised(error):
                        raise error
                    case WorkerDied() if index in retried:
                        failures[index] = list(map(killed_its_worker, bots))
                    case WorkerDied():
                        retried.add(index)
                        queue.submit(index, task)
        return results, [failure for each in failures.values() for failure in each]

    def machines(self, bots: Sequence[Bot], python: str | None) -> list[Machine]:
        return [describe_machine(bots, python)]

    def submit(self, plan: Plan, bots: Sequence[Bot], path: Path) -> None:
        programs = {bot.name: self._programs[key_of(bot)] for bot in bots}
        self._units.submit(
            plan.number, task_of(plan, programs, path.absolute(), bots, self._around)
        )

    def tell(self, unit: int, request: Request) -> None:
        self._units.tell(unit, request)

    def events(self, timeout: float) -> list[UnitEvent]:
        if self._beside:
            wait([*self._units.connections(), *self._beside.connections()], timeout)
        return self._units.events(0 if self._beside else timeout)

    def close(self) -> None:
        if self._beside:
            self._beside.close()
        self._pool.close()


def _is_confined_as_root(program: Program) -> bool:
    confinement = program.confinement
    return confinement is not None and not confinement.as_nobody and os.geteuid() == 0


def _ensure_descriptors(needed: int) -> None:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if hard != resource.RLIM_INFINITY and hard < needed:
        raise HostError(
            f"too few file descriptors: this run needs {needed} open files a process, and the "
            f"limit is {hard}. Raise it with `ulimit -n 1024`"
        )
    allow_files(needed)
