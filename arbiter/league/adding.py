"""`league add`: whose entry a path is, and on which terms it is entered."""

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arbiter.config.commit_bots import home_of
from arbiter.config.items import entry_path
from arbiter.config.load import load_match
from arbiter.config.names import name_from_file
from arbiter.entries.intake.attempts import Attempt
from arbiter.entries.intake.class_list import MADE_UP, read_class_list
from arbiter.entries.intake.commits import is_commit
from arbiter.entries.intake.inbox import name_of_entry, why_no_entry
from arbiter.entries.intake.kinds import no_such_entry
from arbiter.entries.intake.owners import Owners
from arbiter.errors import InputError
from arbiter.inputs.times import now, spoken
from arbiter.league.admission import admit, receipt_for
from arbiter.league.decisions import open_league
from arbiter.league.inbox import Inboxes
from arbiter.league.people import Look, sender_key
from arbiter.league.recording import HandIn, Outcome, bot_for, register_of, why_no_name
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import MAX_NAME, Bot, Identity
from arbiter.match.people import Entrant, closest_entrant, entrant_called
from arbiter.runs.league.register import Register
from arbiter.text import is_printable, listed
from arbiter.tournament.observer import Observer
from arbiter.venues.choice import VenueOptions


def add_entry(
    path: Path,
    entry: str,
    given_name: str | None,
    alias: str | None,
    received: datetime | None,
    where: VenueOptions,
    observer: Observer,
) -> Outcome:
    if received and received > now():
        raise InputError(f"--received: {spoken(received)} is still to come")
    received, commit = received or now(), None
    source: Path | None
    if is_commit(entry):
        commit, source = load_match(None, [entry]).bots[0].files, Path(home_of(entry) or "")
    else:
        source = _source_of(entry)
    _check("--name", given_name)
    _check("--alias", alias)
    league, look = open_league(path, observer.warn)
    register = register_of(league)
    name = _owner_of(entry, source, given_name, register, look, observer)
    old = register.current_version(name)
    is_from_same_place = old and str(source or entry) == (old.files.builtin or old.files.entry_path)
    if old and name in register.listed and given_name is None and not is_from_same_place:
        # Or a stranger's file would take a trusted bot's place, and its terms, by its name alone.
        raise InputError(
            f"{name} is one of the match file's own bots. To enter {entry} as its next version, "
            f"add `--name {name}`; for another bot, give another name"
        )
    listed_alias = look.aliases.get(name)
    if alias and listed_alias and alias != listed_alias and not listed_alias.startswith(MADE_UP):
        raise InputError(f"the class list gives {name} the alias {listed_alias}; change it there")
    who = Identity(name, alias or listed_alias)
    if problem := why_no_name(register, name, who.alias or register.aliases().get(name)):
        raise InputError(f"{name} is not entered: {problem}")
    bot, attempt = (
        bot_for(register, who, source or entry, first_decides=False),
        Attempt(source) if source else None,
    )
    if commit:
        files = replace(commit, env=commit.env | bot.files.env)
        bot, attempt, source = bot.with_files(files), None, None
    elif old and not old.files.builtin and is_from_same_place:
        bot, attempt = Bot(who, old.files, old.terms), None
    hand_in = HandIn(
        bot, attempt, receipt_for(bot, source, received), is_timed=True, is_by_host=True,
        sender=look.senders.get(name) if name in look.members else None,
        seen=Inboxes(league, look).seen_now(name, source) if source else {},
    )  # fmt: skip
    (outcome,) = admit(league, [hand_in], where, observer.warn)
    aliases = register_of(league).aliases()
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


def _check(flag: str, text: str | None) -> None:
    if text is not None and not (is_printable(text) and 0 < len(text.strip()) <= MAX_NAME):
        raise InputError(f"{flag} must be printable text of 1 to {MAX_NAME} characters")


def _owner_of(
    entry: str,
    source: Path | None,
    given: str | None,
    register: Register,
    look: Look,
    observer: Observer,
) -> str:
    word = given or name_from_file(name_of_entry(source) if source else entry) or "bot"
    if word in register.listed:
        return word
    # The class list comes first, since somebody who had a bot alone may now be in a team.
    people = {name: Entrant(members) for name, members in look.members.items()}
    name = entrant_called(word, {n: look.aliases.get(n) for n in people}, people)
    name = name or entrant_called(word, register.aliases(), {})
    if name is None and source and given is None:
        if len(owners := _owners_by_id(source.name, look)) > 1:
            raise InputError(f"{entry} has ids of {listed(owners)}; say whose it is with --name")
        name = next(iter(owners), None)
    if name is None and look.class_lists and source:
        closest = closest_entrant(word, register.aliases() | look.aliases, people)
        observer.warn(
            f"`{word}` matches nobody on the class list, so this makes a new entrant. The closest "
            f"known one is {closest}. If it is a mistake, use `arbiter league remove`, and add the "
            "entry again with --name"
        )
    return name or word


def _owners_by_id(file: str, look: Look) -> list[str]:
    names, found = {key: name for name, key in look.senders.items()}, set()
    for path, teams in look.class_lists.items():
        owners = Owners(people := read_class_list(path, teams)).of(file)
        found |= {sender_key(each, path) for each in people.entrants if each.name in owners}
    return sorted(names[key] for key in found if key in names)
