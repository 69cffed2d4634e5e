"""What a bot's files lose on their way from Windows, macOS or a zip file, put right in a copy.

Three things are repaired: a script's line ends, a program's permission to run, and a file whose
name is spelled in another case than the bot uses for it. The snapshot itself stays as it was sent.
"""

import os
import re
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from arbiter.entries.building.outputs import PROGRAM_STARTS
from arbiter.files import start_of
from arbiter.match.model import Recipe

_WORD = re.compile(r"[^\s\"'`=:;,<>()&|]+")
_NAMES_OTHERS = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".js", ".mjs", ".cjs", ".py")
_QUOTED_FILE = re.compile(r"""(?:include|require|from|import|open)\W{0,2}["']([^"'\n]+\.\w+)["']""")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.M)
_LARGEST_TEXT = 2**20


def is_program(path: Path) -> bool:
    """Whether the system could run this file as it is."""
    return os.access(path, os.X_OK) and _start(path).startswith((b"#!", *PROGRAM_STARTS))


def needs_repairs(folder: Path, recipe: Recipe) -> bool:
    """Whether a file that the recipe names can't be used where it is."""
    words = list(filter(_is_inside, _words(recipe)))
    started = [*recipe.command[:1], *_WORD.findall(recipe.build or "")[:1]]
    for word in words:
        path, is_started = folder / word, word in started and "/" in word
        # Python and Node read CRLF, so for them it only matters if the `#!` line is used.
        if (is_started or word.lower().endswith(".sh")) and _has_crlf(path):
            return True
        is_left_to_build = recipe.build and (
            not _start(path).startswith(b"#!") or (word == recipe.command[0] and "chmod" in words)
        )
        can_run = os.access(path, os.X_OK) or is_left_to_build
        if is_started and os.path.isfile(path) and not can_run:
            return True
    return bool(names_to_repair(folder, recipe))


def repair(folder: Path, paths: list[str], recipe: Recipe) -> None:
    """For a fresh copy, in which every file is already marked as one that may run."""
    named = {(folder, word) for word in _words(recipe)}
    for file in (folder / path for path in paths):
        if file.is_symlink() or not file.is_file():
            continue
        if _has_crlf(file):
            file.write_bytes(file.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n"))
        named.update((file.parent, name) for name in _named_in(file))
    for base, name in sorted(named):
        if found := _in_other_case(base, name):
            (base / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(found, base / name)


def names_to_repair(folder: Path, recipe: Recipe) -> list[str]:
    """The files that the recipe names in the wrong case."""
    return [word for word in _words(recipe) if _in_other_case(folder, word)]


def _words(recipe: Recipe) -> list[str]:
    return list(dict.fromkeys([*recipe.command, *_WORD.findall(recipe.build or "")]))


def _is_inside(name: str) -> bool:
    return not os.path.isabs(name) and ".." not in name.split("/")


def _start(path: Path) -> bytes:
    return start_of(path, 1024) or b""


def _has_crlf(path: Path) -> bool:
    """Whether it is a script whose first line ends with CRLF."""
    start = _start(path).removeprefix(BOM_UTF8)
    is_for_shell = path.suffix.lower() in (".sh", ".bash") or path.name.lower() == "makefile"
    return (is_for_shell or start.startswith(b"#!")) and start.partition(b"\n")[0].endswith(b"\r")


def _named_in(file: Path) -> Iterator[str]:
    is_makefile, suffix = file.name.lower() == "makefile", file.suffix.lower()
    if file.stat().st_size > _LARGEST_TEXT or not (is_makefile or suffix in _NAMES_OTHERS):
        return
    text = file.read_text(errors="replace")
    yield from _WORD.findall(text) if is_makefile else _QUOTED_FILE.findall(text)
    if suffix == ".py":
        modules = set(_PYTHON_IMPORT.findall(text)) - sys.stdlib_module_names - {"arbiter"}
        yield from (f"{module}.py" for module in modules)


def _in_other_case(folder: Path, name: str) -> Path | None:
    """The one file that the name would find on Windows, if it finds none here."""
    # A name with no suffix is likely to be a program that the build is still to make.
    if not (Path(name).suffix and _is_inside(name)) or os.path.lexists(folder / name):
        return None
    found = folder
    for part in Path(name).parts:
        names = os.listdir(found) if os.path.isdir(found) and os.access(found, os.R_OK) else []
        alike = [part] if part in names else [n for n in names if n.lower() == part.lower()]
        if len(alike) != 1 or (found := found / alike[0]).is_symlink():
            return None
    return found if found.is_file() else None
