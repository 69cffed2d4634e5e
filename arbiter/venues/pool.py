"""Worker processes on this machine, seen from their parent."""

import os
import signal
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import ClassVar, Generic, TypeVar, cast

from arbiter.errors import HostError
from arbiter.process import orphans
from arbiter.process.process import ending_of
from arbiter.venues import worker as worker_module
from arbiter.venues.events import (
    Paused,
    Progressed,
    Raised,
    Request,
    Result,
    Returned,
    TaskEvent,
    WorkerDied,
)

_SECONDS_TO_HEAR, _SECONDS_TO_LEAVE = 0.2, 5

_Key = TypeVar("_Key", bound=Hashable)

Counting = Callable[[int, int], None]
"""It is told how many tasks are done, and how many there are."""


@contextmanager
def _as_host_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HostError(f"can't start a worker: {error.strerror}; try fewer --jobs") from None


class Worker:
    """A process that runs one task at a time. It dies with the thread that starts it."""

    def __init__(self, cores: int) -> None:
        ours, theirs = socket.socketpair()
        start = f"from {worker_module.__name__} import main; main()"
        with theirs, _as_host_error():
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    start,
                    *map(str, (theirs.fileno(), os.getpid(), cores)),
                ],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        orphans.started.add(self.process.pid)
        self.connection = Connection(ours.detach())

    def send(self, message: Callable[[], object] | Request) -> None:
        with suppress(OSError):  # `next_event` will tell of its death
            self.connection.send(message)

    def next_event(self, task: Callable[[], Result]) -> TaskEvent[Result]:
        """`task` is the one that was begun last. It gives the result its type."""
        try:
            return cast(TaskEvent[Result], self.connection.recv())
        except (EOFError, OSError):
            self.close()
            return WorkerDied(f"it {ending_of(self.process.returncode)}")

    def ask_to_leave(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(_SECONDS_TO_HEAR)
        except subprocess.TimeoutExpired:
            # It may be suspended. This is not sent at once, since two signals together can both go
            # to a thread that NumPy has started, and then Python hears neither.
            self.process.send_signal(signal.SIGCONT)

    def close(self) -> None:
        self.ask_to_leave()
        if not self.connection.closed:
            wait([self.connection], _SECONDS_TO_LEAVE)
        try:
            self.process.wait(_SECONDS_TO_LEAVE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.connection.close()
        orphans.started.discard(self.process.pid)
        orphans.sweep()


class Pool:
    """Lends up to `size` workers, and starts new ones in place of those that die.

    A worker whose task is paused does not count.
    """

    _open: ClassVar[list["Pool"]] = []

    def __init__(self, size: int, cores: int) -> None:
        orphans.adopt_orphans()
        self.size = size
        self._cores = cores
        self._idle: list[Worker] = []
        self._lent: set[Worker] = set()
        self._paused: set[Worker] = set()
        self._open.append(self)
        self._usual_suspend = signal.signal(signal.SIGTSTP, self._suspend)

    def warm_up(self, workers: int) -> None:
        """Start workers now, so that they load while the caller does other things."""
        self._idle += [Worker(self._cores) for _ in range(min(workers, self.size))]

    def borrow(self) -> Worker | None:
        if len(self._lent) - len(self._paused) >= self.size:
            return None
        self._lent.add(worker := self._idle.pop() if self._idle else Worker(self._cores))
        return worker

    def give_back(self, worker: Worker) -> None:
        self._lent.remove(worker)
        self._paused.discard(worker)
        if not worker.connection.closed:
            self._idle.append(worker)
        self._close_spare()

    def set_paused(self, worker: Worker, is_paused: bool) -> None:
        (self._paused.add if is_paused else self._paused.discard)(worker)
        self._close_spare()

    def _close_spare(self) -> None:
        """Each holds a core that a paused worker wants back."""
        while self._idle and len(self._workers()) - len(self._paused) > self.size:
            self._idle.pop().close()

    def _workers(self) -> list[Worker]:
        return [*self._idle, *self._lent]

    def _suspend(self, *_: object) -> None:
        """Ctrl-Z reaches only this process, so pass it on."""
        workers = [worker for pool in self._open for worker in pool._workers()]
        for worker in workers:
            worker.process.send_signal(signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGSTOP)
        for worker in workers:
            worker.process.send_signal(signal.SIGCONT)

    def close(self) -> None:
        self._open.remove(self)
        signal.signal(signal.SIGTSTP, self._usual_suspend)
        for worker in self._workers():
            worker.process.terminate()  # so that all leave at the same time
        for worker in self._workers():
            worker.close()
        self._idle, self._lent = [], set()


class TaskQueue(Generic[_Key, Result]):
    """Runs tasks that have one type of result, in the order given, on the workers of a pool."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._waiting: deque[tuple[_Key, Callable[[], Result]]] = deque()
        self._running: dict[Worker, tuple[_Key, Callable[[], Result]]] = {}

    def submit(self, key: _Key, task: Callable[[], Result]) -> None:
        """The task must be one that pickle can send, such as a `partial` of a function."""
        self._waiting.append((key, task))
        self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting and (worker := self._pool.borrow()):
            _, task = self._running[worker] = self._waiting.popleft()
            worker.send(task)

    def __len__(self) -> int:
        return len(self._waiting) + len(self._running)

    def running(self) -> list[_Key]:
        return [key for key, _ in self._running.values()]

    def connections(self) -> list[Connection]:
        return [worker.connection for worker in self._running]

    def tell(self, key: _Key, request: Request) -> None:
        for worker in (each for each, (own, _) in self._running.items() if own == key):
            self._pool.set_paused(worker, False)
            worker.send(request)

    def events(self, timeout: float) -> list[tuple[_Key, TaskEvent[Result]]]:
        ready = wait(self.connections(), timeout)
        events = []
        for worker, (key, task) in list(self._running.items()):
            if worker.connection in ready:
                events.append((key, event := worker.next_event(task)))
                if isinstance(event, Paused):
                    self._pool.set_paused(worker, True)
                elif not isinstance(event, Progressed):
                    del self._running[worker]
                    self._pool.give_back(worker)
        self._hand_out()
        return events


def results_of(
    pool: Pool, tasks: Sequence[Callable[[], Result]], counting: Counting
) -> list[Result]:
    """In the order of the tasks. The first failure is raised."""
    queue: TaskQueue[int, Result] = TaskQueue(pool)
    for index, task in enumerate(tasks):
        queue.submit(index, task)
    done: dict[int, Result] = {}
    while len(done) < len(tasks):
        counting(len(done), len(tasks))
        for index, event in queue.events(1):
            match event:
                case Returned():
                    done[index] = event.result
                case Raised():
                    raise event.error
                case WorkerDied():
                    raise HostError(f"a worker died ({event.cause}); try again")
    return [done[index] for index in range(len(tasks))]
