"""A Dask cluster as a venue.

Only this process writes to the run folder, and it takes one result for each unit that it has
submitted. So no game can count twice, even if Dask runs a task twice.

When a worker leaves, Dask starts its tasks again on other workers. We notice that because a unit
begins a second time. The runner hears of it only if the first worker died, since a worker that
leaves in good order says nothing about the bots.
"""

from __future__ import annotations  # Future is generic only in newer versions of Dask

import math
import pickle
import queue
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Future, KilledWorker

from arbiter import __version__
from arbiter.cluster.remote import carry_out
from arbiter.entries.building.toolchains import describe_machine
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import ArbiterError, HostError, SetupError
from arbiter.files import replacing
from arbiter.match.model import Bot
from arbiter.process.program import Trial
from arbiter.referee.plan import Pace, Plan
from arbiter.runs.stored.history import Machine
from arbiter.transcript.writer import gzipped, stored_at
from arbiter.venues.dask.bundle import pack
from arbiter.venues.dask.connection import SchedulerConnection
from arbiter.venues.dask.roster import Roster
from arbiter.venues.dask.tasks import Order, Played, end_run, play, stop_unit, try_bot, work_on
from arbiter.venues.events import Progressed, Raised, Request, Result, WorkerDied
from arbiter.venues.room import Room, room_here
from arbiter.venues.venue import UnitEvent, by_files, killed_its_worker

_WAIT_SECONDS = 0.25
_NO_UNIT = 0
_GIVEN_UP = WorkerDied("Dask gave the task up", has_kept_games=False)
_LEFT_WITHOUT_NOTICE = WorkerDied(
    "it left the cluster without notice", is_restarted=True, has_kept_games=False
)


class _GivenUpError(Exception):
    """Dask gave a task up after it lost several workers, but the last one left in good order."""


