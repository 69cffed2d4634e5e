"""How a command hears of a run while it is being played."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from arbiter.formats.base import Gauge
from arbiter.tournament.forecast import Forecast


class Progress(Protocol):
    """Is told, several times a second, how far the run has come."""

    def __call__(self, forecast: Forecast, gauge: Gauge | None) -> None: ...


class Observer:
    """This one ignores everything. A command overrides what it wants to show."""

    def warn(self, message: str) -> None:
        pass

    def tell(self, message: str) -> None:
        pass

    @contextmanager
    def playing(self, name: str, may_stop_early: bool) -> Iterator[Progress]:
        """Lasts from the first game to the last."""
        yield lambda forecast, gauge: None

    def meanwhile(self) -> None:
        """Is called once, when the first games are under way and there is time for slow work."""

    @contextmanager
    def resumable(self, folder: Path) -> Iterator[None]:
        """Lasts for as long as an error would leave a run that `resume` can go on with."""
        yield
