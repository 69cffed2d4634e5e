"""Playing whatever a run lacks, round by round, at any venue."""

from collections import Counter, deque
from functools import cache
from time import monotonic
from typing import Protocol

from arbiter.errors import ArbiterError, HostError
from arbiter.referee.plan import UnitResult
from arbiter.runs.run import Run
from arbiter.runs.wrong_rounds import WrongRound, batch_after, differs
from arbiter.schedule.lifetimes import Lifetimes
from arbiter.schedule.tables import Sitting, Table
from arbiter.schedule.units import Unit, units_of
from arbiter.text import indented
from arbiter.tournament.changes import changed_in_place
from arbiter.tournament.forecast import Forecaster
from arbiter.tournament.observer import Observer, Progress
from arbiter.venues.events import Progressed, Raised, Returned, TaskEvent, WorkerDied
from arbiter.venues.venue import Venue

_REFRESH_SECONDS = 0.25
_CHANGE_CHECK_SECONDS = 2.0


class StoppedByFaultError(ArbiterError):
    """`on_fault: stop` has ended the run."""


class Planner(Protocol):
    """Plans and stores more rounds once all scheduled games are played, as a league needs."""

    def add_round(self) -> bool:
        """Is called when every game is played. Returns whether it has stored more tables."""

    def games_to_come(self) -> int:
        """About how many the rounds that it has not yet added will have."""


