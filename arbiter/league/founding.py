"""Founding a league."""

from dataclasses import replace
from pathlib import Path

from arbiter.config.league import LeagueFile
from arbiter.entries.keeping import keep_snapshots
from arbiter.entries.store import Store
from arbiter.errors import InputError
from arbiter.formats.adaptive import Adaptive
from arbiter.inputs.times import now
from arbiter.league.admission import read_entries, receipt_for, try_entries
from arbiter.league.inbox import Inboxes
from arbiter.league.intake import store_look
from arbiter.league.people import look_around
from arbiter.league.recording import HandIn, Outcome, record_all, snapshots_in
from arbiter.league.sentences import sentence_of
from arbiter.match.model import missing_note
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.runs.league.rounds import PlannedRounds
from arbiter.runs.location import check_unused
from arbiter.runs.stored.side_files import editing
from arbiter.schedule.seeds import new_seed
from arbiter.tournament.observer import Observer
from arbiter.tournament.risks import warn_of_weak_sandbox
from arbiter.tournament.start import creating
from arbiter.venues.choice import VenueOptions


def found_league(
    path: Path, match_file: Path, where: VenueOptions, observer: Observer
) -> list[Outcome]:
    """A broken entry of an `each` is only reported. Any other broken bot stops the founding."""
    file = LeagueFile.read(match_file)
    match = file.match()
    listed = [bot.name for bot in match.bots]
    register = Register(listed=listed, match_file=str(file.path), match_text=file.text)
    look = look_around(file.terms, register)
    file.check_anchor(match, [*listed, *look.found])
    check_unused(path)
    notes = tuple(dict.fromkeys([*match.notes, *look.notes]))
    setup = replace(
        match.with_bots((), ()), notes=notes, seed=match.seed or new_seed(), entrants={}, missing=()
    )
    assert isinstance(setup.format, Adaptive)
    league = RunFolder(
        setup, [], path=path, participants=register, rounds=PlannedRounds(setup.format)
    )
    new = Inboxes(league, look).new_files()
    missing = [name for name in look.members if name not in look.found] if look.found else ()
    for note in (*notes, *new.notes, *map(missing_note, missing)):
        observer.tell(f"note: {note}")

    entries = [HandIn(bot, None, receipt_for(bot, None, now())) for bot in match.bots]
    entries += [replace(e, receipt=replace(e.receipt, received=now())) for e in new.entries]
    warn_of_weak_sandbox(replace(match, sealed=None), [e.bot for e in entries], observer.warn)
    entries, read = read_entries(league, entries)
    checked = try_entries(league, read, where, observer.warn)
    store_look(register, look, new)
    outcomes = record_all(register, entries, checked)
    for each in outcomes:
        if each.has_failed and (name := each.submission.entrant) in (*listed, match.anchor):
            cause = f"the bot {name} can't play: {each.submission.detail}"
            raise InputError(cause if each.submission.cause == "broken" else sentence_of(each))
    league.change_setup(setup)
    file.check_anchor(match, list(league.match.current_versions))
    with creating(league), editing(path):
        keep_snapshots(snapshots_in(register), path, Store.of_user())
    return outcomes
