"""Disqualifying a bot of a run or league, and taking that back."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from arbiter.errors import InputError
from arbiter.match.model import Bot, Dropped, Match
from arbiter.results.listing import real_name
from arbiter.runs.folder import RunFolder
from arbiter.runs.stored.history import date_now
from arbiter.runs.stored.side_files import Disqualification, editing
from arbiter.text import listed, printable

MAX_REASON = 2000


def disqualify(path: Path, name: str, reason: str, warn: Callable[[str], None]) -> str:
    """Returns the bot's real name. A second reason for one name takes the place of the first."""
    folder, reason = RunFolder.open(path), " ".join(reason.split())
    name = real_name(folder.match, name)
    if any(folder.match.bots[bot].who.is_house for bot in folder.match.bots_named(name)):
        raise InputError(f"{name} is a house bot, and has no rank to lose; see --exclude")
    if not 0 < len(reason) <= MAX_REASON:
        raise InputError(f"--reason must say why, in at most {MAX_REASON:,} characters")
    with editing(path):
        folder.read_side_files()
        others = [each for each in folder.rulings.disqualified if each.name != name]
        ruling = Disqualification(name, printable(reason), date_now())
        replace(folder.rulings, disqualified=[*others, ruling]).write(path)
        folder.note(f"{name} was disqualified: {ruling.reason}")
    if named := _hidden_names_in(reason, folder.match):
        warn(
            f"the reason is public, and seems to name {listed(named)}, whom public pages know only "
            "by an alias. To reword it, give this command again"
        )
    return name


def reinstate(path: Path, name: str) -> str:
    """Returns the bot's real name."""
    folder = RunFolder.open(path)
    name = real_name(folder.match, name)
    with editing(path):
        folder.read_side_files()
        rulings = folder.rulings.disqualified
        if all(each.name != name for each in rulings):
            others = f"; these are: {', '.join(each.name for each in rulings)}" if rulings else ""
            raise InputError(f"{name} is not disqualified{others}")
        replace(folder.rulings, disqualified=[e for e in rulings if e.name != name]).write(path)
        folder.note(f"{name} is no longer disqualified")
    return name


def _hidden_names_in(reason: str, match: Match) -> list[str]:
    """Those who have an alias, and a word of whose real name is in the reason."""
    entrants: list[Bot | Dropped] = [*match.bots, *match.dropped]
    said = _words(reason)
    named = (
        each.plain_name
        for each in entrants
        if each.alias and said & (_words(each.plain_name) - _words(each.alias))
    )
    return list(dict.fromkeys(named))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", text.casefold()))
