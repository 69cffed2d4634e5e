"""The store of snapshots and their builds, which all of a user's commands share.

    snapshots/NAME/        a bot's files, named by their hash. They never change, and never run.
    builds/NAME/KEY/       a copy that has been built, and that plays (see `building/`)
    leases/ID/             one for each live command: what it uses, and its scratch files
    sdk/                   links that give the SDK to another Python

A snapshot appears by a rename, so it is whole or absent. A command holds a lock on its lease for as
long as it lives, however it ends. `clear` removes only what no locked lease names.
"""

import atexit
import fcntl
import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arbiter.entries.contents import contents_of, copy_contents, hash_of, unreadable
from arbiter.errors import EntryError, HostError
from arbiter.files import flocked, remove_tree


class StoreSize(NamedTuple):
    """How much a store holds."""

    snapshots: int
    builds: int
    bytes: int


@dataclass(frozen=True)
class Store:
    """A folder of snapshots. It is made when it is first needed."""

    root: Path

    @classmethod
    def of_user(cls) -> "Store":
        given = os.environ.get("XDG_CACHE_HOME", "")
        home = given if os.path.isabs(given) else os.path.expanduser("~/.cache")
        return cls(Path(os.path.realpath(home), "pitch-arbiter"))

    def sources(self, name: str) -> Path:
        return self.root / "snapshots" / name

    def builds(self, name: str) -> Path:
        return self.root / "builds" / name

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)  # it holds entrants' sources
            yield
        except OSError as error:
            raise HostError(
                f"can't write to the store of snapshots, {self.root}: {error.strerror or error}. "
                "Free some space with `arbiter cache --clear`, or set XDG_CACHE_HOME to another "
                "folder"
            ) from None

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with self.writing():
            folder = Path(tempfile.mkdtemp(dir=_lease(self.root)))
        try:
            yield folder
        finally:
            remove_tree(folder)

    def hold(self, name: str) -> bool:
        """Keep a snapshot and its builds while this command lives. Returns whether it is here."""
        with self.writing():
            claim = _lease(self.root) / name
            with flocked(self.root, fcntl.LOCK_SH):
                claim.touch()
        return self.sources(name).is_dir()

    def release(self, name: str) -> None:
        with suppress(OSError):
            (_lease(self.root) / name).unlink()

    def take(self, folder: Path, is_foreign: Callable[[str], bool] = lambda path: False) -> str:
        """Make a snapshot of a folder, and return its name."""
        paths = contents_of(folder, is_foreign)
        if self.hold(name := hash_of(folder, paths)) and self._contents(name) is not None:
            return name
        with self.scratch() as scratch, self.writing():
            try:
                copy_contents(folder, paths, copy := scratch / "files")
            except FileNotFoundError as error:
                raise unreadable(error) from None
            # The copy is hashed again, since somebody may have edited the folder just now.
            if self.hold(name := hash_of(copy, paths)) and self._contents(name) is None:
                with suppress(FileNotFoundError):
                    self.sources(name).rename(scratch / "damaged")
            self.sources(name).parent.mkdir(exist_ok=True)
            try:
                copy.rename(self.sources(name))
            except OSError:
                if not self.sources(name).is_dir():  # or else another command was quicker
                    raise
        return name

    def _contents(self, name: str) -> list[str] | None:
        with suppress(EntryError):
            paths = contents_of(self.sources(name))
            if hash_of(self.sources(name), paths) == name:
                return paths
        return None

    def copy_out(self, name: str, target: Path, mode: int = 0o644) -> list[str]:
        """Copy a snapshot to a new folder. Returns the paths in it."""
        paths = self._contents(name)
        if paths is None:
            raise HostError(f"{self.sources(name)} was changed or removed just now; try again")
        copy_contents(self.sources(name), paths, target, mode)
        return paths

    def size(self) -> StoreSize:
        size = 0
        for parent, _, files in os.walk(self.root):
            for name in files:
                with suppress(OSError):
                    size += os.lstat(os.path.join(parent, name)).st_size
        snapshots, builds = self.root.glob("snapshots/*"), self.root.glob("builds/*/*/built.json")
        return StoreSize(len(list(snapshots)), len(list(builds)), size)

    def clear(self, only: Container[str] | None = None) -> None:
        """Remove all that no live command uses, or `only` these snapshots and what kills left."""
        if not self.root.is_dir():
            return
        with self.scratch() as trash, self.writing(), flocked(self.root, fcntl.LOCK_EX):
            live = list(filter(_is_locked, self.root.glob("leases/*")))
            used = {path.name for lease in live for path in (lease, *lease.glob("*"))}
            kinds = ("leases", "builds", "snapshots")
            found = (path for kind in kinds for path in self.root.glob(f"{kind}/*"))
            found = (
                p for p in found if only is None or p.name in only or p.parent.name == "leases"
            )
            # Each goes by a rename first, so that a kill leaves no half of one in place.
            for number, path in enumerate([path for path in found if path.name not in used]):
                with suppress(FileNotFoundError):
                    path.rename(trash / str(number))


@cache
def _lease(root: Path) -> Path:
    (root / "leases").mkdir(exist_ok=True)
    with flocked(root, fcntl.LOCK_SH):
        lease = Path(tempfile.mkdtemp(dir=root / "leases"))
        with suppress(OSError):  # some network file systems can't lock a folder
            fcntl.flock(os.open(lease, os.O_RDONLY), fcntl.LOCK_SH)
    atexit.register(shutil.rmtree, lease, ignore_errors=True)
    return lease


def _is_locked(lease: Path) -> bool:
    try:
        descriptor = os.open(lease, os.O_RDONLY)
    except FileNotFoundError:  # its command has just ended
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return True
    finally:
        os.close(descriptor)
    return False
