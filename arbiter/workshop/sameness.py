"""Whether two bots are one program, although old outputs of a build may lie among their files."""

import filecmp
import os
from pathlib import Path

from arbiter.entries.building.outputs import is_compiled, is_in_tools_folder
from arbiter.entries.contents import contents_of
from arbiter.entries.prepare import program_of
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import ArbiterError
from arbiter.match.model import Bot


def is_same_program(new: Bot, old: Bot, around: Surroundings | None) -> bool:
    """With `around`, it may build them, to learn which files their builds write."""
    if (
        len({(bot.files.builtin, repr(bot.files.recipe), bot.terms.clock) for bot in (new, old)})
        > 1
    ):
        return False
    if not (new.files.snapshot and old.files.snapshot and new.files.build):
        return new.files.snapshot == old.files.snapshot
    one, other = map(Store.of_user().sources, (new.files.snapshot, old.files.snapshot))
    paths = [_files_in(one), _files_in(other)]
    edited = {p for p in paths[0] & paths[1] if not _are_equal(one / p, other / p)}
    if not all(is_compiled(one / path) for path in edited):
        return False
    differing = edited | (paths[0] ^ paths[1])
    if not differing or around is None:
        return not differing
    try:
        copies = [_built(bot, around) for bot in (new, old)]
    except ArbiterError:  # the run says why
        return False
    return all(any(_was_written(copy, path) for copy in copies) for path in differing)


def _files_in(top: Path) -> set[str]:
    paths = contents_of(top, lambda path: is_in_tools_folder(top, os.path.relpath(path, top)))
    return {path for path in paths if (top / path).is_symlink() or not (top / path).is_dir()}


def _are_equal(one: Path, other: Path) -> bool:
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and one.readlink() == other.readlink()
    return filecmp.cmp(one, other, shallow=False)


def _built(bot: Bot, around: Surroundings) -> Path:
    program = program_of(bot, around)
    return Path(program.on_host(program.folder or ""))


def _was_written(copy: Path, path: str) -> bool:
    """The times that a fresh copy is given are whole seconds."""
    return os.path.lexists(copy / path) and os.lstat(copy / path).st_mtime_ns % 10**9 != 0
