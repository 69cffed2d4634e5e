"""Who a league's class lists and `each` items know now, and the name that each of them has."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from arbiter.config.items import resolve
from arbiter.config.league import LeagueTerms
from arbiter.config.names import name_from_file
from arbiter.config.patterns import Found, match_patterns
from arbiter.entries.intake.class_list import MADE_UP, read_class_list
from arbiter.entries.intake.inbox import Sender
from arbiter.errors import InputError
from arbiter.match.model import MAX_BOTS
from arbiter.match.people import Member, id_key, name_key
from arbiter.runs.league.register import INVITED, Register


@dataclass
class Look:
    """What a league's class lists and `each` items give now. All is by the league's names."""

    senders: dict[str, str] = field(default_factory=dict)
    """The person, team or path behind each name, as `Register.senders` has it."""
    found: dict[str, list[Found]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Also of those who have handed in nothing; so are `members`."""
    members: dict[str, tuple[Member, ...]] = field(default_factory=dict)
    class_lists: dict[Path, str | None] = field(default_factory=dict)
    """Each with the heading of its teams."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def as_stored(cls, register: Register) -> "Look":
        """For when the class lists can't be read."""
        return cls(aliases=dict(register.listed_aliases), members=register.members)


def look_around(terms: LeagueTerms, register: Register) -> Look:
    matches = match_patterns(terms.items, terms.folder)
    look = Look(notes=[*matches.empty.values(), *matches.notes])
    everyone: dict[str, Sender] = {}
    found: dict[str, list[Found]] = {}
    for at, inbox in matches.inboxes.items():
        item = terms.items[at]
        roster = None if item.roster is None else resolve(terms.folder, item.roster)
        look.class_lists |= {roster: item.teams} if roster else {}
        everyone |= {sender_key(each, roster): each for each in inbox.senders}
        for each in matches.found[at]:
            found.setdefault(sender_key(each.sender, roster), []).append(each)
    if terms.roster and (path := resolve(terms.folder, terms.roster)) not in look.class_lists:
        people, look.class_lists[path] = read_class_list(path, terms.teams), terms.teams
        everyone |= {sender_key(each, path): each for each in people.entrants}
        look.notes += people.notes
    if len(found) > MAX_BOTS:
        raise InputError(f"there are more entries than the limit of {MAX_BOTS:,} bots")
    known = register.aliases()
    for key, name in _names({key: everyone[key] for key in (*found, *everyone)}, register).items():
        look.senders[name], sender = key, everyone[key]
        look.found |= {name: found[key]} if key in found else {}
        look.members |= {name: sender.members} if sender.members else {}
        if alias := sender.alias:
            # A made-up alias changes with the class list, so an entrant who has one keeps theirs.
            look.aliases[name] = (alias.startswith(MADE_UP) and known.get(name)) or alias
    claimed = set(look.aliases.values())
    for name in (each for each in known if each not in look.members and known[each] in claimed):
        if register.senders.get(name, "").startswith(
            tuple(f"{path}, " for path in look.class_lists)
        ):
            look.aliases[name] = MADE_UP + secrets.token_hex(
                4
            )  # its people have taken theirs along
    look.notes += [
        f"nobody on the class list belongs to {name} now. It plays on until you retire it"
        for name in register.members
        if name not in look.members and register.active_version(name)
    ]
    return look


def sender_key(sender: Sender, roster: Path | None) -> str:
    if sender.is_team:
        return f"{roster}, team {name_key(sender.name)}"
    if roster:
        return f"{roster}, id {id_key(sender.members[0].id)}"
    return os.path.normpath(sender.files[0].parent / sender.name)


def _names(senders: Mapping[str, Sender], register: Register) -> dict[str, str]:
    """A run numbers the names that repeat by their order. Here that would give one sender's ratings
    to another when a file comes or goes, so a sender keeps the name that they first had.
    """
    names = {key: name for name, key in register.senders.items() if key in senders}
    taken = {*register.listed, *names.values()}
    taken |= {name for name, key in register.senders.items() if key == INVITED}
    for key in (key for key in senders if key not in names):
        name = name_from_file(senders[key].name) or "bot"
        numbered = (f"{name}-{number}" for number in count(2))
        free = (each for each in numbered if each not in taken and each not in register.senders)
        names[key] = next(free) if name in taken else name
        taken.add(names[key])
    return {key: names[key] for key in senders}
