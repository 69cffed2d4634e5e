"""Playing a league.

`league play` takes in the entries, finishes any round that was stopped, and then adds rounds until
its games are spent. With --forever it does all that again and again. A round is planned only when
all earlier games are played. So the same seed and the same entries give the same games, whatever
`--jobs` is, and wherever a kill came.
"""

import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from arbiter.config.league import LeagueTerms
from arbiter.entries.keeping import keep_snapshots, restore_snapshots
from arbiter.errors import InputError, SetupError
from arbiter.league.admission import surroundings
from arbiter.league.intake import find_arrivals, take_in
from arbiter.league.members import check_league, terms_of
from arbiter.league.planning import plan_round
from arbiter.league.recording import register_of
from arbiter.league.sentences import has_failed, sentence_of
from arbiter.match.model import MAX_GAMES
from arbiter.runs.counted import Scope
from arbiter.runs.folder import RunFolder, taken_over
from arbiter.runs.league.placing import is_settled
from arbiter.runs.league.rounds import PlannedRounds
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import editing
from arbiter.schedule.tables import rounds_of
from arbiter.text import counted
from arbiter.tournament.fit import fit_run
from arbiter.tournament.observer import Observer
from arbiter.tournament.risks import warn_of_open_seal
from arbiter.tournament.runner import Runner
from arbiter.tournament.start import start_of_play
from arbiter.venues.choice import VenueOptions, open_venue
from arbiter.venues.venue import Venue, build_and_start

_LEAST_REST_SECONDS = 2.0
_REST_PER_SECOND_OF_LOOKING = 20


def play_league(
    path: Path, games: int | None, forever: bool, where: VenueOptions, observer: Observer
) -> Run:
    """`games` is for each bot, between two looks at the entries. None is the file's number."""
    with taken_over(path) as league:
        check_league(league)
        observer, terms = _Once(observer), terms_of(register_of(league))
        games = league.match.games if games is None else games
        with observer.resumable(path):
            while True:
                arrivals = find_arrivals(league, terms)
                for note in arrivals.notes:
                    observer.tell(f"note: {note}")
                for outcome in take_in(league, arrivals, where, observer):
                    (observer.warn if has_failed(outcome) else observer.tell)(sentence_of(outcome))
                played = _play_rounds(league, games, forever, where, observer)
                if not forever:
                    if games and len(played.seated) < 2:
                        break
                    return played.run
                if played.has_nothing_to_do:
                    _rest(league, terms, len(played.seated), observer)
    raise InputError(f"{path} needs two bots that can play; enter one with `arbiter league add`")


def finish_league(path: Path, where: VenueOptions, observer: Observer) -> Run:
    """Play only the games that are scheduled and missing."""
    with taken_over(path) as league:
        check_league(league)
        if (run := Run(league)).is_complete():
            observer.tell("Every scheduled game is played. For more, use `arbiter league play`.")
            return run
        with observer.resumable(path):
            return _play_rounds(league, 0, False, where, observer).run


def _play_rounds(
    league: RunFolder, games: int, until_settled: bool, where: VenueOptions, observer: Observer
) -> "_LeaguePlanner":
    with open_venue(league.match.bots, league.match.players, where, observer.warn) as venue:
        planner = _LeaguePlanner(Run(league), venue, observer, games, until_settled)
        planner.play()
    return planner


def _rest(league: RunFolder, terms: LeagueTerms, bots: int, observer: Observer) -> None:
    """Until an entry changes, or another command changes who is seated."""
    why = "All is settled" if bots > 1 else "A game needs two bots"
    observer.tell(
        f"{why}, after {counted(sum(table.games for table in league.tables), 'game')}. "
        "Resting until there is a new entry; Ctrl-C stops."
    )
    before = (league.match.bots, league.rulings)
    while True:
        started = time.monotonic()
        if find_arrivals(league, terms) or (league.match.bots, league.rulings) != before:
            return
        looking = time.monotonic() - started
        time.sleep(max(_LEAST_REST_SECONDS, _REST_PER_SECOND_OF_LOOKING * looking))


