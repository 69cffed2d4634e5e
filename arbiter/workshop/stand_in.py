"""The bot that `rerun` puts in a recorded seat, on the terms that the run gave that seat."""

import os
import re
from collections.abc import Callable
from dataclasses import replace

from arbiter.config.load import load_match
from arbiter.config.names import split_variables
from arbiter.entries.fingerprint import fingerprint_of
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import require_snapshots
from arbiter.errors import InputError
from arbiter.match.model import Bot, Files
from arbiter.runs.folder import RunFolder
from arbiter.runs.location import is_run_folder
from arbiter.text import listed
from arbiter.transcript.record import GameRecord


def stand_in(
    word: str, record: GameRecord, seat: int, may_confine: bool, warn: Callable[[str], None]
) -> tuple[Bot, Surroundings]:
    """A transcript that is not in its run folder says nothing of the terms, and sets none."""
    match = load_match(None, [word])
    bot, around = match.bots[0], Surroundings.of(match)
    folder, typed = _run_of(record), split_variables(word)[0]
    bots = folder.match.bots if folder else ()
    played = next((each for each in bots if each.name == record.header.bots[seat]), None)
    if not (folder and played):
        return require_snapshots([bot], around)[0], around
    old, is_confined = played.files, may_confine and played.terms.sandbox
    pause = played.terms.pause and is_confined
    terms = replace(bot.terms, limits=played.terms.limits, sandbox=is_confined, pause=pause)
    files = (
        replace(bot.files, wants_snapshot=True) if old.snapshot and bot.files.origin else bot.files
    )
    env = old.origin.given.env if old.origin and old.snapshot else {}
    bot = Bot(bot.who, files, terms).with_env(env | _env_of_table(folder, record, seat) | typed)
    around = _with_run(around, folder, is_confined)
    (bot,) = require_snapshots([bot], around)
    is_known = old.snapshot or played.terms.sandbox
    if is_known and not _is_same_code(bot.files, played, folder, record.number, around):
        warn(f"{word} is not the code that played as {played.name} in game {record.number}")
    return bot, around


def seat_of(word: str, record: GameRecord, tell: Callable[[str], None]) -> int:
    """The seat of the bot with that name, or else that entry. One that faulted comes first.

    Of bots that were named apart, as `mybot` and `mybot-2`, its entry and variables tell which.
    """
    bot, holders, folder = load_match(None, [word]).bots[0], record.header.bots, _run_of(record)
    known = [each for each in folder.match.bots if each.name in holders] if folder else []
    namesakes = [b for b in known if re.fullmatch(rf"{re.escape(bot.name)}(-\d+)?", b.name)]
    alike = [b for b in namesakes if _source_of(b) == _source_of(bot)]
    alike = [b for b in alike if b.files.env == bot.files.env] or alike
    names = {alike[0].name} if alike else {bot.name} & set(holders)
    names = names or {b.name for b in known if b.plain_name == bot.name}
    names = names or {b.name for b in known if _source_of(b) == _source_of(bot)}
    seats = [seat for seat, name in enumerate(holders) if name in names]
    if len(names) != 1:
        table = ", ".join(f"{seat} ({name})" for seat, name in enumerate(holders))
        raise InputError(
            f"no bot in game {record.number} is named {bot.name}; choose another --game, or a "
            f"--seat from {table}"
        )
    seat = next((fault.seat for fault in record.faults if fault.seat in seats), seats[0])
    if seats[1:]:
        held = listed(list(map(str, seats)), most=7)
        tell(f"note: {holders[seat]} has seats {held}. This is seat {seat}; --seat takes another")
    return seat


def _source_of(bot: Bot) -> object:
    files = bot.files
    return files.builtin or (files.origin.path if files.origin else (files.dir, files.command))


def _run_of(record: GameRecord) -> RunFolder | None:
    path = record.path.absolute().parent.parent
    return RunFolder.open(path) if is_run_folder(path) else None


def _env_of_table(folder: RunFolder, record: GameRecord, seat: int) -> dict[str, str]:
    """The values that `tune` gave that seat."""
    is_scheduled = record.header.sitting <= sum(table.rotations for table in folder.tables)
    env = folder.env_of(record.header.sitting) if is_scheduled else {}
    return env.get(record.header.bots[seat], {})


def _with_run(around: Surroundings, folder: RunFolder, is_confined: bool) -> Surroundings:
    """The run may come from another machine, so what is not here is left out."""
    run = Surroundings.of(folder.match, folder.path)
    python = run.python if run.python and os.path.exists(run.python) else None
    mounts = tuple(filter(os.path.exists, run.mounts)) if is_confined else ()
    run = replace(run, python=python, mounts=mounts, match_folder=around.match_folder)
    return run.with_rivals(around.bot_folders)


def _is_same_code(
    files: Files, played: Bot, folder: RunFolder, game: int, around: Surroundings
) -> bool:
    old = played.files
    if old.builtin or files.builtin:
        return old.builtin == files.builtin
    if old.snapshot:
        later = [c for c in folder.changes if c.name == played.name and c.from_game > game]
        return files.snapshot == (later[0].old_snapshot if later else old.snapshot)
    now = fingerprint_of(replace(files, snapshot=None), around)
    return set(now.values()) == set(folder.fingerprint(played.name).values())
