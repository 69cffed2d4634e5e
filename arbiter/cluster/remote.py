"""What runs on a Dask worker.

A worker's threads share one interpreter, so a task only fetches and carries: whatever starts a
bot happens in a child process of the task's own. A task writes nothing but scratch files, so
running it twice does no harm.
"""

import pickle
import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from distributed import get_worker

from arbiter import __version__
from arbiter.cluster.bundle import moved, unpack
from arbiter.config.match import Bot
from arbiter.errors import HostError, InputError
from arbiter.referee.sitting import Outcome, Plan, Seat
from arbiter.tournament.pool import Worker
from arbiter.tournament.prepare import build_all, cannot_play, try_launch
from arbiter.tournament.site import Site
from arbiter.tournament.venue import WORKER_DIED
from arbiter.tournament.worker import sit
from arbiter.transcript.writer import stored_at

_PROGRESS_SECONDS = 1.0


class Transcript(NamedTuple):
    content: bytes
    is_gzipped: bool


@dataclass(frozen=True)
class Order:
    """Get some bots ready and, if there is a plan, play it."""

    run: str
    """A token for the run, which is also the topic of its progress."""
    site: Site
    cores: int
    bots: list[Bot]
    folders: dict[str, list[Bot]]
    """All the bots of each folder that is needed, in the order of the bundles."""
    plan: Plan | None = None
    earlier: bytes | None = None
    """The transcript so far."""


class Played(NamedTuple):
    outcome: Outcome | str
    """Or how the child died."""
    transcript: Transcript | None


class _ChildDiedError(Exception):
    pass


class _Stay:
    """All that one run has on this worker."""

    def __init__(self) -> None:
        self.is_over = False
        self.children: set[Worker] = set()
        self.root: Path | None = None
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._copies: dict[str, Path] = {}
        self._seats: dict[str, Seat | str] = {}

    def seat(self, bot: Bot, order: Order, bundles: dict[str, bytes], child: Worker) -> Seat | str:
        """The bot's seat, or why it has none. A folder is unpacked and built only once."""
        with _lock:
            lock = self._locks[bot.dir or ""]
        with lock:
            if bot.dir and bot.dir not in self._copies:
                unpack(bundles[bot.dir], copy := self.scratch() / Path(bot.dir).name)
                sharing = [moved(each, copy) for each in order.folders[bot.dir]]
                self._seats |= _call(child, build_all, sharing, order.site)
                self._copies[bot.dir] = copy
            if bot.name not in self._seats:
                here = moved(bot, self._copies[bot.dir]) if bot.dir else bot
                self._seats[bot.name] = _call(child, try_launch, here, order.site)
            return self._seats[bot.name]

    def scratch(self) -> Path:
        with _lock:
            if self.root is None:
                self.root = Path(tempfile.mkdtemp("", "pitch-", get_worker().local_directory))
        return Path(tempfile.mkdtemp(dir=self.root)).resolve()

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
            shutil.rmtree(self.root, ignore_errors=True)


_lock = threading.Lock()
_stays: dict[str, _Stay] = defaultdict(_Stay)


def carry_out(version: str, pickled_order: bytes, *bundles: bytes) -> dict[str, str] | Played:
    """The one task. Its name and first argument must stay, so that any two versions can tell."""
    if version != __version__:
        raise InputError(version_mismatch(get_worker().address, __version__, version))
    order: Order = pickle.loads(pickled_order)
    with _lock:
        stay = _stays[order.run]
    if order.plan:
        get_worker().log_event(order.run, (order.plan.header.sitting, None))
    by_folder = dict(zip(order.folders, bundles, strict=True))
    with stay.child(order.cores) as child:
        try:
            seats = {bot.name: stay.seat(bot, order, by_folder, child) for bot in order.bots}
        except _ChildDiedError as death:
            died = dict.fromkeys((bot.name for bot in order.bots), WORKER_DIED)
            return Played(str(death), None) if order.plan else died
        failures = {name: seat for name, seat in seats.items() if isinstance(seat, str)}
        if order.plan is None:
            return failures
        for name, problem in failures.items():
            raise HostError(f"on the worker {get_worker().address}, {cannot_play(name, problem)}")
        return _play(order, order.plan, seats, child, stay.scratch())


def _play(
    order: Order, plan: Plan, seats: dict[str, Seat | str], child: Worker, folder: Path
) -> Played:
    reported = monotonic()

    def report(games: int) -> None:
        nonlocal reported
        if monotonic() - reported >= _PROGRESS_SECONDS:
            reported = monotonic()
            get_worker().log_event(order.run, (plan.header.sitting, games))

    path = folder / "transcript"
    if order.earlier:
        path.write_bytes(order.earlier)
    try:
        outcome = _call(child, sit, plan, [seats[n] for n in plan.header.bots], path, report=report)
    except _ChildDiedError as death:
        outcome = str(death)
    written = stored_at(path)
    played = Played(outcome, Transcript(written.read_bytes(), written != path) if written else None)
    shutil.rmtree(folder)
    return played


def _call(
    child: Worker,
    task: Callable[..., Any],
    *arguments: Any,
    report: Callable[[int], None] = lambda games: None,
) -> Any:
    child.begin(task, arguments)
    while (event := child.next_event(None)).kind == "progress":
        report(event.value)
    if event.kind == "died":
        raise _ChildDiedError(event.value)
    return event.value


def end_run(run: str) -> None:
    """Stop a run's tasks, which cancelling does not do, and remove its files."""
    with _lock:
        stay = _stays[run]
        stay.is_over = True
        for child in stay.children:
            child.ask_to_leave()
    stay.tidy_if_over()


def version_mismatch(worker: str, theirs: str | None, ours: str) -> str:
    has = f"version {theirs} of" if theirs else "no"
    return (
        f"the worker {worker} has {has} pitch-arbiter, and this is version {ours}. Install the "
        "same version on every worker and on the scheduler, and start them again"
    )
