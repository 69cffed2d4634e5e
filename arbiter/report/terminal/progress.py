"""The progress of a run: a bar on a terminal, and elsewhere a line now and then."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from arbiter.formats.base import Gauge
from arbiter.text import printable
from arbiter.tournament.forecast import Forecast
from arbiter.tournament.observer import Progress

_GAUGE_WIDTH = 13
_LEAST_BAR = 3  # with the space on each side
_REDRAW_SECONDS = 0.1
_FIRST_LINE_SECONDS, _LONGEST_SILENCE_SECONDS = 20, 300


@contextmanager
def progress_display(title: str, may_stop_early: bool, unit: str = "games") -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _in_lines(title, may_stop_early, unit)
        return

    from rich import progress
    from rich.cells import cell_len

    from arbiter.report.terminal.console import console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=None),
        progress.TextColumn("{task.fields[figures]}"),
    )
    display = progress.Progress(
        *columns, console=console(stderr=True), auto_refresh=False, transient=True, expand=True
    )
    task, redraw_due = None, 0.0

    def show(forecast: Forecast, gauge: Gauge | None) -> None:
        nonlocal task, redraw_due
        label = _drawn(gauge) if gauge else printable(title)[:24]
        if task is None:
            task = display.add_task(label, total=forecast.total_games, figures="")
        room = display.console.width - cell_len(label) - _LEAST_BAR
        display.update(
            task,
            description=label,
            total=forecast.total_games,
            completed=forecast.games,
            figures=figures(forecast, may_stop_early, room, unit),
        )
        if monotonic() >= redraw_due:
            redraw_due = monotonic() + _REDRAW_SECONDS
            display.refresh()

    with display:
        yield show


def _in_lines(title: str, may_stop_early: bool, unit: str) -> Progress:
    pause = _FIRST_LINE_SECONDS
    due = monotonic() + pause

    def show(forecast: Forecast, gauge: Gauge | None) -> None:
        nonlocal pause, due
        if monotonic() >= due:
            pause = min(2 * pause, _LONGEST_SILENCE_SECONDS)
            due, state = monotonic() + pause, figures(forecast, may_stop_early, 100, unit)
            with suppress(OSError):
                print(
                    printable(f"{title}: {state} {_drawn(gauge) if gauge else ''}".strip()),
                    file=sys.stderr,
                )

    return show


@contextmanager
def count_display(title: str, unit: str = "games") -> Iterator[Callable[[int, int], None]]:
    """For work on games that are already played. It is told how many are done, of how many."""
    began = monotonic()
    with progress_display(title, False, unit) as show:

        def count(done: int, total: int) -> None:
            left = (monotonic() - began) * (total - done) / done if done else None
            show(Forecast(done, total, 0, 0, left), None)

        yield count


def figures(forecast: Forecast, may_stop_early: bool, room: int, unit: str = "games") -> str:
    """The fullest wording that fits into so many columns."""
    games = f"{forecast.games:,}/{forecast.total_games:,} {unit}"
    left = brief = f"{_clock(forecast.seconds_left)} left"
    if may_stop_early:
        left, brief = f"{left} at most", f"<{left}"
    wordings: tuple[str, ...] = (
        f"{games} {forecast.starts:,}/{forecast.total_starts:,} starts {left}",
        f"{games} {forecast.starts:,} starts {left}",
        f"{games} {forecast.starts:,} starts {brief}",
        f"{games} {left}",
    )
    wordings = wordings if forecast.total_starts else wordings[-1:]
    return next((each for each in wordings if len(each) <= room), f"{games} {brief}")


def _clock(seconds: float | None) -> str:
    if seconds is None:
        return "--:--"
    minutes, seconds = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        if minutes >= 60
        else f"{minutes:02}:{seconds:02}"
    )


def _drawn(gauge: Gauge) -> str:
    name, value, lower, upper = gauge
    share = min(1, max(0, (value - lower) / (upper - lower)))
    before = round(share * (_GAUGE_WIDTH - 1))
    track = "-" * before + "o" + "-" * (_GAUGE_WIDTH - 1 - before)
    return f"{name} {value:+.2f}  {lower:.2f} {track} {upper:.2f}"
