"""Taking in what has changed outside a league: entries, class lists, and the built-in bots."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path

from arbiter.entries.bot_file import MAX_FILE_MIB
from arbiter.errors import InputError, SettingError
from arbiter.inputs.text import read_text
from arbiter.inputs.times import now
from arbiter.league.admission import receipt_for
from arbiter.league.inbox import Inboxes, NewFiles
from arbiter.league.people import Look, look_around
from arbiter.league.recording import HandIn, changing, register_of, set_aliases, terms_of
from arbiter.match.validation import check_aliases
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.text import command_line
from arbiter.tournament.changes import changed_in_place


@dataclass
class Arrivals:
    """The entries that a league has not yet taken in."""

    entries: list[HandIn] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_arrivals(
    league: RunFolder, calm_seconds: float = 0, busy: Container[str] = ()
) -> Arrivals:
    """Not those of the `busy` names. Changes to the class lists are stored at once."""
    league.read_side_files()
    register, outdated = register_of(league), changed_in_place(league)
    arrivals = Arrivals(notes=_notes_on_file(league))
    for bot in (each for each in register.versions if each.name in outdated):  # newer built-ins
        barred = (each.name == bot.plain_name for each in league.rulings.disqualified)
        if bot.plain_name not in busy and not any(barred):
            bot = replace(bot, who=bot.who.as_version(None))
            arrivals.entries.append(HandIn(bot, None, receipt_for(bot, None, now())))
    try:
        look = look_around(terms_of(register), register)
    except InputError as error:
        arrivals.notes += [f"the entries can't be looked at, so those in play go on: {error}"]
        return arrivals
    look.notes += keep_aliases_apart(look, register)
    new = Inboxes(league, look, calm_seconds).new_files(busy)
    if new.seen or differs(look, register):
        with changing(league) as register:
            store_look(register, look, new)
    return Arrivals(arrivals.entries + new.entries, [*arrivals.notes, *look.notes, *new.notes])


def keep_aliases_apart(look: Look, register: Register) -> list[str]:
    """If the new aliases would clash, the old ones stay, and this says so."""
    known = register.aliases()
    try:
        check_aliases({name: look.aliases.get(name, alias) for name, alias in known.items()})
    except SettingError as error:
        look.aliases = {name: alias for name, alias in look.aliases.items() if name not in known}
        return [f"the aliases stay as they were: {error.problem}"]
    return []


def differs(look: Look, register: Register) -> bool:
    known, lists = register.aliases(), list(map(str, look.class_lists))
    has_new_alias = any(known.get(name, alias) != alias for name, alias in look.aliases.items())
    stored = register.members, register.listed_aliases, register.class_lists
    return has_new_alias or (look.members, look.aliases, lists) != stored


def store_look(register: Register, look: Look, new: NewFiles | None = None) -> None:
    set_aliases(register, look.aliases)
    register.listed_aliases = look.aliases
    register.members, register.class_lists = look.members, list(map(str, look.class_lists))
    if new:
        register.seen |= new.seen
        done = {each.sender for each in new.seen.values()}
        for name in (name for name, sender in look.senders.items() if sender in done):
            register.seen_by_version_1.pop(name, None)


def _notes_on_file(league: RunFolder) -> list[str]:
    register = register_of(league)
    try:
        if read_text(Path(register.match_file), MAX_FILE_MIB) == register.match_text:
            return []
    except InputError:  # the league needs only its own copy
        return []
    update = command_line("league", "update", league.path, register.match_file)
    return [
        f"{register.match_file} differs from the file that the league keeps, and has no effect. "
        f"To take it over: {update}"
    ]
