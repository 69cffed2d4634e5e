"""Playing whatever a closed run lacks, round by round, at any venue."""

from functools import cache
from time import monotonic

from arbiter.runs.run import Run
from arbiter.runs.wrong_rounds import WrongRound, batch_after, differs
from arbiter.schedule.tables import Table
from arbiter.schedule.units import Unit, units_of
from arbiter.tournament.changes import changed_in_place
from arbiter.tournament.dispatcher import Dispatcher
from arbiter.tournament.observer import Observer, Progress
from arbiter.venues.venue import Venue

_REFRESH_SECONDS = 0.25
_CHANGE_CHECK_SECONDS = 2.0


class Runner:
    """Hands the units of a run to a venue, and asks the format for more until it has none."""

    def __init__(self, run: Run, venue: Venue, observer: Observer) -> None:
        self._run, self._folder, self._venue = run, run.folder, venue
        self._observer, self._warn = observer, observer.warn
        self._meanwhile = cache(observer.meanwhile)
        self._units = Dispatcher(run, venue, venue.capacity, observer.warn)
        self._scheduled = self._total = 0
        """The tables that have been queued, and the games that the run will have."""
        self._may_have_more = True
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
            if self._units.wait(_REFRESH_SECONDS):
                self._may_have_more = True
            if monotonic() >= self._change_check_due:
                self._check_for_changes()
        self._report(progress)

    def _submit_more(self) -> bool:
        """Returns whether the run goes on."""
        while not self._run.is_decided():
            self._units.hand_out()
            if self._units.has_waiting or not self._may_have_more or not self._queue_next_batch():
                return not self._units.is_empty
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
        self._units.add(units)
        self._total = self._run.planned_games()
        if first == 0:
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
        progress(self._units.forecaster.forecast(self._total), rule.gauge() if rule else None)

    def _check_for_changes(self) -> None:
        started = monotonic()
        for name, files in changed_in_place(self._folder).items():
            message = f"the program of {name} has changed during the run ({files[0]})"
            self._units.warn_once(name, "change", f"{message}; its games may not be comparable")
        # A large field takes long to check, and is checked less often.
        self._change_check_due = monotonic() + max(
            _CHANGE_CHECK_SECONDS, 100 * (monotonic() - started)
        )
