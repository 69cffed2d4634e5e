"""Handing units of work to a venue, the most urgent first, and taking in what becomes of them."""

from collections import Counter, deque
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from arbiter.errors import ArbiterError, HostError, SetupError
from arbiter.referee.plan import UnitResult
from arbiter.runs.run import Run
from arbiter.schedule.lifetimes import Lifetimes
from arbiter.schedule.tables import Sitting
from arbiter.schedule.units import Unit
from arbiter.text import indented
from arbiter.tournament.forecast import Forecaster
from arbiter.venues.events import Paused, Progressed, Raised, Request, Returned, WorkerDied
from arbiter.venues.venue import Venue


class StoppedByFaultError(ArbiterError):
    """`on_fault: stop` has ended the run."""


class Ended(NamedTuple):
    """A unit that is no longer at the venue, and is not waiting for it."""

    unit: Unit
    result: UnitResult | SetupError
    """The error is from a worker of a cluster, on which one of its bots did not start."""


@dataclass(eq=False)
class _Job:
    unit: Unit
    lifetimes: Lifetimes
    urgency: int
    is_paused: bool = False
    request: Request | None = None
    """What it was told, and has not yet done."""


class Dispatcher:
    """A unit that waits makes a less urgent one pause. `slots` says how many may play at once."""

    def __init__(
        self, run: Run, venue: Venue, slots: Callable[[], int], warn: Callable[[str], None]
    ) -> None:
        self._run, self._folder, self._venue = run, run.folder, venue
        self._slots, self._warn = slots, warn
        self._waiting: dict[int, deque[_Job]] = {}
        """By urgency. The paused come first."""
        self._at_venue: dict[int, _Job] = {}
        """By unit. Some are paused."""
        self._deaths: Counter[int] = Counter()
        self._warned: set[tuple[str, str]] = set()
        self.forecaster = Forecaster()
        self.least_urgency = 0
        """Units below it are held back, even if jobs are idle."""

    @property
    def has_waiting(self) -> bool:
        return any(self._waiting.values())

    @property
    def is_empty(self) -> bool:
        return not (self._at_venue or self.has_waiting)

    @property
    def has_idle_job(self) -> bool:
        return not self.has_waiting and len(self._at_venue) < self._slots()

    def add(self, units: Iterable[Unit], urgency: int = 0) -> list[Unit]:
        """Returns those that lack games."""
        added = []
        for unit in (each for each in units if each.games):
            games, lifetimes = self._run.transcripts.games_of(unit), self._run.match.lifetimes(unit)
            self.forecaster.add(unit.number, lifetimes.starts, games)
            if games < unit.games:
                self._waiting.setdefault(urgency, deque()).append(_Job(unit, lifetimes, urgency))
                added.append(unit)
        return added

    def is_waiting(self, units: Container[int]) -> bool:
        """Whether one of these has not yet begun."""
        jobs = (job for own in self._waiting.values() for job in own if not job.is_paused)
        return any(job.unit.number in units for job in jobs)

    def set_urgency(self, units: Container[int], urgency: int) -> None:
        for job in (each for each in self._at_venue.values() if each.unit.number in units):
            job.urgency = urgency
        for job in self._take_waiting(units):
            job.urgency = urgency
            self._waiting.setdefault(urgency, deque()).append(job)

    def withdraw(self, units: Container[int]) -> list[Unit]:
        """Returns those that had not begun. The others are stopped, and `wait` returns them."""
        for number, job in self._at_venue.items():
            if number in units and job.request is not Request.STOP:
                self._tell(job, Request.STOP)
        unbegun = [job.unit for job in self._take_waiting(units) if not job.is_paused]
        for unit in unbegun:
            self.forecaster.drop(unit.number)
        return unbegun

    def _take_waiting(self, units: Container[int]) -> list[_Job]:
        taken = [job for own in self._waiting.values() for job in own if job.unit.number in units]
        for urgency, own in self._waiting.items():
            self._waiting[urgency] = deque(job for job in own if job not in taken)
        return taken

    def hand_out(self) -> None:
        playing = [job for job in self._at_venue.values() if not job.is_paused]
        free = self._slots() - len(playing)
        coming = sum(job.request is not None for job in playing)
        may_pause = sorted((j for j in playing if not j.request), key=lambda j: -j.urgency)
        for urgency in sorted(self._waiting, reverse=True):
            waiting = self._waiting[urgency] if urgency >= self.least_urgency else deque()
            while waiting and free > 0:
                self._start(waiting.popleft())
                free -= 1
            coming -= len(waiting)
            while coming < 0 and may_pause and may_pause[-1].urgency < urgency:
                self._tell(may_pause.pop(), Request.PAUSE)
                coming += 1
        for job in (each for each in may_pause if each.urgency < self.least_urgency):
            self._tell(job, Request.PAUSE)

    def _tell(self, job: _Job, request: Request) -> None:
        job.request = request
        self._venue.tell(job.unit.number, request)

    def _start(self, job: _Job) -> None:
        unit, folder = job.unit, self._folder
        if job.is_paused:
            self._venue.tell(unit.number, Request.GO_ON)
        else:
            plan = folder.plan(unit, job.lifetimes)
            self._venue.submit(
                plan, list(self._run.bots_due(unit).values()), folder.transcript(unit)
            )
        self._at_venue[unit.number], job.is_paused, job.request = job, False, None

    def wait(self, seconds: float) -> list[Ended]:
        ended = []
        for number, event in self._venue.events(seconds):
            if (job := self._at_venue.get(number)) is None:
                continue  # a cluster may report late on one that has ended
            match event:
                case Progressed():
                    self.forecaster.note(number, event.pace)
                case Paused() if job.request is Request.PAUSE:
                    job.is_paused, job.request = True, None
                    self._waiting.setdefault(job.urgency, deque()).appendleft(job)
                case Returned():
                    ended += self._finish(job, event.result)
                case Raised(SetupError() as failure):
                    del self._at_venue[number]
                    self.forecaster.drop(number)
                    ended.append(Ended(job.unit, failure))
                case Raised(error):
                    raise error
                case WorkerDied():
                    self._note_death(job.unit, event)
                    if not event.is_restarted:
                        self._start_again(job)
        return ended

    def _start_again(self, job: _Job) -> None:
        self._take_waiting([job.unit.number])
        job.is_paused, request = False, job.request
        self._start(job)
        if request is Request.STOP:
            self._tell(job, request)

    def _finish(self, job: _Job, result: UnitResult) -> list[Ended]:
        unit = job.unit
        del self._at_venue[unit.number]
        self._run.transcripts.remember(unit, result.digests)
        self.forecaster.note(unit.number, result.pace)
        for bot in (
            (each for each in self._run.match.bots if each.name in result.hogs)
            if result.hogs
            else ()
        ):
            advice = "it escapes `pause`" if bot.terms.pause else "set `pause: true` to stop that"
            problem = "uses the processor out of its turn, which slows the other bots"
            self.warn_once(bot.name, "hog", f"{bot.name} {problem}; {advice}")
        if result.stopped_by:
            name, fault = result.stopped_by
            raise StoppedByFaultError(
                f"`on_fault: stop` has stopped the run at a fault by {name} ({fault.kind}). "
                f"{indented(fault.detail, 2)}"
            )
        if result.pace.games < unit.games and job.request is not Request.STOP:
            self._waiting.setdefault(job.urgency, deque()).appendleft(job)  # it could not pause
            return []
        (self.forecaster.drop if job.request is Request.STOP else self.forecaster.finish)(
            unit.number
        )
        return [Ended(unit, result)]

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

    def warn_once(self, bot: str, about: str, message: str) -> None:
        if (bot, about) not in self._warned:
            self._warned.add((bot, about))
            self._folder.note(message)
            self._warn(message)
