"""Telling whether a bot that plays in place has changed.

A bot with a folder of its own is all the files in it. In the match file's folder much is
unrelated, so there a bot is what its command and build name, and what those files name in turn.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from arbiter.entries.bot_file import BOT_FILE_NAME
from arbiter.entries.surroundings import Surroundings, is_clutter
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import Bot, Files, Recipe
from arbiter.process.sandbox.runtimes import SYSTEM_FOLDERS, is_within
from arbiter.process.tree import DEEPEST
from arbiter.runs.stored.history import Fingerprint, builtin_fingerprint

_COMPILED = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".go", ".rs", ".java", ".kt", ".cs", ".hs")
_CODE = (*_COMPILED, ".py", ".js", ".mjs", ".cjs", ".ts", ".sh",
         ".rb", ".pl", ".lua", ".so", ".jar", ".class")  # fmt: skip
_BUILD_FILES = ("Makefile", "makefile", "CMakeLists.txt", "Cargo.toml", "go.mod", "package.json")
_SCRATCH = (".log", ".tmp", ".swp", "~", ".DS_Store")
_IMPORT = re.compile(r"^.*(?:import|require|include|source|\bmod\b|\buse\b).*$", re.M)
_NAME = re.compile(r"[^\s/\"'`=:;,<>()]+")
_LARGEST_READ = 2**20
_MOST_HASHED = 2**28


def take_fingerprints(bots: Iterable[Bot], around: Surroundings) -> dict[str, Fingerprint]:
    return {bot.name: fingerprint_of(bot.files, around) for bot in bots}


def fingerprint_of(files: Files, around: Surroundings) -> Fingerprint:
    if files.builtin:
        return builtin_fingerprint(files.builtin, BUILTINS[files.builtin].version)
    if files.snapshot or files.dir is None:  # a snapshot can't change
        return {}
    recipe = files.recipe
    roots = set(_folders_of_named_code(recipe.command, files.dir))
    if is_within(around.match_folder, files.dir):
        paths = _Mentioned(recipe, {files.dir, *roots}, around).files
    else:
        paths = {*around.own_files(files.dir), *_Mentioned(recipe, roots, around).files}
    return {path: _hash(path) for path in sorted(paths) if not path.endswith(_SCRATCH)}


def changed_files(before: Fingerprint, now: Fingerprint) -> list[str]:
    """A new file counts only if it is code, since a bot may leave notes in its folder."""
    edited = [path for path, digest in before.items() if now.get(path) != digest]
    return edited + [path for path in now if path not in before and path.endswith(_CODE)]


def _folders_of_named_code(command: Sequence[str], folder: str) -> Iterator[str]:
    """Where the scripts and programs in a bot's command are, unless they are the system's."""
    for word in command:
        path = os.path.normpath(os.path.join(folder, word))
        is_program = path.endswith(_CODE) or (word is command[0] and not os.path.islink(path))
        if (
            is_program
            and os.path.isfile(path)
            and not any(is_within(path, s) for s in SYSTEM_FOLDERS)
        ):
            yield os.path.dirname(path)


class _Mentioned:
    def __init__(self, recipe: Recipe, roots: set[str], around: Surroundings) -> None:
        self._has_build = recipe.build is not None
        self._private = set(around.private)
        settings = " ".join(
            [*recipe.command, recipe.build or "", *recipe.env.values(), BOT_FILE_NAME]
        )
        self._names = {*_NAME.findall(settings), *map(os.path.basename, recipe.command)}
        self._modules = {
            *re.findall(r"[\w-]+", " ".join(w for w in recipe.command if "/" not in w))
        }
        self.files: set[str] = set()
        while found := {path for root in roots for path in self._scan(root)} - self.files:
            self.files |= found
            for path in found:
                self._read(path)

    def _scan(self, folder: str, whole: bool = False, depth: int = 0) -> Iterator[str]:
        try:
            entries = [entry for entry in os.scandir(folder) if entry.path not in self._private]
        except OSError:
            return
        for entry in entries:
            name = entry.name
            is_named = name in self._names
            if entry.is_dir(follow_symlinks=False):
                is_code = name in self._modules or (self._has_build and name == "src")
                is_wanted = whole or is_code or is_named
                if is_wanted and depth < DEEPEST and not is_clutter(entry.path):
                    yield from self._scan(entry.path, whole or is_code, depth + 1)
            elif (
                is_named
                or (name.endswith(_CODE) and (whole or name.partition(".")[0] in self._modules))
                or (self._has_build and (name in _BUILD_FILES or name.endswith(_COMPILED)))
            ):
                yield entry.path

    def _read(self, path: str) -> None:
        try:
            if not os.path.isfile(path) or not 0 < os.path.getsize(path) <= _LARGEST_READ:
                return
            text = Path(path).read_text(errors="replace")
        except OSError:
            return
        if path.endswith((*_CODE, *_BUILD_FILES)) or text.startswith("#!"):
            self._names.update(_NAME.findall(text))
            self._modules.update(re.findall(r"[\w-]+", " ".join(_IMPORT.findall(text))))


def _hash(path: str) -> str:
    try:
        status = os.stat(path)
        if not os.path.isfile(path):
            return "not a file"
        return _hash_of_version(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return "unreadable"


@lru_cache(maxsize=100_000)
def _hash_of_version(path: str, size: int, *times: int) -> str:
    """Reads no more than the size, or a cap: an entrant's file may be sparse, or have no end."""
    digest = hashlib.sha256(b"%d" % size if size > _MOST_HASHED else b"")
    with open(path, "rb") as file:
        for _ in range(0, min(size, _MOST_HASHED), _LARGEST_READ):
            digest.update(file.read(_LARGEST_READ))
    return digest.hexdigest()
