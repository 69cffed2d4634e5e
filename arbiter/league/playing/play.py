"""Playing a league.

One loop does all, and never waits for one bot. It takes in entries (`door.py`), gets versions ready
(`trials.py`), plans rounds (`planner.py`), and hands their units to the jobs (`open_rounds.py`). A
newcomer's rounds are more urgent than a general one, whose units pause for them.
"""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from time import monotonic

from arbiter.entries.keeping import snapshots_of
from arbiter.errors import InputError
from arbiter.files import stamps_of
from arbiter.league.admission import admit
from arbiter.league.intake import find_arrivals
from arbiter.league.playing.door import Door
from arbiter.league.playing.open_rounds import URGENCY, OpenRounds
from arbiter.league.playing.planner import BudgetPlanner, EndlessPlanner, Planner
from arbiter.league.playing.tidying import HeldSnapshots, remove_stray_snapshots
from arbiter.league.playing.trials import Trials
from arbiter.league.recording import register_of, terms_of
from arbiter.league.sentences import announce
from arbiter.referee.plan import UnitResult
from arbiter.runs.folder import RunFolder, taken_over
from arbiter.runs.league.rounds import PlannedRounds, RoundPlan
from arbiter.runs.location import LEAGUE_FILE, RULINGS_FILE
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import editing
from arbiter.text import counted
from arbiter.tournament.dispatcher import Dispatcher, Ended
from arbiter.tournament.fit import fit_run
from arbiter.tournament.observer import Observer, Progress
from arbiter.tournament.start import start_of_play
from arbiter.venues.choice import VenueOptions, open_venue
from arbiter.venues.venue import Venue

_WAIT_SECONDS = 0.1
_PATIENCE_SECONDS = 5  # for a version that is being tried, before the others go on without it
_GAMES_BEFORE_HOLDING = 5  # of each job, while a new version is being tried


def play_league(
    path: Path, games: int | None, forever: bool, where: VenueOptions, observer: Observer
) -> Run:
    """`games` is for each bot; under `forever`, the most in a round. None is the file's."""
    with taken_over(path) as league:
        _open_for_play(league)
        observer = _Once(observer)
        with observer.resumable(path):
            if not forever:
                arrivals = find_arrivals(league)
                for note in arrivals.notes:
                    observer.tell(f"note: {note}")
                for outcome in (
                    admit(league, arrivals.entries, where, observer.warn)
                    if arrivals.entries
                    else ()
                ):
                    announce(outcome, observer)
            session = _play(league, games, forever, where, observer)
            if games == 0 or len(session.seated) > 1:
                return session.run
    raise InputError(f"{path} needs two bots that can play; enter one with `arbiter league add`")


def finish_league(path: Path, where: VenueOptions, observer: Observer) -> Run:
    """Play only the games that are scheduled and missing."""
    with taken_over(path) as league:
        _open_for_play(league)
        if (run := Run(league)).is_complete():
            observer.tell("Every scheduled game is played. For more, use `arbiter league play`.")
            return run
        with observer.resumable(path):
            return _play(league, 0, False, where, _Once(observer)).run


def _open_for_play(league: RunFolder) -> None:
    register_of(league)
    league.rulings.check_open(league.path)
    remove_stray_snapshots(league)


def _play(
    league: RunFolder, games: int | None, forever: bool, where: VenueOptions, observer: Observer
) -> "_Session":
    with ExitStack() as stack:
        match = league.match
        venue = stack.enter_context(open_venue(match.bots, match.players, where, observer.warn))
        door = stack.enter_context(closing(Door(league, venue, observer))) if forever else None
        session = _Session(Run(league), venue, door, games, observer)
        session.play(stack.enter_context(observer.playing(match.name, False)))
    return session


