"""Playing games in the command's own process. A run uses worker processes instead."""

from collections.abc import Iterator
from contextlib import contextmanager

from arbiter.process import orphans
from arbiter.process.program import BotError


@contextmanager
def hosting() -> Iterator[None]:
    """Stops every process that was started inside the block, however the block ends."""
    orphans.adopt_orphans()
    try:
        yield
    finally:
        orphans.kill_all()


class InProcess:
    """A player with no process to start or stop. A subclass adds `ask`."""

    def launch(self) -> None:
        pass

    def begin_game(self) -> None:
        pass

    def fail(self, error: BotError) -> None:
        pass

    def end_game(self, unsent: str) -> None:
        pass
