"""Writing files so that neither a kill nor a power cut leaves half of one; and locks."""

import errno
import fcntl
import os
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from arbiter.errors import HostError, InputError

_NO_PERMISSION = "Check the owner and the permissions of that file and its folder"
_ADVICE = {
    errno.ENOSPC: "The disk is full: free some space",
    errno.EDQUOT: "Your disk quota is used up: delete some of your files, or ask for a larger one",
    errno.EFBIG: "The file is past a size limit: raise `ulimit -f`, or use another file system",
    errno.EACCES: _NO_PERMISSION,
    errno.EPERM: _NO_PERMISSION,
    errno.EROFS: "Make the file system writable, or work in a folder on another one",
    errno.EIO: "The disk or the network file system has failed: check it, or use another one",
    errno.EMFILE: "Raise the limit on open files with `ulimit -n`",
}
_LOCK_ATTEMPTS = 5
_LOCK_PAUSE_SECONDS = 0.05


def explained(error: OSError) -> str:
    """The system's words for an error, and what to do about it if we know."""
    advice = _ADVICE.get(error.errno or 0)
    return f"{error.strerror or error}{f'. {advice}' if advice else ''}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message."""
    try:
        yield
    except OSError as error:
        raise HostError(f"can't write {path}: {explained(error)}") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path`, whole and on disk, or else not at all."""
    draft = path.with_name(f".{path.name}.draft")
    with writing(path):
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                sync(file.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()
        sync_folder(path.parent)


def sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):  # macOS leaves it in the drive's cache
        with suppress(OSError):
            fcntl.fcntl(descriptor, full_sync)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems can't, and need not
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def flocked(folder: Path, how: int) -> Iterator[None]:
    """Hold a lock on a folder or a file. NFS locks only a file that is open for writing."""
    is_file = os.path.isfile(folder)
    descriptor = os.open(folder, os.O_RDWR if is_file else os.O_RDONLY)
    try:
        try:
            _lock(descriptor, how)
        except BlockingIOError:
            raise InputError(
                f"{folder} is locked: another arbiter is running there. Wait for it, or stop it"
            ) from None
        except OSError as error:
            if is_file:  # some network file systems can't lock a folder
                raise HostError(
                    f"{folder} can't be locked ({error.strerror}), so two commands could undo each "
                    "other's changes. Move it to a file system that has locks"
                ) from None
        yield
    finally:
        os.close(descriptor)


def remove_tree(folder: Path) -> None:
    """Remove a folder as far as that can be done, whatever a build has left in it.

    A build may leave folders that are read-only, or nested deeper than `shutil` can go.
    """
    with suppress(OSError, RecursionError):
        shutil.rmtree(folder)
    if os.path.lexists(folder):
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, folder.absolute()], capture_output=True, check=False)


def _lock(descriptor: int, how: int) -> None:
    """This tries several times, since `is_locked` in another process holds a lock for a moment."""
    for _ in range(_LOCK_ATTEMPTS - 1):
        with suppress(BlockingIOError):
            return fcntl.flock(descriptor, how)
        time.sleep(_LOCK_PAUSE_SECONDS)
    return fcntl.flock(descriptor, how)


def is_locked(folder: Path) -> bool:
    """Whether some process holds an exclusive lock on the folder."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        finally:
            os.close(descriptor)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def start_of(path: str | Path, size: int = 4096) -> bytes | None:
    """The first bytes of a file. None if it is no plain file, or can't be read."""
    if not os.path.isfile(path):  # opening a named pipe would block
        return None
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return None


def stamps_of(paths: Iterable[Path]) -> dict[Path, tuple[int, ...]]:
    """They differ once one of the files has changed, come or gone."""
    stamps: dict[Path, tuple[int, ...]] = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return stamps
