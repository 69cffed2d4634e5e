"""Worker processes on this machine, seen from their parent."""

import os
import signal
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Literal, NamedTuple

from arbiter.bots import orphans
from arbiter.bots.process import ending_of

_SECONDS_TO_LEAVE = 5


class Event(NamedTuple):
    key: Any
    kind: Literal["progress", "done", "died", "moved"]
    """`moved`: its worker died, and a cluster has already begun it elsewhere."""
    value: Any = None


class Worker:
    """It dies with the thread that starts it."""

    def __init__(self, cores: int) -> None:
        ours, theirs = socket.socketpair()
        start = "from arbiter.tournament.worker import main; main()"
        with theirs:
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

    def begin(self, task: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        with suppress(OSError):  # `next_event` will tell of its death
            self.connection.send((task, arguments))

    def next_event(self, key: Any) -> Event:
        try:
            kind, value = self.connection.recv()
        except (EOFError, OSError):
            self.close()
            return Event(key, "died", f"it {ending_of(self.process.returncode)}")
        if kind == "error":
            raise value
        return Event(key, kind, value)

    def ask_to_leave(self) -> None:
        self.process.terminate()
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
    """Runs tasks in the order given, on up to `size` workers, and replaces those that die."""

    def __init__(self, size: int, cores: int) -> None:
        orphans.adopt_orphans()
        self.size = size
        self._cores = cores
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Hashable] = {}
        self._queue: deque[tuple[Hashable, Callable[..., Any], tuple[Any, ...]]] = deque()
        self._usual_suspend = signal.signal(signal.SIGTSTP, self._suspend)

    def warm_up(self, workers: int) -> None:
        """Start workers now, so that they load while the caller does other things."""
        self._idle += [Worker(self._cores) for _ in range(min(workers, self.size))]

    def submit(self, key: Hashable, task: Callable[..., Any], *arguments: Any) -> None:
        self._queue.append((key, task, arguments))
        self._hand_out()

    def _hand_out(self) -> None:
        while self._queue and len(self._busy) < self.size:
            key, task, arguments = self._queue.popleft()
            worker = self._idle.pop() if self._idle else Worker(self._cores)
            self._busy[worker] = key
            worker.begin(task, arguments)

    def events(self, timeout: float) -> list[Event]:
        ready = wait([worker.connection for worker in self._busy], timeout)
        events = []
        for worker, key in list(self._busy.items()):
            if worker.connection in ready:
                events.append(event := worker.next_event(key))
                if event.kind != "progress":
                    del self._busy[worker]
                if event.kind == "done":
                    self._idle.append(worker)
        self._hand_out()
        return events

    def _workers(self) -> list[Worker]:
        return [*self._idle, *self._busy]

    def _suspend(self, *_: object) -> None:
        """Ctrl-Z reaches only this process, so pass it on."""
        for worker in self._workers():
            worker.process.send_signal(signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGSTOP)
        for worker in self._workers():
            worker.process.send_signal(signal.SIGCONT)

    def close(self) -> None:
        signal.signal(signal.SIGTSTP, self._usual_suspend)
        for worker in self._workers():
            worker.ask_to_leave()
        for worker in self._workers():
            worker.close()
        self._idle, self._busy = [], {}
        self._queue.clear()
