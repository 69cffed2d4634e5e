"""Finding the entries that have changed since a league last looked at its `each` items."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from arbiter.config.items import Item
from arbiter.config.league import LeagueTerms
from arbiter.config.names import name_from_file
from arbiter.config.patterns import Found, match_patterns
from arbiter.entries.intake.inbox import Submission
from arbiter.entries.intake.roster import MADE_UP
from arbiter.errors import InputError
from arbiter.league.admission import HandIn, closed_names, read_bot, surroundings
from arbiter.league.recording import register_of
from arbiter.match.model import MAX_BOTS, Bot, Identity
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register


@dataclass
class Look:
    """What a league's `each` items match now."""

    entries: dict[str, tuple[str, Found]] = field(default_factory=dict)
    """By name: the sender, who is an id of a class list or a path, and their latest entry."""
    aliases: dict[str, str] = field(default_factory=dict)
    """By name, also of those who have handed in nothing."""
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


def look_at_inboxes(terms: LeagueTerms, register: Register) -> Look:
    """A run numbers the names that repeat by their order. Here that would give one sender's ratings
    to another when a file comes or goes, so a sender keeps the name that they first had.
    """
    matches = match_patterns(terms.items, terms.folder)
    look = Look(notes=[*matches.empty.values(), *matches.notes], missing=matches.missing)
    by_sender: dict[str, list[Found]] = {}
    people: dict[str, Submission] = {}
    for at, inbox in matches.inboxes.items():
        people |= {_sender(each, terms.items[at], terms.folder): each for each in inbox.everyone()}
        for found in matches.found[at]:
            sender = _sender(found.submission, terms.items[at], terms.folder)
            by_sender.setdefault(sender, []).append(found)
    if len(by_sender) > MAX_BOTS:
        raise InputError(f"there are more entries than the limit of {MAX_BOTS:,} bots")
    names = {sender: name for name, sender in register.senders.items()}
    taken = {*register.listed, *(names[sender] for sender in by_sender if sender in names)}
    for sender, own in by_sender.items():
        *earlier, latest = sorted(own, key=lambda each: _time_of(each.submission.path))
        path = latest.submission.path
        others = (each.submission.path for each in earlier if each.submission.path != path)
        look.notes += [f"{other} is passed over: {path} is later" for other in others]
        if sender not in names:
            name = name_from_file(latest.submission.name) or "bot"
            numbered = (f"{name}-{number}" for number in count(2))
            free = (each for each in numbered if each not in taken and each not in register.senders)
            names[sender] = next(free) if name in taken else name
            taken.add(names[sender])
        look.entries[names[sender]] = sender, latest
    listed = {
        names.get(sender, person.name): person.alias
        for sender, person in people.items()
        if person.alias and (sender in names or person.name not in taken)
    }
    look.aliases = _with_kept_aliases(listed, register)
    return look


def changed_entries(league: RunFolder, terms: LeagueTerms, look: Look) -> list[HandIn]:
    """An entry counts only when it changes, so a version that `add` entered is not undone."""
    seen, closed, entries = register_of(league).seen, closed_names(league), []
    around = surroundings(league).with_rivals(str(each.path) for _, each in look.entries.values())
    for name, (sender, found) in look.entries.items():
        if name not in closed:
            who = Identity(name, look.aliases.get(name))
            is_entry = found.path != terms.folder or not found.settings.recipe.command
            bot = found.settings.over(terms.usual).bot(who, found.path)
            read = read_bot(entry := HandIn(bot, found.path if is_entry else None), around)
            text = read.files.snapshot if isinstance(read, Bot) else _hash_of(read.reason)
            if seen.get(name) != text:
                entries.append(replace(entry, found_as=(sender, text or "")))
    return entries


def _hash_of(reason: str) -> str:
    return hashlib.sha256(reason.encode(errors="surrogatepass")).hexdigest()[:32]


def _with_kept_aliases(listed: Mapping[str, str], register: Register) -> dict[str, str]:
    """A made-up alias changes with the class list, so an entrant who has an alias keeps that."""
    known = {each.plain_name: each.alias for each in register.entrants() if each.alias}
    return {
        name: known.get(name, alias) if alias.startswith(MADE_UP) else alias
        for name, alias in listed.items()
    }


def _sender(submission: Submission, item: Item, folder: Path) -> str:
    if item.roster is not None:
        return f"{item.roster}, id {submission.other_names[0]}"
    return os.path.relpath(submission.path.parent / submission.name, folder)


def _time_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:  # it was removed just now
        return 0
