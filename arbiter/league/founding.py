"""Founding a league."""

from dataclasses import replace
from pathlib import Path

from arbiter.config.league import LeagueFile
from arbiter.entries.keeping import keep_snapshots
from arbiter.entries.store import Store
from arbiter.errors import InputError
from arbiter.formats.adaptive import Adaptive
from arbiter.league.admission import HandIn, check_entries
from arbiter.league.inbox import changed_entries, look_at_inboxes
from arbiter.league.recording import Outcome, record_entry
from arbiter.league.sentences import has_failed, sentence_of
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
    look = look_at_inboxes(file.terms, register)
    file.check_anchor(match, [*listed, *look.entries])
    check_unused(path)
    notes = tuple(dict.fromkeys([*match.notes, *look.notes]))
    for note in (*notes, *map(missing_note, look.missing)):
        observer.tell(f"note: {note}")
    setup = replace(match.with_bots((), ()), notes=notes, seed=match.seed or new_seed())
    assert isinstance(setup.format, Adaptive)
    league = RunFolder(
        setup, [], path=path, participants=register, rounds=PlannedRounds(setup.format)
    )

    entries = [*map(HandIn, match.bots), *changed_entries(league, file.terms, look)]
    warn_of_weak_sandbox(replace(match, sealed=None), [e.bot for e in entries], observer.warn)
    checked = check_entries(league, entries, where, observer.warn)
    outcomes = [
        record_entry(register, setup, bot, entry.found_as)
        for entry, bot in zip(entries, checked, strict=True)
    ]
    for each in outcomes:
        if has_failed(each) and each.name in (*listed, match.anchor):
            is_broken = each.state == "broken"
            cause = f"the bot {each.name} can't play: {each.problem}"
            raise InputError(cause if is_broken else sentence_of(each))
    with creating(league), editing(path):
        keep_snapshots(register.versions, path, Store.of_user())
    return outcomes
