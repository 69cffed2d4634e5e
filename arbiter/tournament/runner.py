"""Playing whatever a run lacks, round by round, at any venue."""

from collections import Counter, deque
from collections.abc import Callable
from functools import cache
from time import monotonic
from typing import Protocol

from arbiter.errors import ArbiterError, HostError
from arbiter.referee.sitting import Outcome
from arbiter.schedule.formats import planned_games
from arbiter.schedule.tables import Sitting
from arbiter.stats.sprt import SequentialTest
from arbiter.tournament.entry import changed_bots
from arbiter.tournament.folder import field_of
from arbiter.tournament.pool import Event
from arbiter.tournament.run import Run
from arbiter.tournament.venue import Venue

_REFRESH_SECONDS = 0.25
_CHANGE_CHECK_SECONDS = 2.0


class Progress(Protocol):
    def __call__(self, games: int, total: int, test: SequentialTest | None) -> None: ...


class StoppedByFaultError(ArbiterError):
    """`on_fault: stop` has ended the run."""


class Runner:
    def __init__(
        self, run: Run, venue: Venue, progress: Progress, warn: Callable[[str], None]
    ) -> None:
        self._run, self._folder, self._venue = run, run.folder, venue
        self._progress, self._warn = progress, warn
        self._playing: dict[int, Sitting] = {}
        self._games: dict[int, int] = {}
        """How many each sitting holds."""
        self._games_in_all = self._total = 0
        self._deaths: Counter[int] = Counter()
        self._warned: set[tuple[str, str]] = set()
        self._change_check_due = monotonic() + _CHANGE_CHECK_SECONDS

    def play(self, meanwhile: Callable[[], None]) -> None:
        """`meanwhile` is called once, when the first sittings are under way."""
        self._meanwhile = cache(meanwhile)
        planned = planned_games(field_of(self._run.match))
        seen = 0
        while True:
            tables = self._folder.tables
            self._total = max(planned, sum(table.games for table in tables))
            self._play_all([sitting for table in tables[seen:] for sitting in table.sittings()])
            seen = len(tables)
            more = [] if self._run.is_decided() else self._run.next_tables()
            if not more:
                break
            tables += more
            self._folder.save()
        self._check_for_changes()

    def _play_all(self, sittings: list[Sitting]) -> None:
        waiting: deque[Sitting] = deque()
        for sitting in sittings:
            games = len(self._run.digest(sitting).numbers)
            self._count(sitting.number, games)
            if games < len(sitting.games):
                waiting.append(sitting)
        while (waiting or self._playing) and not self._run.is_decided():
            while waiting and len(self._playing) < self._venue.capacity():
                self._submit(waiting.popleft())
            self._meanwhile()
            self._progress(self._games_in_all, self._total, self._run.test())
            for event in self._venue.events(_REFRESH_SECONDS):
                self._handle(event)
            if monotonic() >= self._change_check_due:
                self._check_for_changes()
        self._progress(self._games_in_all, self._total, self._run.test())

    def _submit(self, sitting: Sitting) -> None:
        self._playing[sitting.number] = sitting
        self._venue.submit(self._folder.plan(sitting), self._folder.transcript(sitting))

    def _count(self, sitting: int, games: int) -> None:
        self._games_in_all += games - self._games.get(sitting, 0)
        self._games[sitting] = games

    def _handle(self, event: Event) -> None:
        sitting = self._playing.get(event.key)
        if sitting is None:
            return  # a cluster's late word of a sitting that has ended
        if event.kind == "progress":
            self._count(sitting.number, event.value)
        elif event.kind == "done":
            self._finish(sitting, event.value)
        else:
            self._note_death(sitting, event.value)
            if event.kind == "died":
                self._submit(sitting)

    def _finish(self, sitting: Sitting, outcome: Outcome) -> None:
        del self._playing[sitting.number]
        self._run.remember(sitting, outcome.digest)
        self._count(sitting.number, len(outcome.digest.numbers))
        for bot in self._run.match.bots if outcome.hogs else ():
            if bot.name in outcome.hogs:
                cure = "it escapes `pause`" if bot.pause else "set `pause: true` to stop that"
                problem = "uses the processor out of its turn, which slows the other bots"
                self._warn_once(bot.name, "hog", f"{bot.name} {problem}; {cure}")
        if fault := outcome.stopped_by:
            name = self._folder.header(sitting).bots[fault.seat]
            raise StoppedByFaultError(
                f"`on_fault: stop` has stopped the run at a fault by {name} ({fault.kind}). "
                f"{fault.detail}"
            )

    def _note_death(self, sitting: Sitting, cause: str) -> None:
        self._deaths[sitting.number] += 1
        bots = ", ".join(dict.fromkeys(self._folder.header(sitting).bots))
        died = f"the worker of sitting {sitting.number} died ({cause})"
        if self._deaths[sitting.number] > 1:
            self._folder.note(f"{died} a second time; the run stopped")
            raise HostError(
                f"{died} a second time. The bots at that table are {bots}: one of them may be "
                "killing it or using up the memory, which `sandbox: true` prevents"
            )
        self._folder.note(f"{died}; the sitting was taken up again")
        self._warn(f"{died}; the sitting is taken up again")

    def _check_for_changes(self) -> None:
        started = monotonic()
        for name, files in changed_bots(self._folder).items():
            message = f"the program of {name} has changed during the run ({files[0]})"
            self._warn_once(name, "change", f"{message}; its games may not be comparable")
        # A large field takes long to check, and is checked less often.
        self._change_check_due = monotonic() + max(
            _CHANGE_CHECK_SECONDS, 100 * (monotonic() - started)
        )

    def _warn_once(self, bot: str, about: str, message: str) -> None:
        if (bot, about) not in self._warned:
            self._warned.add((bot, about))
            self._folder.note(message)
            self._warn(message)