class Cluster:
    """Plays each unit as a Dask task."""

    builds_here = False

    def __init__(
        self,
        cores: int,
        address: str,
        jobs: int | None,
        warn: Callable[[str], None],
        tls: dict[str, str],
    ) -> None:
        connection = SchedulerConnection(address, tls)
        self._client, self._ask = connection.client, connection.ask
        self._roster, self._jobs = Roster(connection, warn), jobs
        self._cores, self._around = cores, Surroundings()
        self._preparing: list[tuple[Bot, Future[Trial | SetupError | None]]] = []
        self._folders: dict[str, list[Bot]] = {}
        self._token = f"pitch-{secrets.token_hex(8)}"
        self._bundles: dict[str, Future[bytes]] = {}
        self._playing: dict[int, tuple[Future[Played], Plan, Sequence[Bot], Path]] = {}
        self._sent_to: dict[int, str | None] = {}
        self._begun_on: dict[int, str] = {}
        self._messages: queue.SimpleQueue[tuple[int, Future[Played] | Sequence[Any] | str]] = (
            queue.SimpleQueue()
        )
        """About a unit: its finished task, its pace, or the worker that has begun it."""
        self._tasks = 0
        self._trials: dict[str, Trial] = {}
        self._client.subscribe_topic(self._token, lambda event: self._messages.put(event[1]))

    def capacity(self) -> int:
        threads = self._roster.threads()
        return min(self._jobs or threads, threads) or 1

    def jobs(self) -> int:
        return self.capacity()

    def rooms(self) -> dict[Room, int]:
        found = self._ask(self._client.run, room_here, on_error="ignore")
        threads = self._ask(self._client.nthreads)
        by_machine = {room.machine: room for room in found.values()}
        jobs: Counter[Room] = Counter()
        for worker, room in found.items():
            jobs[by_machine[room.machine]] += threads.get(worker, 0)
        share = min(1, self.capacity() / max(1, jobs.total()))
        return {room: math.ceil(share * count) for room, count in jobs.items()}

    def limit_jobs(self, jobs: int) -> None:
        self._jobs = jobs

    def trials(self) -> dict[str, Trial]:
        return self._trials

    def build(self, bots: Sequence[Bot], around: Surroundings) -> list[SetupError]:
        """Each worker builds a folder when it first needs it, so `try_launch` has the failures."""
        return []

    def try_launch(self, bots: Sequence[Bot], around: Surroundings) -> list[SetupError]:
        self._around = around
        self._folders |= by_files(bots)
        self._roster.threads()
        trials = [(bot, self._submit_trial(bot)) for bot in bots]
        return [failure for bot, trial in trials for failure in self._failures(bot, trial)]

    def prepare(self, bot: Bot, around: Surroundings) -> None:
        self._around = around
        self._folders |= by_files([bot])
        self._roster.threads()
        self._preparing.append((bot, trial := self._submit_trial(bot)))
        trial.add_done_callback(lambda done: self._messages.put((_NO_UNIT, "")))

    def prepared(self) -> list[tuple[Bot, ArbiterError | None]]:
        results: list[tuple[Bot, ArbiterError | None]] = []
        for bot, trial in [each for each in self._preparing if each[1].done()]:
            self._preparing = [each for each in self._preparing if each[1] is not trial]
            try:
                results.append((bot, next(iter(self._failures(bot, trial)), None)))
            except HostError as error:
                results.append((bot, error))
        return results

    def forget(self, bot: Bot) -> None:
        self._bundles.pop(bot.files.snapshot or "", None)

    def work_on(
        self, bot: Bot, around: Surroundings, work: Callable[[Bot, Surroundings], Result]
    ) -> Result:
        """Call `work` on a worker that has the bot's snapshot, and wait for it."""
        self._around, self._folders = around, by_files([bot])
        self._roster.threads()
        task = self._submit([bot], lambda order: partial(work_on, order, work))
        self._wait_for(task)
        with suppress(_GivenUpError):
            if (result := self._result(task)) is not None:
                return result
        raise HostError("the cluster lost the workers that had this task")

    def _wait_for(self, task: Future[Any]) -> None:
        done = threading.Event()
        task.add_done_callback(lambda _: done.set())
        while not done.wait(_WAIT_SECONDS):
            self._roster.threads()  # a worker that joins with a wrong version may never answer

    def _submit_trial(self, bot: Bot) -> Future[Trial | SetupError | None]:
        return self._submit([bot], lambda order: partial(try_bot, order))

    def _failures(self, bot: Bot, trial: Future[Trial | SetupError | None]) -> list[SetupError]:
        self._wait_for(trial)
        try:
            result = self._result(trial) or killed_its_worker(bot)
        except _GivenUpError:
            return self._failures(bot, self._submit_trial(bot))
        if isinstance(result, SetupError):
            return [result]
        self._trials[bot.name] = result
        return []

    def machines(self, bots: Sequence[Bot], python: str | None) -> list[Machine]:
        asked = (describe_machine, bots, python)
        found = self._ask(self._client.run, *asked, on_error="ignore").values()
        return list({machine.name: machine for machine in found}.values())

    def submit(self, plan: Plan, bots: Sequence[Bot], path: Path) -> None:
        unit, earlier = plan.number, stored_at(path)
        self._begun_on.pop(unit, None)
        content = earlier.read_bytes() if earlier else None
        # Left alone, Dask queues a task where its bundles are, and leaves other workers idle.
        busy = (self._begun_on.get(each) or self._sent_to[each] for each in self._playing)
        worker = self._sent_to[unit] = self._roster.least_busy(Counter(filter(None, busy)))
        future = self._submit(bots, lambda order: partial(play, order, plan, content), worker)
        self._playing[unit] = (future, plan, bots, path)
        future.add_done_callback(lambda done: self._messages.put((unit, done)))

    def tell(self, unit: int, request: Request) -> None:
        """A paused task would hold its games back, and lose them if its worker left."""
        self._ask(self._client.run, stop_unit, self._token, unit, self._tasks, on_error="ignore")

    def _submit(
        self,
        bots: Sequence[Bot],
        task_for: Callable[[Order], Callable[..., Result]],
        worker: str | None = None,
    ) -> Future[Result]:
        """On the worker, the task is called with the bundles of the bots' folders."""
        folders = {files: self._folders[files] for files in by_files(bots)}
        for folder in folders:
            # Dask sends a task's result to each worker once, and computes it again if it is lost.
            if folder not in self._bundles or self._bundles[folder].status == "error":
                self._bundles[folder] = self._task(
                    bytes, pack(folders[folder][0].files, self._around)
                )
        order = Order(self._token, self._tasks + 1, self._around, self._cores, list(bots), folders)
        bundles = (self._bundles[folder] for folder in folders)
        wish = {"workers": [worker], "allow_other_workers": True} if worker else {}
        return self._task(carry_out, __version__, pickle.dumps(task_for(order)), *bundles, **wish)

    def _task(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Future[Any]:
        self._tasks += 1
        key = f"{self._token}-{self._tasks}"
        future: Future[Any] = self._ask(
            self._client.submit, function, *arguments, key=key, priority=-self._tasks, **options
        )
        return future

    def events(self, timeout: float) -> list[UnitEvent]:
        self._roster.threads()
        try:
            unit, message = self._messages.get(timeout=timeout)
        except queue.Empty:
            return []
        if unit not in self._playing:
            return []
        if isinstance(message, list | tuple):
            return [(unit, Progressed(Pace(*message)))]
        if isinstance(message, str):
            earlier_worker, self._begun_on[unit] = self._begun_on.get(unit), message
            if earlier_worker and self._roster.has_died(earlier_worker):
                return [(unit, _LEFT_WITHOUT_NOTICE)]
            return []
        future, plan, bots, path = self._playing.pop(unit)
        try:
            played = self._result(future) or Played(_GIVEN_UP)
        except _GivenUpError:
            self.submit(plan, bots, path)
            return []
        except SetupError as failure:
            return [(unit, Raised(failure))]
        if transcript := played.transcript:
            kept, other = (gzipped(path), path) if transcript.is_gzipped else (path, gzipped(path))
            with replacing(kept) as file:
                file.write(transcript.content)
            other.unlink(missing_ok=True)
        return [(unit, played.ending)]

    def _result(self, future: Future[Result]) -> Result | None:
        """None if the task killed its workers."""
        try:
            result: Result = self._ask(future.result)
            return result
        except KilledWorker as error:
            if self._roster.has_died(error.last_worker.address):
                return None
            raise _GivenUpError from None

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.cancel([future for future, *_ in self._playing.values()])
                self._client.run(end_run, self._token, on_error="ignore", callback_timeout=10)
        with suppress(Exception):
            self._client.close(timeout=5)