class _LeaguePlanner:
    """Adds a round whenever the runner has played all games, until `games` a bot are spent."""

    def __init__(
        self, run: Run, venue: Venue, observer: Observer, games: int, until_settled: bool
    ) -> None:
        assert isinstance(run.folder.rounds, PlannedRounds)
        self.run, self._folder, self._rounds = run, run.folder, run.folder.rounds
        self._venue, self._observer = venue, observer
        self._games = games
        self._until_settled = until_settled or self._rounds.question.until == "settled"
        self._boards_left: int | None = None
        self._problems: dict[int, SetupError | None] = {}
        """For each version that has been tried."""
        self._note_start = cache(self._add_start)
        self.seated: list[int] = []
        self.has_nothing_to_do = False

    def play(self) -> None:
        run, folder = self.run, self._folder
        unfinished = [each for each in rounds_of(folder.tables) if not run.is_round_finished(each)]
        units = (unit for each in unfinished for unit in folder.units_in(each))
        sittings = (
            s for unit in units if run.transcripts.games_missing(unit) for s in unit.sittings
        )
        if failures := self._get_ready({bot for sitting in sittings for bot in sitting.lineup}):
            raise InputError("\n".join(map(str, failures)))
        first = unfinished[0].start if unfinished else len(folder.tables)
        if unfinished:
            self._save(first)
        elif not self.add_round():
            return
        Runner(run, self._venue, self._observer, first, self).play()

    def games_to_come(self) -> int:
        return (self._boards_left or 0) * self.run.match.field.rotations

    def add_round(self) -> bool:
        if not self._games or self._boards_left == 0:
            return False
        folder = self._folder
        folder.read_side_files()
        field, excluded = folder.match.field, folder.disqualified()
        active = [
            i for i, bot in enumerate(folder.match.bots) if bot.who.is_active and i not in excluded
        ]
        for failure in self._get_ready(active):
            self._observer.warn(f"{failure}\nIt is not seated until it starts again.")
        self.seated = [bot for bot in active if not self._problems[bot]]
        estimates, top = self.run.estimates(Scope(excluded)), self._rounds.question.top
        self.has_nothing_to_do = len(self.seated) < 2 or (
            self._until_settled and is_settled(estimates, self.seated, top)
        )
        if self.has_nothing_to_do:
            return False
        if self._boards_left is None:
            seats = self._games * max(len(self.seated), field.sides)
            self._boards_left = -(-seats // (field.sides * field.rotations))
        if sum(table.games for table in folder.tables) + self.games_to_come() > MAX_GAMES:
            raise InputError(f"the league would be past the limit of {MAX_GAMES:,} games in all")
        plan = plan_round(field, self.seated, estimates, top, self._boards_left)
        first = len(folder.tables)
        folder.add_tables(plan.tables(field, folder.tables))
        self._rounds.plans.append(plan)
        self._boards_left -= plan.boards
        self._save(first)
        return True

    def _get_ready(self, versions: Iterable[int]) -> list[SetupError]:
        """Build and start those that have not been started yet. Returns the failures."""
        folder, venue = self._folder, self._venue
        bots = {at: folder.match.bots[at] for at in sorted(versions) if at not in self._problems}
        if not bots:
            return []
        these, around = list(bots.values()), surroundings(folder)
        warn_of_open_seal(folder.match.sealed, these, self._observer.warn)
        restore_snapshots(these, folder.path, around)
        with editing(folder.path):
            keep_snapshots(these, folder.path, around.store)  # the founding may have been killed
        failures = build_and_start(venue, these, around)
        self._problems |= {at: failures.get(bot.name) for at, bot in bots.items()}
        return list(failures.values())

    def _save(self, first: int) -> None:
        fit_run(self._folder, self._venue, self._observer.warn, first)
        self._note_start()
        self._folder.save()

    def _add_start(self) -> None:
        """A season may have thousands of starts, so only a change of machine or version counts."""
        match, starts = self._folder.match, self._folder.starts
        playing = [match.bots[bot] for bot in self._problems]
        now = start_of_play(playing, match.python, self._venue)
        if not starts or replace(starts[-1], date=now.date) != now:
            starts.append(now)


class _Once(Observer):
    """Passes each message on only once, since every look at the entries would say it again."""

    def __init__(self, observer: Observer) -> None:
        vars(self).update(
            warn=cache(observer.warn),
            tell=cache(observer.tell),
            playing=observer.playing,
            resumable=observer.resumable,
        )
