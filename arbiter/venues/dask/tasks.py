"""What runs on a Dask worker.

A worker's threads share one interpreter, so a task only moves data in and out. Bots are built and
started by a child process of the task. A task writes only scratch files, so it is safe to run it
twice.
"""

import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from distributed import get_worker, secede

from arbiter.entries.prepare import build_all, moved, try_launch
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import HostError, SetupError
from arbiter.files import remove_tree
from arbiter.match.model import Bot
from arbiter.process.program import Program, Trial
from arbiter.referee.plan import Pace, Plan, UnitResult
from arbiter.transcript.writer import stored_at
from arbiter.venues.dask.bundle import unpack
from arbiter.venues.events import Progressed, Raised, Request, Result, Returned, WorkerDied
from arbiter.venues.pool import Worker
from arbiter.venues.variants import task_of
from arbiter.venues.venue import BotKey, key_of, killed_its_worker

_PROGRESS_SECONDS = 1.0


class TranscriptFile(NamedTuple):
    """A transcript on its way back from a worker."""

    content: bytes
    is_gzipped: bool


@dataclass(frozen=True)
class Order:
    """Some bots, and all that a worker needs to get them ready."""

    run: str
    """A token for the run, which is also the topic of its progress."""
    task: int
    """Its number among the run's tasks."""
    around: Surroundings
    cores: int
    bots: list[Bot]
    folders: dict[str, list[Bot]]
    """All the bots of each folder that is needed, in the order of the bundles."""


class Played(NamedTuple):
    """How a unit ended on a worker, and the games that it has."""

    ending: Returned[UnitResult] | WorkerDied
    transcript: TranscriptFile | None = None


class _ChildDiedError(Exception):
    pass


def _in_copy(bot: Bot, copy: Path) -> Bot:
    """A snapshot is found by its name, and needs no other path."""
    return bot if bot.files.snapshot else bot.with_files(moved(bot.files, str(copy)))


class _Stay:
    """The files, built programs and child processes that one run has on this worker."""

    def __init__(self) -> None:
        self.is_over = False
        self.children: set[Worker] = set()
        self.root: Path | None = None
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._copies: dict[str, Path] = {}
        self._programs: dict[BotKey, Program] = {}
        self._failures: dict[str, SetupError] = {}
        self.stopped: dict[int, int] = {}
        """By unit, the last task that is to stop after its present game."""

    def program(self, bot: Bot, order: Order, bundles: Sequence[bytes], child: Worker) -> Program:
        """Raises SetupError. A folder is unpacked and built only once."""
        files = bot.files.snapshot or bot.files.dir or ""
        with _lock:
            lock = self._locks[files]
        with lock:
            around = self.surroundings(order)
            if files and files not in self._copies:
                bundle, sharing = bundles[list(order.folders).index(files)], order.folders[files]
                copy = (
                    around.store.sources(files)
                    if bot.files.snapshot
                    else self.scratch() / Path(files).name
                )
                unpack(bundle, copy)
                here = [_in_copy(each, copy) for each in sharing]
                failures = _call(child, partial(build_all, here, around))
                self._failures |= {failure.bot: failure for failure in failures}
                self._copies[files] = copy
            if bot.name in self._failures:
                raise self._failures[bot.name]
            if key_of(bot) not in self._programs:
                there = _in_copy(bot, self._copies[files]) if files else bot
                self._programs[key_of(bot)] = _call(child, partial(try_launch, there, around))
            return self._programs[key_of(bot)]

    def surroundings(self, order: Order) -> Surroundings:
        return replace(order.around, store=Store(self._own_folder() / "store"))

    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._own_folder()))

    def _own_folder(self) -> Path:
        with _lock:
            if self.root is None:
                self.root = Path(tempfile.mkdtemp("", "pitch-", get_worker().local_directory))
        return self.root.resolve()

    @contextmanager
    def child(self, cores: int) -> Iterator[Worker]:
        with _lock:
            if self.is_over:
                raise HostError("the run has ended")
            self.children.add(child := Worker(cores))
        try:
            yield child
        finally:
            child.close()
            with _lock:
                self.children.remove(child)
            self.tidy_if_over()

    def tidy_if_over(self) -> None:
        if self.is_over and not self.children and self.root:
            remove_tree(self.root)


