"""The contents of a bot's folder: which files count, their hash, and copying them.

The hash covers paths, contents and the targets of links. It leaves out times and permissions, since
zip files and other systems lose those, and the same files must have the same name everywhere.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from arbiter.errors import EntryError

MAX_MIB = 512
MAX_FILES = 20_000
MAX_DEPTH = 50

_LITTER = frozenset(
    ("__macosx", ".ds_store", "desktop.ini", "thumbs.db", "$recycle.bin", "icon\r", ".git", ".hg",
     "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache")
)  # fmt: skip


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that a system or a tool leaves, and that no bot needs."""
    return name.lower() in _LITTER or name.startswith("._")


class Allowance:
    """Counts files against the limits on an entry, and raises EntryError past them."""

    def __init__(self, entry: str | Path) -> None:
        self._entry = entry
        self._files = self._bytes = 0

    def take(self, size: int, depth: int = 0) -> None:
        self._files += 1
        self._bytes += size
        if self._files > MAX_FILES:
            raise self.past(f"{MAX_FILES:,} files")
        if self._bytes > MAX_MIB * 2**20:
            raise self.past(f"{MAX_MIB} MiB")
        if depth > MAX_DEPTH:
            raise self.past(f"{MAX_DEPTH} folders inside each other")

    def past(self, limit: str) -> EntryError:
        return EntryError(
            f"{self._entry} is past the limit of {limit} for an entry. Leave out what the bot "
            "does not need, and put large data in `mounts`"
        )


def contents_of(folder: Path, is_foreign: Callable[[str], bool] = lambda path: False) -> list[str]:
    """The paths of the folders, files and links in a folder, relative to it and in a fixed order.

    A folder comes before what it holds. No link is followed.
    """
    allowance = Allowance(folder)

    def scan(prefix: str) -> Iterator[str]:
        with os.scandir(folder / prefix) as entries:
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_litter(entry.name) or is_foreign(entry.path):
                    continue
                if is_folder or entry.is_symlink() or entry.is_file():
                    size = 0 if is_folder else entry.stat(follow_symlinks=False).st_size
                    allowance.take(size, prefix.count("/"))
                    yield prefix + entry.name
                if is_folder:
                    yield from scan(f"{prefix}{entry.name}/")

    try:
        return sorted(scan(""), key=os.fsencode)
    except OSError as error:
        raise unreadable(error) from None


def unreadable(error: OSError) -> EntryError:
    return EntryError(f"{error.filename}: can't read it: {error.strerror}")


def hash_of(folder: Path, paths: list[str]) -> str:
    whole = hashlib.sha256()
    try:
        for path in paths:
            whole.update(os.fsencode(path) + b"\0" + _describe(folder / path) + b"\0")
    except OSError as error:
        raise unreadable(error) from None
    return whole.hexdigest()[:32]


def digest_of(path: Path, is_foreign: Callable[[str], bool] = lambda path: False) -> str:
    """The SHA-256 of a file, or the hash of a folder's contents. Nothing is unpacked."""
    if path.is_dir():
        return hash_of(path, contents_of(path, is_foreign))
    try:
        return _sha256(path)
    except OSError as error:
        raise unreadable(error) from None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _describe(path: Path) -> bytes:
    if path.is_symlink():
        return b"link " + os.fsencode(os.readlink(path))
    if path.is_dir():
        return b"folder"
    return b"file " + _sha256(path).encode()


def copy_contents(source: Path, paths: list[str], target: Path, mode: int = 0o644) -> None:
    """Every file gets `mode` and keeps its time, and every folder is open to all."""
    target.mkdir()
    target.chmod(0o755)
    for path in paths:
        old, new = source / path, target / path
        if old.is_symlink():
            new.symlink_to(os.readlink(old))
        elif old.is_dir():
            new.mkdir()
            new.chmod(0o755)
        else:
            time = old.stat().st_mtime_ns
            shutil.copyfile(old, new)
            os.utime(new, ns=(time, time))
            new.chmod(mode)
