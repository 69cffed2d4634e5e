"""The one way into a league: `admit` takes entries, and says what became of each.

An entry is first read, copied, built and started, which can take minutes and needs no lock. Only
then is it recorded, under the lock of the side files. Its snapshot is in the league's folder before
the register names it, so a kill leaves either the whole version or none.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arbiter.entries.intake.kinds import no_such_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import read_again, with_entry, with_snapshot
from arbiter.errors import EntryError, InputError
from arbiter.league.recording import Outcome, changing, is_same, record_entry, register_of
from arbiter.match.model import Bot, Dropped, Files, Origin
from arbiter.runs.folder import RunFolder
from arbiter.tournament.risks import warn_of_open_seal
from arbiter.venues.choice import VenueOptions, open_venue
from arbiter.venues.venue import build_and_start


@dataclass(frozen=True)
class HandIn:
    """An entrant, and the files that they hand in."""

    bot: Bot
    """Under the entrant's plain name, with the settings that the match file has for it."""
    path: Path | None = None
    """The entry to read. Without one, the bot says where its files are."""
    found_as: tuple[str, str] | None = None
    """If an `each` has found it: its sender, and a hash that differs for other files."""


def admit(
    league: RunFolder, entries: Sequence[HandIn], where: VenueOptions, warn: Callable[[str], None]
) -> list[Outcome]:
    """An entry that an `each` has found is left out if its name is retired or disqualified."""
    checked = check_entries(league, entries, where, warn)
    outcomes = []
    with changing(league) as register:
        closed = closed_names(league)
        for entry, bot in zip(entries, checked, strict=True):
            if not (entry.found_as and bot.name in closed):
                outcomes.append(record_entry(register, league.setup, bot, entry.found_as))
    return outcomes


def check_entries(
    league: RunFolder, entries: Sequence[HandIn], where: VenueOptions, warn: Callable[[str], None]
) -> list[Bot | Dropped]:
    """Read each, and build and start it unless it is the same as its name's latest version."""
    around = surroundings(league).with_rivals(each.bot.files.dir for each in entries)
    read = [read_bot(each, around) for each in entries]
    latest = register_of(league).latest_version
    bots = [b for b in read if isinstance(b, Bot) and not is_same(b, latest(b.name))]
    if not bots:
        return read
    warn_of_open_seal(league.setup.sealed, bots, warn)
    with open_venue(bots, league.setup.players, where, warn) as venue:
        failures = build_and_start(venue, bots, around.with_rivals(b.files.dir for b in bots))
    return [
        each.dropped(failures[each.name].problem)
        if isinstance(each, Bot) and each.name in failures
        else each
        for each in read
    ]


def read_bot(entry: HandIn, around: Surroundings) -> Bot | Dropped:
    """With a snapshot of its files as they are now."""
    bot = entry.bot
    if bot.files.builtin:
        return bot
    try:
        files = _read_files(bot.files, entry.path, around)
    except InputError as error:
        return bot.dropped(str(error))
    try:
        files = files if files.snapshot else with_snapshot(files, around)
    except EntryError as error:
        return bot.dropped(f"it needs a snapshot, but {error}")
    return bot.with_files(replace(files, wants_snapshot=True))


def _read_files(files: Files, path: Path | None, around: Surroundings) -> Files:
    if path is None:
        return read_again(files, around) if files.snapshot else files
    if not os.path.exists(path):
        raise EntryError(no_such_entry(path))
    return with_entry(files, Origin(str(path), files.recipe), around)


def surroundings(league: RunFolder) -> Surroundings:
    return Surroundings.of(league.match, league.path)


def closed_names(league: RunFolder) -> set[str]:
    """Those that are retired or disqualified."""
    latest, bots = league.match.latest_versions(), league.match.bots
    retired = {name for name, bot in latest.items() if not bots[bot].who.is_active}
    return retired | {each.name for each in league.rulings.disqualified}