_lock = threading.Lock()
_stays: dict[str, _Stay] = defaultdict(_Stay)


def _stay_of(run: str) -> _Stay:
    with _lock:
        return _stays[run]


def try_bot(order: Order, *bundles: bytes) -> Trial | SetupError | None:
    """The task that builds the order's only bot, and starts it once."""
    stay, (bot,) = _stay_of(order.run), order.bots
    with stay.child(order.cores) as child:
        try:
            return stay.program(bot, order, bundles, child).trial
        except SetupError as failure:
            return failure
        except _ChildDiedError:
            return killed_its_worker(bot)


def work_on(order: Order, work: Callable[[Bot, Surroundings], Result], *bundles: bytes) -> Result:
    """The task that does some other work with the order's only bot, which has a snapshot."""
    stay, (bot,) = _stay_of(order.run), order.bots
    secede()  # it must not wait for other such work, nor keep games waiting
    around = stay.surroundings(order)
    unpack(bundles[0], around.store.sources(bot.files.snapshot or ""))
    with stay.child(0) as child:
        try:
            return _call(child, partial(work, bot, around))
        except _ChildDiedError as death:
            raise HostError(
                f"on the worker {get_worker().address}, a process died: {death}"
            ) from None


def play(order: Order, plan: Plan, earlier: bytes | None, *bundles: bytes) -> Played:
    """The task that plays a unit. `earlier` is its transcript so far."""
    stay = _stay_of(order.run)
    get_worker().log_event(order.run, (plan.number, get_worker().address))
    if plan.may_yield:  # a league counts its units itself, and its builds must not wait for them
        secede()
    with stay.child(order.cores) as child:
        path = stay.scratch() / "transcript"
        if earlier:
            path.write_bytes(earlier)
        ending: Returned[UnitResult] | WorkerDied
        try:
            ready = {bot.name: stay.program(bot, order, bundles, child) for bot in order.bots}
            task = task_of(plan, ready, path, order.bots, stay.surroundings(order))
            ending = Returned(_call(child, task, _reporter(order, plan.number, child)))
        except SetupError as failure:
            if plan.may_yield:  # a league goes on without the bot
                raise
            raise HostError(f"on the worker {get_worker().address}, {failure}") from None
        except _ChildDiedError as death:
            ending = WorkerDied(str(death))
        written = stored_at(path)
        transcript = TranscriptFile(written.read_bytes(), written != path) if written else None
        shutil.rmtree(path.parent)
        return Played(ending, transcript)


def stop_unit(run: str, unit: int, last_task: int) -> None:
    _stay_of(run).stopped[unit] = last_task


def _reporter(order: Order, unit: int, child: Worker) -> Callable[[Pace], None]:
    reported, run = monotonic(), order.run

    def report(pace: Pace) -> None:
        nonlocal reported
        if order.task <= _stay_of(run).stopped.get(unit, 0):
            child.send(Request.STOP)
        if monotonic() - reported >= _PROGRESS_SECONDS:
            reported = monotonic()
            get_worker().log_event(run, (unit, tuple(pace)))

    return report


def _call(
    child: Worker, task: Callable[[], Result], report: Callable[[Pace], None] = lambda pace: None
) -> Result:
    child.send(task)
    while isinstance(event := child.next_event(task), Progressed):
        report(event.pace)
    if isinstance(event, WorkerDied):
        raise _ChildDiedError(event.cause)
    if isinstance(event, Raised):
        raise event.error
    assert isinstance(event, Returned)
    return event.result


def end_run(run: str) -> None:
    """Stop a run's tasks and remove its files. Dask can't cancel a task that is running."""
    with _lock:
        stay = _stays[run]
        stay.is_over = True
        for child in stay.children:
            child.ask_to_leave()
    stay.tidy_if_over()
