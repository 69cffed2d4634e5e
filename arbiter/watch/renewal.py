"""Slow work that many requests may ask for at once, and that none should wait long for."""

import threading
from collections.abc import Callable


class Renewal:
    """It does the work in one thread at a time."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work, self._lock = work, threading.Lock()
        self._thread: threading.Thread | None = None

    def run(self, patience_seconds: float) -> None:
        """Begin it unless it is under way, and wait so long for its end."""
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()
            thread = self._thread
        thread.join(patience_seconds)
