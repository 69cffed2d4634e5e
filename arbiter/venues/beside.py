"""Work that goes on beside the games, such as builds, in workers that hold no core."""

from collections.abc import Callable, Hashable, KeysView
from multiprocessing.connection import Connection
from time import monotonic
from typing import Generic, TypeVar

from arbiter.venues.events import Raised, Result, Returned, WorkerDied
from arbiter.venues.pool import Pool, TaskQueue

_Key = TypeVar("_Key", bound=Hashable)


class SideWork(Generic[_Key, Result]):
    """It runs `size` tasks at once. One that takes long no longer counts, so it blocks nobody."""

    def __init__(self, size: int, slow_seconds: float = 5, most_slow: int = 16) -> None:
        self._slow_seconds, self._most_slow = slow_seconds, most_slow
        self._size, self._pool = size, Pool(size, cores=0)
        self._queue: TaskQueue[_Key, Result] = TaskQueue(self._pool)
        self._tasks: dict[_Key, Callable[[], Result]] = {}
        self._began: dict[_Key, float] = {}
        self._retried: set[_Key] = set()

    @property
    def has_room(self) -> bool:
        return len(self._queue) < self._pool.size

    @property
    def keys(self) -> KeysView[_Key]:
        return self._tasks.keys()

    def submit(self, key: _Key, task: Callable[[], Result]) -> None:
        self._tasks[key] = task
        self._queue.submit(key, task)

    def connections(self) -> list[Connection]:
        return self._queue.connections()

    def ended(
        self, timeout: float = 0
    ) -> list[tuple[_Key, Returned[Result] | Raised | WorkerDied]]:
        """A task whose worker dies is tried once more."""
        now = monotonic()
        self._began = {key: self._began.get(key, now) for key in self._queue.running()}
        slow = sum(now - began > self._slow_seconds for began in self._began.values())
        self._pool.size = self._size + min(slow, self._most_slow)
        ended: list[tuple[_Key, Returned[Result] | Raised | WorkerDied]] = []
        for key, event in self._queue.events(timeout):
            if isinstance(event, WorkerDied) and key not in self._retried:
                self._retried.add(key)
                self._queue.submit(key, self._tasks[key])
            elif isinstance(event, Returned | Raised | WorkerDied):
                del self._tasks[key]
                self._began.pop(key, None)
                self._retried.discard(key)
                ended.append((key, event))
        return ended

    def close(self) -> None:
        self._pool.close()
