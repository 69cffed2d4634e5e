"""Changing a league's register: recording an entry that has been checked, and what became of it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from arbiter.entries.fingerprint import fingerprint_of
from arbiter.entries.keeping import keep_snapshots
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError, SettingError
from arbiter.match.model import Bot, Dropped, Match
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.runs.stored.side_files import editing


@dataclass(frozen=True)
class Outcome:
    """What became of an entry. It is `refused` if the league has no room or no name for it."""

    name: str
    state: Literal["accepted", "unchanged", "broken", "refused"]
    playing: int | None = None
    """The version of that name which plays from now on."""
    problem: str = ""
    notes: tuple[str, ...] = ()
    was_retired: bool = False


def register_of(league: RunFolder) -> Register:
    """As it was when the side files were last read."""
    if not isinstance(league.participants, Register):
        raise InputError(f"{league.path} is a run, and not a league; see `arbiter league new`")
    return league.participants


@contextmanager
def changing(league: RunFolder) -> Iterator[Register]:
    """The register as it is now, for this command alone. It is stored when the block ends."""
    with editing(league.path):
        league.read_side_files()
        league.rulings.check_open(league.path)
        known = len((register := register_of(league)).versions)
        yield register
        league.change_setup(league.setup)
        register.check(league.match)
        keep_snapshots(register.versions[known:], league.path, Store.of_user())
        register.write(league.path)


def is_same(bot: Bot, version: Bot | None) -> bool:
    """An entry's bot.yaml is part of its snapshot."""
    new = bot.files.snapshot, bot.files.builtin
    return version is not None and new == (version.files.snapshot, version.files.builtin)


def record_entry(
    register: Register, setup: Match, entry: Bot | Dropped, found_as: tuple[str, str] | None
) -> Outcome:
    """An entry that is refused changes nothing, and stops no other."""
    if found_as:
        register.senders[entry.name], register.seen[entry.name] = found_as
    before = list(register.versions), list(register.broken), dict(register.fingerprints)
    try:
        if re.search(r"@[0-9]+$", entry.name):
            raise SettingError("bots", "a name can't end with @ and a number, as versions do")
        outcome = _enter(register, entry)
        register.check(register.added_to(setup))
    except SettingError as error:
        register.versions, register.broken, register.fingerprints = before
        return Outcome(entry.name, "refused", problem=error.problem)
    return outcome


def _enter(register: Register, entry: Bot | Dropped) -> Outcome:
    name, old = entry.name, register.latest_version(entry.name)
    earlier = [old, *(each for each in register.broken if each.name == name)]
    alias = next((each.alias for each in (entry, *earlier) if each and each.alias), None)
    register.broken = [each for each in register.broken if each.name != name]
    if isinstance(entry, Dropped):
        register.broken.append(replace(entry, alias=alias, is_optional=True))
        playing = old.who.version if old and old.who.is_active else None
        return Outcome(name, "broken", playing, entry.reason)
    fingerprint = fingerprint_of(entry.files, Surroundings())
    if old and is_same(entry, old) and register.fingerprints.get(old.name, {}) == fingerprint:
        outcome = Outcome(name, "unchanged", old.who.version, was_retired=not old.who.is_active)
    else:
        version = 1 + ((old and old.who.version) or 0)
        register.versions.append(bot := replace(entry, who=entry.who.as_version(version)))
        if fingerprint:
            register.fingerprints[bot.name] = fingerprint
        outcome = Outcome(name, "accepted", version, notes=bot.files.notes)
    make_active(register, name, outcome.playing)
    set_aliases(register, {name: alias})
    return outcome


def make_active(register: Register, name: str, version: int | None) -> None:
    """With None, no version of that name plays."""
    for at, bot in enumerate(register.versions):
        if bot.plain_name == name:
            who = replace(bot.who, is_active=bot.who.version == version)
            register.versions[at] = replace(bot, who=who)


def set_aliases(register: Register, aliases: Mapping[str, str | None]) -> None:
    register.versions = [
        replace(bot, who=replace(bot.who, alias=aliases.get(bot.plain_name, bot.alias)))
        for bot in register.versions
    ]
    register.broken = [replace(e, alias=aliases.get(e.name, e.alias)) for e in register.broken]
