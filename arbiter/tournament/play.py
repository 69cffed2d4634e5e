"""Playing a match of bots, new or resumed. Every command that does so comes through here."""

from dataclasses import replace
from pathlib import Path

from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import take_snapshots
from arbiter.match.model import Match
from arbiter.match.validation import check_length, check_match
from arbiter.runs.folder import taken_over
from arbiter.runs.location import check_unused, new_run_folder
from arbiter.runs.run import Run
from arbiter.runs.wrong_rounds import first_wrong_round
from arbiter.schedule.seeds import new_seed
from arbiter.tournament.changes import accept_changes
from arbiter.tournament.observer import Observer
from arbiter.tournament.risks import warn_of_open_seal, warn_of_weak_sandbox
from arbiter.tournament.runner import Runner
from arbiter.tournament.start import (
    begin_run,
    extend_run,
    take_up_run,
)
from arbiter.venues.choice import VenueOptions, open_venue

_HERE = VenueOptions()
_SILENT = Observer()


def checked_match(match: Match, out: Path | None, observer: Observer = _SILENT) -> Match:
    """The match with a seed, after all the checks that need no bot to be built or started."""
    check_match(match)
    check_length(match)
    for note in match.all_notes():
        observer.tell(f"note: {note}")
    warn_of_weak_sandbox(match, match.bots, observer.warn)
    if out:
        check_unused(out)
    return replace(match, seed=match.seed or new_seed())


def play_match(
    match: Match,
    out: Path | None = None,
    *,
    where: VenueOptions = _HERE,
    skip_broken: bool = False,
    observer: Observer = _SILENT,
) -> Run:
    """Play a match to its end, in the run folder `out` or else in a new one under runs/."""
    match = checked_match(match, out, observer)
    with new_run_folder(out, match.name) as path, observer.resumable(path):
        bots, failed = take_snapshots(match.bots, Surroundings.of(match, path), observer.warn)
        match = replace(match, bots=bots)
        with (
            open_venue(bots, match.players, where, observer.warn) as venue,
            begin_run(match, path, venue, observer.warn, skip_broken, failed) as folder,
        ):
            for dropped in folder.match.dropped:
                observer.warn(f"dropped {dropped.name}: {dropped.reason}")
            Runner(run := Run(folder), venue, observer).play()
    return run


def resume_match(
    path: Path,
    *,
    games: int | None = None,
    allow_changed: bool = False,
    where: VenueOptions = _HERE,
    observer: Observer = _SILENT,
) -> Run:
    """Play what a run lacks. With `games`, first extend it to that total."""
    with taken_over(path) as folder:
        folder.rulings.check_open(path)
        if games is not None:
            extend_run(folder, games)
        changed = accept_changes(folder, allow_changed, observer)
        run = Run(folder)
        if not first_wrong_round(run) and run.is_complete():
            observer.tell("The run is complete: there is nothing to play.")
            run.transcripts.compress_finished()
            return run
        match = run.match
        with (
            observer.resumable(path),
            open_venue(match.bots, match.players, where, observer.warn) as venue,
        ):
            warn_of_open_seal(match.sealed, match.bots, observer.warn)
            take_up_run(run, venue, changed, observer.warn)
            run.transcripts.compress_finished()
            Runner(run, venue, observer).play()
    return run
