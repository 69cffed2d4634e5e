"""How far a run has come, and how long the rest will take.

A start can cost as much as a hundred games, and most starts come early in a unit. So the time for
a start and the time for a game are measured apart.
"""

from collections import Counter
from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

from arbiter.referee.plan import Pace


class Forecast(NamedTuple):
    """The starts are those of the schedule. A start after a fault is not counted."""

    games: int
    total_games: int
    starts: int
    total_starts: int
    seconds_left: float | None


class Forecaster:
    """Follows the units of a run."""

    def __init__(self) -> None:
        self._starts: dict[int, Sequence[int]] = {}
        """By unfinished unit: its starts, up to and including each game."""
        self._paces: dict[int, Pace] = {}
        self._scheduled: Counter[str] = Counter()
        self._done: Counter[str] = Counter()
        self._timed: Counter[str] = Counter()
        """The part of what is done that was done in front of us."""
        self._seconds = {"games": 0.0, "starts": 0.0}
        self._began = monotonic()

    def add(self, unit: int, starts: Sequence[int], games_before: int) -> None:
        self._scheduled.update(games=len(starts), starts=starts[-1])
        self._done.update(games=games_before, starts=_starts_after(starts, games_before))
        if games_before < len(starts):
            self._starts[unit], self._paces[unit] = starts, Pace(games_before)

    def note(self, unit: int, pace: Pace) -> None:
        before, starts = self._paces[unit], self._starts[unit]
        gained = {
            "games": pace.games - before.games,
            "starts": _starts_after(starts, pace.games) - _starts_after(starts, before.games),
        }
        self._done.update(gained)
        self._timed.update(gained)
        # A unit that is taken up again counts its time from 0.
        self._seconds["games"] += max(0, pace.seconds_playing - before.seconds_playing)
        self._seconds["starts"] += max(0, pace.seconds_starting - before.seconds_starting)
        self._paces[unit] = pace

    def finish(self, unit: int) -> None:
        del self._starts[unit], self._paces[unit]

    def drop(self, unit: int) -> None:
        """As if it had never been added."""
        starts, games = self._starts.pop(unit), self._paces.pop(unit).games
        self._scheduled.subtract({"games": len(starts), "starts": starts[-1]})
        self._done.subtract({"games": games, "starts": _starts_after(starts, games)})

    @property
    def games_done(self) -> int:
        return self._done["games"]

    @property
    def games_scheduled(self) -> int:
        return self._scheduled["games"]

    def forecast(self, planned_games: int) -> Forecast:
        """Rounds that are not yet scheduled are taken to be like the others."""
        scale = planned_games / max(1, self._scheduled["games"])
        total = {"games": planned_games, "starts": round(scale * self._scheduled["starts"])}
        work_done, seconds_left = sum(self._seconds.values()), None
        if work_done and self._timed["games"] > 0:
            work_left = sum(
                (total[kind] - self._done[kind]) * seconds / max(1, self._timed[kind])
                for kind, seconds in self._seconds.items()
            )
            seconds_left = work_left / work_done * (monotonic() - self._began)
        done = self._done
        return Forecast(done["games"], planned_games, done["starts"], total["starts"], seconds_left)


def _starts_after(starts: Sequence[int], games: int) -> int:
    return starts[games - 1] if games else 0
