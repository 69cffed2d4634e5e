"""Bots that are not what they were when their run began."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from arbiter.entries.bot_file import is_bot_file
from arbiter.entries.fingerprint import changed_files, take_fingerprints
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import read_again
from arbiter.errors import ArbiterError, InputError
from arbiter.match.model import Bot, Files
from arbiter.runs.folder import RunFolder
from arbiter.runs.run import Run
from arbiter.runs.stored.history import Change
from arbiter.text import listed
from arbiter.tournament.observer import Observer


def changed_in_place(folder: RunFolder) -> dict[str, list[str]]:
    """The changed files of each bot that has any, and has no snapshot."""
    active = (bot for bot in folder.match.bots if bot.who.is_active)
    now = take_fingerprints(active, Surroundings.of(folder.match, folder.path))
    changes = {name: changed_files(folder.fingerprint(name), now[name]) for name in now}
    return {name: files for name, files in changes.items() if files}


def accept_changes(folder: RunFolder, allow_changed: bool, observer: Observer) -> list[Bot]:
    """Put the bots as they are now into `folder.match`, if that is allowed.

    Returns those that have changed, as they were before.
    """
    bots, around = folder.match.bots, Surroundings.of(folder.match, folder.path)
    for bot in bots:
        if bot.files.dir and not bot.files.snapshot and not os.path.isdir(bot.files.dir):
            raise InputError(
                f"the folder of {bot.name}, {bot.files.dir}, is gone. A run keeps its bots' full "
                "paths, so move it back, or put a link there"
            )
    edited = changed_in_place(folder)
    if not allow_changed:
        _refuse_edits(edited)
        if newer := [
            bot.name for bot in bots if bot.files.snapshot and _is_newer(bot.files, around)
        ]:
            observer.tell(
                f"note: the entry of {listed(newer)} has changed, and the run goes on with its "
                "snapshot. To take the entry as it is now, add --allow-changed"
            )
        return []
    for bot in bots:
        if bot.files.origin is None and any(
            is_bot_file(os.path.basename(f)) for f in edited.get(bot.name, ())
        ):
            cause = "this run does not say that they came from bot.yaml"
            observer.warn(f"{bot.name} keeps its first command, build and env: {cause}")
    now = [
        b.with_files(read_again(b.files, around)) if b.files.snapshot or b.name in edited else b
        for b in bots
    ]
    folder.change_setup(replace(folder.setup, bots=tuple(now)))
    return [
        old
        for old, new in zip(bots, now, strict=True)
        if old.name in edited or _differ(old.files, new.files)
    ]


def _refuse_edits(edited: dict[str, list[str]]) -> None:
    if edited:
        files = "".join(f"\n  {name}: {files[0]}" for name, files in edited.items())
        raise InputError(
            f"a bot's program has changed since the run began:{files}\n"
            "Put it back, or add --allow-changed to go on with it as it is now. Files that a bot "
            "writes itself are left out if their names end in .log or .tmp"
        )


def _is_newer(files: Files, around: Surroundings) -> bool:
    with suppress(ArbiterError):
        return _differ(files, read_again(files, around))
    return True


def _differ(old: Files, new: Files) -> bool:
    return (old.snapshot, old.recipe) != (new.snapshot, new.recipe)


def record_changes(run: Run, changed: Sequence[Bot]) -> list[str]:
    """Returns the lines for the run's log, to be written once the run is saved."""
    names, notes = [bot.name for bot in run.match.bots], []
    for old in changed:
        index = names.index(old.name)
        game = _first_missing_game(run, index)
        run.folder.changes.append(
            Change(old.name, game, old.files.snapshot, run.match.bots[index].files.snapshot)
        )
        notes.append(f"the run went on with a changed program for {old.name}, from game {game}")
    return notes


def _first_missing_game(run: Run, bot: int) -> int:
    own = (sitting for sitting in run.folder.sittings() if bot in sitting.lineup)
    missing = (game for each in own for game in each.games[len(run.digest(each).numbers) :][:1])
    return min(missing, default=1 + sum(table.games for table in run.folder.tables))
