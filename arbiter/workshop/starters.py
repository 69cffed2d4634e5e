"""Copying a starter bot into a folder.

A language is a folder of sample_bots/starters, and of sample_bots/search_starters if it also has a
bot that searches. Either the whole starter is written or none of it, and nothing is ever written
over. The exception is a .gitignore: a folder that has one keeps it, and gets the rest.
"""

import os
from collections.abc import Iterator
from importlib.resources import files as package_files
from importlib.resources.abc import Traversable
from pathlib import Path

from arbiter.errors import InputError, nearest_word

# Spelling alone would not suggest the right language for these.
_OTHER_NAMES = {
    "bash": "shell",
    "c++": "cpp",
    "golang": "go",
    "js": "javascript",
    "node": "javascript",
    "py": "python",
    "sh": "shell",
}
_OPPONENTS = ("greedy", "random")  # already in every starter's match.yaml


def starters(search: bool = False) -> dict[str, Traversable]:
    """By language."""
    entries = _entries(package_files("sample_bots") / ("search_starters" if search else "starters"))
    return {entry.name: entry for entry in entries if entry.is_dir()}


def nearest_language(typed: str) -> str | None:
    return nearest_word(_OTHER_NAMES.get(typed, typed), starters())


def write_starter(language: str, folder: Path, search: bool = False) -> list[str]:
    """Returns the patterns that were not written, because the folder has its own .gitignore."""
    if not str(folder).isprintable():
        raise InputError(
            f"{str(folder)!r} has a character that can't be shown. Choose another DIR."
        )
    try:
        files = dict(_files(starters(search)[language], folder))
        match = folder / "match.yaml"
        files[match] = files[match].replace(b"name: mybot", f"name: {_name(folder)}".encode())
        ignore = folder / ".gitignore"
        unwritten = files.pop(ignore, b"") if os.path.lexists(ignore) else b""
        _write(files)
    except OSError as error:
        raise InputError(
            f"Can't write {error.filename or folder}: {error.strerror}. Choose another DIR."
        ) from error
    return unwritten.decode().split()


def starter_files(language: str, search: bool) -> dict[Path, bytes]:
    """By their paths, in a folder `mybot`."""
    return dict(_files(starters(search)[language], Path("mybot")))


def _entries(folder: Traversable) -> list[Traversable]:
    entries = (entry for entry in folder.iterdir() if entry.name != "__pycache__")
    return sorted(entries, key=lambda entry: entry.name)


def _files(source: Traversable, target: Path) -> Iterator[tuple[Path, bytes]]:
    for entry in _entries(source):
        if entry.is_dir():
            yield from _files(entry, target / entry.name)
        else:
            yield target / entry.name, entry.read_bytes()


def _name(folder: Path) -> str:
    """The bot's name, as a quoted YAML string."""
    last = Path(os.path.realpath(folder)).name  # Path.resolve raises on a loop of links
    name = "".join(filter(str.isprintable, last)).strip() or "mybot"
    if name in _OPPONENTS:
        name = f"my-{name}"
    return "'" + name.replace("'", "''") + "'"


def _write(files: dict[Path, bytes]) -> None:
    taken = [str(path) for path in files if os.path.lexists(path)]
    if taken:
        raise InputError(
            f"Nothing was written, to protect {', '.join(taken)}. "
            "Choose another DIR, or move what already exists."
        )
    written = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                written.append(path)
                file.write(content)
    except OSError:
        # Remove what was written, or the next attempt would refuse to overwrite it.
        for path in written:
            path.unlink()
        raise
