"""Changing who is in a league: `league add` and `league retire`."""

import os
from dataclasses import replace
from pathlib import Path

from arbiter.config.items import entry_path
from arbiter.config.league import LeagueFile, LeagueTerms
from arbiter.config.names import name_from_file
from arbiter.entries.intake.inbox import name_of_entry, why_no_entry
from arbiter.entries.intake.kinds import no_such_entry
from arbiter.entries.intake.roster import MADE_UP
from arbiter.errors import InputError
from arbiter.league.admission import HandIn, admit
from arbiter.league.inbox import look_at_inboxes
from arbiter.league.recording import Outcome, changing, make_active, register_of
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import MAX_NAME, Bot, Identity
from arbiter.results.listing import check_name
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.text import is_printable
from arbiter.tournament.observer import Observer
from arbiter.venues.choice import VenueOptions


def open_league(path: Path) -> RunFolder:
    check_league(league := RunFolder.open(path))
    return league


def check_league(folder: RunFolder) -> None:
    register_of(folder)
    folder.rulings.check_open(folder.path)


def terms_of(register: Register) -> LeagueTerms:
    return LeagueFile(Path(register.match_file), register.match_text).terms


def add_entry(
    path: Path,
    entry: str,
    name: str | None,
    alias: str | None,
    where: VenueOptions,
    observer: Observer,
) -> Outcome:
    league = open_league(path)
    terms = terms_of(register := register_of(league))
    source, is_named = _source_of(entry), name is not None
    name = _checked("--name", name) or name_from_file(name_of_entry(source) if source else entry)
    name = name or "bot"
    if any(each.name == name for each in league.rulings.disqualified):
        raise InputError(f"{name} is disqualified; `arbiter disqualify --undo` takes that back")
    old = register.latest_version(name)
    is_from_same_place = old and str(source or entry) == (old.files.builtin or old.files.entry_path)
    if old and name in register.listed and not is_named and not is_from_same_place:
        # Or a stranger's file would take a trusted bot's place, and its terms, by its name alone.
        raise InputError(
            f"{name} is one of the match file's own bots. To enter {entry} as its next version, "
            f"add `--name {name}`; for another bot, give another name"
        )
    who = Identity(name, _alias_of(name, _checked("--alias", alias), terms, register))
    bot = terms.settings_for(name, entry).bot(who, source, None if source else entry)
    hand_in = HandIn(bot, source)
    if old and not old.files.builtin:  # it keeps what the match file set for the version before
        same_files = HandIn(Bot(who, old.files, old.terms))
        hand_in = (
            same_files if is_from_same_place else HandIn(replace(bot, terms=old.terms), source)
        )
    (outcome,) = admit(league, [hand_in], where, observer.warn)
    aliases = {each.plain_name: each.alias for each in register_of(league).entrants()}
    if not old and name in aliases and not aliases[name] and any(aliases.values()):
        observer.warn(f"public pages will show the name {name}; to hide it, add --alias")
    return outcome


def _source_of(entry: str) -> Path | None:
    """None for a built-in."""
    if not os.path.exists(entry):
        if entry not in BUILTINS:
            raise InputError(no_such_entry(entry))
        return None
    if why_not := why_no_entry(Path(entry)):
        raise InputError(f"{entry} can't be entered: {why_not}")
    return entry_path(Path.cwd(), entry)


def _checked(flag: str, text: str | None) -> str | None:
    if text is not None and not (is_printable(text) and 0 < len(text.strip()) <= MAX_NAME):
        raise InputError(f"{flag} must be printable text of 1 to {MAX_NAME} characters")
    return text


def _alias_of(name: str, given: str | None, terms: LeagueTerms, register: Register) -> str | None:
    """A class list has one also for a person who has handed in nothing there."""
    try:
        listed = look_at_inboxes(terms, register).aliases.get(name)
    except InputError:  # `league play` reports that
        return given
    if given and listed and given != listed and not listed.startswith(MADE_UP):
        raise InputError(f"the class list gives {name} the alias {listed}; change it there")
    return given or listed


def retire(path: Path, name: str) -> bool:
    """A broken entry of that name is listed no more. Returns whether anything has changed."""
    league = open_league(path)
    with changing(league) as register:
        before = list(register.versions), register.broken
        check_name(name, list(dict.fromkeys(each.plain_name for each in register.entrants())))
        make_active(register, name, None)
        register.broken = [each for each in register.broken if each.name != name]
    if has_changed := before != (register.versions, register.broken):
        league.note(f"{name} was retired")
    return has_changed
