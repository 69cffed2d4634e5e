"""The one way into a league: `admit` takes entries, and says what became of each.

An entry is first read, copied, built and started, which can take minutes and needs no lock. Only
then is it recorded, under the lock of the side files. Its snapshot is in the league's folder before
the register names it, so a kill leaves either the whole version or none.
"""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arbiter.entries.contents import digest_of
from arbiter.entries.intake.attempts import Attempt
from arbiter.entries.intake.kinds import no_such_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import read_again, with_entry, with_snapshot
from arbiter.errors import EntryError, InputError
from arbiter.league.recording import (
    HandIn,
    Outcome,
    changing,
    record_all,
    register_of,
    same_version,
    why_no_room,
)
from arbiter.match.model import Bot, Dropped, Files, Origin
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.submissions import Submission, new_id
from arbiter.tournament.risks import warn_of_open_seal
from arbiter.venues.choice import VenueOptions, open_venue
from arbiter.venues.venue import build_and_start


def receipt_for(bot: Bot, path: Path | None, received: datetime) -> Submission:
    """`path` is the file or folder that was sent, if the bot does not say that itself."""
    path, sha256 = path or Path(bot.files.builtin or bot.files.entry_path or ""), None
    if not bot.files.builtin and os.path.isfile(path):
        with suppress(EntryError):
            sha256 = digest_of(path)
    return Submission(new_id(), bot.name, received, path.name, sha256)


def admit(
    league: RunFolder, entries: Sequence[HandIn], where: VenueOptions, warn: Callable[[str], None]
) -> list[Outcome]:
    entries, read = read_entries(league, entries)
    return record_entries(league, entries, try_entries(league, read, where, warn))


def read_entries(
    league: RunFolder, entries: Sequence[HandIn]
) -> tuple[list[HandIn], list[Bot | Dropped | None]]:
    """An entry that is rejected whatever it holds is not read, and has None."""
    around = surroundings(league).with_rivals(each.bot.files.dir for each in entries)
    entries = [unless_closed(league, each) for each in entries]
    return entries, [None if each.receipt.cause else read_bot(each, around) for each in entries]


def to_try(league: RunFolder, read: Sequence[Bot | Dropped | None]) -> dict[int, Bot]:
    """By their place, those that are no version yet. All get different names, as a venue needs."""
    register, seen = register_of(league), Counter[str]()
    bots = {}
    for at, bot in enumerate(read):
        if isinstance(bot, Bot) and not same_version(register, bot.name, bot.files):
            seen[bot.name] += 1
            bots[at] = (
                bot.named(f"{bot.name} (entry {seen[bot.name]})") if seen[bot.name] > 1 else bot
            )
    return bots


def try_entries(
    league: RunFolder,
    read: Sequence[Bot | Dropped | None],
    where: VenueOptions,
    warn: Callable[[str], None],
) -> list[Bot | Dropped | None]:
    """Build and start them. One that fails becomes a `Dropped`."""
    checked, new = list(read), to_try(league, read)
    if bots := list(new.values()):
        warn_of_open_seal(league.setup.sealed, bots, warn)
        around = surroundings(league).with_rivals(bot.files.dir for bot in bots)
        with open_venue(bots, league.setup.players, where, warn) as venue:
            failures = build_and_start(venue, bots, around)
        for at, bot in enumerate(read):
            if isinstance(bot, Bot) and at in new and (failure := failures.get(new[at].name)):
                checked[at] = bot.dropped(failure.problem)
    return checked


def record_entries(
    league: RunFolder, entries: Sequence[HandIn], checked: Sequence[Bot | Dropped | None]
) -> list[Outcome]:
    with changing(league) as register:
        # The host may have retired somebody meanwhile.
        return record_all(register, [unless_closed(league, each) for each in entries], checked)


def unless_closed(league: RunFolder, entry: HandIn) -> HandIn:
    """Only the host brings a retired name back, by adding an entry for it."""
    name, register, receipt = entry.bot.name, register_of(league), entry.receipt
    if receipt.cause:
        return entry
    if any(each.name == name for each in league.rulings.disqualified):
        receipt = replace(receipt, cause="disqualified", detail=f"{name} is disqualified")
    elif register.versions_of(name) and not (register.active_version(name) or entry.is_by_host):
        receipt = replace(receipt, cause="retired", detail=f"{name} is retired")
    elif problem := why_no_room(register, name):
        receipt = replace(receipt, cause="refused", detail=problem)
    return replace(entry, receipt=receipt)


def read_bot(entry: HandIn, around: Surroundings) -> Bot | Dropped:
    """With a snapshot of its files as they are now."""
    bot = entry.bot
    if bot.files.builtin:
        return bot
    try:
        files = _read_files(bot.files, entry.attempt, around)
    except InputError as error:
        return bot.dropped(str(error))
    try:
        files = files if files.snapshot else with_snapshot(files, around)
    except EntryError as error:
        return bot.dropped(f"it needs a snapshot, but {error}")
    return bot.with_files(replace(files, wants_snapshot=True))


def _read_files(files: Files, attempt: Attempt | None, around: Surroundings) -> Files:
    if attempt is None:
        return read_again(files, around) if files.snapshot else files
    if not os.path.exists(attempt.path):
        raise EntryError(no_such_entry(attempt.path))
    return with_entry(files, Origin(str(attempt.path), files.recipe, parts=attempt.parts), around)


def surroundings(league: RunFolder) -> Surroundings:
    return Surroundings.of(league.match, league.path)