class _Session:
    def __init__(
        self, run: Run, venue: Venue, door: Door | None, games: int | None, observer: Observer
    ) -> None:
        assert isinstance(run.folder.rounds, PlannedRounds)
        self.run, self._league, self._plans = run, run.folder, run.folder.rounds.plans
        self._venue, self._door, self._games, self._observer = venue, door, games, observer
        self._dispatcher = Dispatcher(run, venue, venue.jobs, observer.warn)
        self._trials = Trials(run.folder, venue, observer.warn, retries=door is not None)
        self._rounds = OpenRounds(run, self._dispatcher, self._trials, observer.warn)
        kind = EndlessPlanner if door else BudgetPlanner
        self._planner: Planner = kind(run, self._rounds, self._dispatcher, 0)
        self._cache = HeldSnapshots()
        self._stamps: object = None
        self._has_changed, self._thought_due = True, 0.0
        self._has_planned = self._has_noted_start = self._are_all_placed = False
        self._untried: dict[int, tuple[float, int]] = {}
        """The active versions that are being tried: since when, and since how many games."""
        self.seated: list[int] = []

    def play(self, progress: Progress) -> None:
        self._rounds.take_up(self._plans)
        while True:
            self._take_in()
            while self._has_changed or self._is_time_to_think():
                self._has_changed = False
                self._think()
            self._dispatcher.least_urgency = URGENCY["first games"] * self._must_hold()
            self._dispatcher.hand_out()
            forecaster = self._dispatcher.forecaster
            total = forecaster.games_scheduled + self._planner.games_to_come()
            progress(forecaster.forecast(total), None)
            if not (self._door or self._rounds.all or self._trials.are_under_way):
                return
            for ended in self._dispatcher.wait(_WAIT_SECONDS):
                self._note(ended)

    def _take_in(self) -> None:
        for bot, error in self._venue.prepared():
            if not (self._door and self._door.take(bot, error)):
                self._trials.take(bot, error)
            self._has_changed = True
        if self._door and self._door.go_on():
            self._has_changed = True
        if (
            stamps := stamps_of(self._league.path / f for f in (LEAGUE_FILE, RULINGS_FILE))
        ) != self._stamps:
            self._stamps, self._has_changed = stamps, True
            self._league.read_side_files()

    def _is_time_to_think(self) -> bool:
        """Most that calls for it is an event. Once a second, we look for what only time brings."""
        if monotonic() < self._thought_due:
            return False
        self._thought_due = monotonic() + 1
        is_waiting = self._trials.are_under_way or (self._door and not self._door.is_idle)
        return bool(
            (is_waiting and self._dispatcher.has_idle_job)
            or any(each.urgent_until for each in self._rounds.all)
            or self._trials.is_one_due
            or self._planner.is_fit_due
        )

    def _think(self) -> None:
        league, trials, planner = self._league, self._trials, self._planner
        default = terms_of(register_of(league)).games or league.match.games
        planner.may_rest = self._door is None or not self._door.snapshots()
        planner.games = default if self._games is None else self._games
        barred, bots = league.disqualified(), league.match.bots
        active = [at for at in league.match.current_versions.values() if bots[at].who.is_active]
        active = sorted(set(active) - barred) if planner.games else []
        in_rounds = [bot for each in self._rounds.all for bot in each.bots.values()]
        wanted = [*in_rounds, *(bots[at] for at in active)]
        trials.want(wanted)
        if self._door:
            self._cache.keep_only(snapshots_of(wanted) | self._door.snapshots())
        since = monotonic(), self._dispatcher.forecaster.games_done
        self._untried = {
            at: self._untried.get(at, since)
            for at in active
            if not (trials.is_ready(bots[at]) or trials.has_failed(bots[at]))
        }
        self.seated = [at for at in active if trials.is_ready(bots[at])]
        if self._door is None and not self._has_noted_start and trials.are_under_way:
            return  # the rounds must not depend on who is ready first
        before = len(self._rounds.all)
        self._rounds.go_on()
        if not self._dispatcher.is_empty and self._add_start():
            league.save()
        if plan := planner.next_plan(self.seated, self._are_all_tried()):
            self._store(plan, bots)
        self._has_changed |= bool(plan) or before != len(self._rounds.all)
        if planner.are_all_placed and not self._are_all_placed:
            self._observer.tell(f"Every active version is placed, after {self._games_planned()}.")
        self._are_all_placed = planner.are_all_placed
        is_resting = not (self._rounds.all or trials.are_under_way or self._has_changed)
        if is_resting and self._door and self._door.is_idle:
            why = "All is settled" if len(self.seated) > 1 else "A game needs two bots"
            resting = "Resting until there is a new entry; Ctrl-C stops."
            self._observer.tell(f"{why}, after {self._games_planned()}. {resting}")

    def _are_all_tried(self) -> bool:
        """Or at least all that are quick about it."""
        if self._door is None:
            return not self._untried
        is_waiting = self._trials.are_under_way or not (self._has_planned or self._door.is_idle)
        return not is_waiting or monotonic() > self._trials.last_change + _PATIENCE_SECONDS

    def _must_hold(self) -> bool:
        """Quick bots would play hundreds of games while a new version is being started."""
        games = self._dispatcher.forecaster.games_done - _GAMES_BEFORE_HOLDING * self._venue.jobs()
        return any(
            monotonic() < since + _PATIENCE_SECONDS and games >= before
            for since, before in self._untried.values()
        )

    def _store(self, plan: RoundPlan, planned_for: Sequence[object]) -> None:
        league, first = self._league, len(self._league.tables)
        with editing(league.path):  # `league update` and `league remove` go by the stored rounds
            league.read_side_files()
            if any(league.match.bots[at] != planned_for[at] for g in plan.groups for at in g.bots):
                return
            league.add_tables(plan.tables(league.match.field, league.tables))
            self._plans.append(plan)
            self._planner.note(plan, first)
            if plan.kind != "first games":
                fit_run(league, self._venue, self._observer.warn, first)
            self._add_start()
            league.save()
        self._has_planned = True
        self._rounds.add(range(first, len(league.tables)), plan.kind)

    def _note(self, ended: Ended) -> None:
        round = self._rounds.note(ended)
        self._planner.note_results()
        self._has_changed = True
        if self._door and isinstance(ended.result, UnitResult):
            for sitting, digest in zip(ended.unit.sittings_due, ended.result.digests, strict=True):
                seating = sitting.seating(self._league.match.players)
                for bot in {seating[f.seat] for _, f in digest.faults if f.kind == "start"}:
                    self._trials.try_again(round.bots.get(bot, self._league.match.bots[bot]))

    def _add_start(self) -> bool:
        """A season may have thousands of starts, so only a change of machine or version counts."""
        if self._has_noted_start:
            return False
        self._has_noted_start, starts = True, self._league.starts
        now = start_of_play(self._trials.ready, self._league.match.python, self._venue)
        now = replace(now, is_forever=self._door is not None)
        if is_new := not starts or replace(starts[-1], date=now.date) != now:
            starts.append(now)
        return is_new

    def _games_planned(self) -> str:
        return counted(sum(table.games_due for table in self._league.tables), "game")


class _Once(Observer):
    """Passes each message on only once, since every look at the entries would say it again."""

    def __init__(self, observer: Observer) -> None:
        vars(self).update(
            warn=cache(observer.warn),
            tell=cache(observer.tell),
            playing=observer.playing,
            resumable=observer.resumable,
        )