class Runner:
    """Hands the units of a run to a venue, and asks the format for more until it has none."""

    def __init__(
        self,
        run: Run,
        venue: Venue,
        observer: Observer,
        first: int = 0,
        planner: Planner | None = None,
    ) -> None:
        """The tables before index `first` must be finished. The progress leaves them out."""
        self._first, self._planner = first, planner
        self._games_before = sum(table.games for table in run.folder.tables[:first])
        self._run, self._folder, self._venue = run, run.folder, venue
        self._observer, self._warn = observer, observer.warn
        self._meanwhile = cache(observer.meanwhile)
        self._waiting: deque[tuple[Unit, Lifetimes]] = deque()
        self._playing: dict[int, tuple[Unit, Lifetimes]] = {}
        self._scheduled, self._total = first, 0
        """The tables that have been queued, and the games that the run will have."""
        self._may_have_more = True
        self._forecaster = Forecaster()
        self._deaths: Counter[int] = Counter()
        self._warned: set[tuple[str, str]] = set()
        self._change_check_due = monotonic() + _CHANGE_CHECK_SECONDS

    def play(self) -> None:
        name, may_stop_early = self._folder.match.name, self._folder.rounds.may_stop_early
        with self._observer.playing(name, may_stop_early) as progress:
            self._play_all(progress)
        self._check_for_changes()

    def _play_all(self, progress: Progress) -> None:
        while self._submit_more():
            self._meanwhile()
            self._report(progress)
            for number, event in self._venue.events(_REFRESH_SECONDS):
                if number in self._playing:  # a cluster may report late on one that has ended
                    self._handle(*self._playing[number], event)
            if monotonic() >= self._change_check_due:
                self._check_for_changes()
        self._report(progress)

    def _submit_more(self) -> bool:
        """Returns whether the run goes on."""
        while not self._run.is_decided():
            while self._waiting and len(self._playing) < self._venue.capacity():
                self._submit(*self._waiting.popleft())
            if self._waiting or not self._may_have_more or not self._queue_next_batch():
                if self._playing or not (self._planner and self._planner.add_round()):
                    return bool(self._playing)
                self._may_have_more = True
        return False

    def _queue_next_batch(self) -> bool:
        """Its tables replace stored ones that don't follow from the results."""
        batch = batch_after(self._run, self._scheduled)
        if batch is not None and differs(self._run, self._scheduled, batch):
            self._set_later_rounds_aside()
        if not batch:
            self._may_have_more = False  # until there are new results
            return False
        if self._scheduled == len(self._folder.tables):
            self._folder.add_tables(batch)
            self._folder.save()
        self._queue(batch)
        return True

    def _set_later_rounds_aside(self) -> None:
        problem = WrongRound(self._run, self._scheduled).problem
        aside = self._run.set_aside_after(self._scheduled)
        message = (
            f"{problem}, so the run is played again from there. The old transcripts of those "
            f"games are kept in {aside}"
        )
        self._folder.note(message)
        self._warn(message)

    def _queue(self, batch: list[Table]) -> None:
        first, self._scheduled = self._scheduled, self._scheduled + len(batch)
        units = units_of(self._folder.tables[: self._scheduled], self._folder.blocks, first)
        for unit in units:
            games = self._run.transcripts.games_of(unit)
            lifetimes = self._run.match.lifetimes(unit)
            self._forecaster.add(unit.number, lifetimes.starts, games)
            if games < unit.games:
                self._waiting.append((unit, lifetimes))
        self._total = self._run.planned_games() - self._games_before
        self._total += self._planner.games_to_come() if self._planner else 0
        if first == self._first:
            self._tell_of_idle_jobs(units)

    def _tell_of_idle_jobs(self, units: list[Unit]) -> None:
        if self._run.match.units is None and any(unit.sittings[1:] for unit in units):
            jobs = min(sum(self._venue.rooms().values()), self._venue.capacity())
            if jobs >= 2 * len(units):
                self._observer.tell(
                    f"note: a round has {len(units)} units of work, so most of the {jobs} jobs "
                    "are idle. If the bots think for longer than they take to start, set "
                    f"`units: {jobs}`"
                )

    def _report(self, progress: Progress) -> None:
        rule = self._run.stopping_rule
        progress(self._forecaster.forecast(self._total), rule.gauge() if rule else None)

    def _submit(self, unit: Unit, lifetimes: Lifetimes) -> None:
        self._playing[unit.number] = unit, lifetimes
        path = self._folder.transcript(unit)
        self._venue.submit(self._folder.plan(unit, lifetimes), path)

    def _handle(self, unit: Unit, lifetimes: Lifetimes, event: TaskEvent[UnitResult]) -> None:
        match event:
            case Progressed():
                self._forecaster.note(unit.number, event.pace)
            case Returned():
                self._finish(unit, event.result)
            case Raised():
                raise event.error
            case WorkerDied():
                self._note_death(unit, event)
                if not event.is_restarted:
                    self._submit(unit, lifetimes)

    def _finish(self, unit: Unit, result: UnitResult) -> None:
        del self._playing[unit.number]
        self._run.transcripts.remember(unit, result.digests)
        self._forecaster.note(unit.number, result.pace)
        self._forecaster.finish(unit.number)
        self._may_have_more = True
        for bot in self._run.match.bots if result.hogs else ():
            if bot.name in result.hogs:
                advice = (
                    "it escapes `pause`" if bot.terms.pause else "set `pause: true` to stop that"
                )
                problem = "uses the processor out of its turn, which slows the other bots"
                self._warn_once(bot.name, "hog", f"{bot.name} {problem}; {advice}")
        if result.stopped_by:
            name, fault = result.stopped_by
            raise StoppedByFaultError(
                f"`on_fault: stop` has stopped the run at a fault by {name} ({fault.kind}). "
                f"{indented(fault.detail, 2)}"
            )

    def _note_death(self, unit: Unit, death: WorkerDied) -> None:
        sitting = self._first_unfinished(unit)
        self._deaths[sitting.number] += 1
        suspects = [sitting] if death.has_kept_games else unit.sittings
        bots = ", ".join(
            dict.fromkeys(bot for s in suspects for bot in self._folder.header(s).bots)
        )
        where = "in its unit of work" if suspects[1:] else "at that table"
        died = f"the worker of sitting {sitting.number} died ({death.cause})"
        if self._deaths[sitting.number] > 1:
            self._folder.note(f"{died} a second time; the run stopped")
            raise HostError(
                f"{died} a second time. The bots {where} are {bots}: one of them may be "
                "killing it or using up the memory, which `sandbox: true` prevents"
            )
        self._folder.note(f"{died}; the sitting was taken up again")
        self._warn(f"{died}; the sitting is taken up again")

    def _first_unfinished(self, unit: Unit) -> Sitting:
        written = Run(self._folder)
        unfinished = (s for s in unit.sittings if len(written.digest(s).numbers) < len(s.games))
        return next(unfinished, unit.sittings[-1])

    def _check_for_changes(self) -> None:
        started = monotonic()
        for name, files in changed_in_place(self._folder).items():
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
