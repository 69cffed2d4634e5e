"""Unpacking an entrant's archive, within the limits, and without a way out of its folder.

The standard library only reads. Every file is written here, and links are made last, so that no
file can be written through one.
"""

import calendar
import errno
import filecmp
import gzip
import io
import os
import re
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from arbiter.entries.contents import MAX_FILES, MAX_MIB, Allowance, is_litter
from arbiter.entries.intake.kinds import kind_of, suffix_of
from arbiter.errors import ArbiterError, EntryError
from arbiter.text import listed

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_ENCRYPTED = 0x1
_LONGEST_LINK = 4096
_LATEST_TIME = 2**32
_LONGEST_PATH = 1000  # so that there is room for it in the store and in the run folder
_HEADER_BYTES = 4096  # what a tar file may spend on the name and padding of one file
_AGAIN = "Pack it again as a plain .zip or .tar.gz"


def unpack(archive: Path, shown: str, target: Path, allowance: Allowance) -> list[str]:
    """Returns notes on what was left out. `shown` names the archive in messages."""
    target.mkdir()
    folder = _Folder(target, shown, allowance)
    if not os.access(archive, os.R_OK):
        raise EntryError(f"{shown}: can't read it: {os.strerror(errno.EACCES)}")
    try:
        with archive.open("rb") as file:
            _read(file, folder)
    except (ArbiterError, MemoryError):
        raise
    except Exception as error:  # each compression, in each version of Python, has errors of its own
        if getattr(error, "errno", None) in _DISK_FULL:
            raise
        is_unknown = type(error) in (NotImplementedError, RuntimeError)
        problem = (
            "is packed in a way that can't be read" if is_unknown else "is damaged or cut short"
        )
        raise EntryError(f"{shown} {problem} ({error}). {_AGAIN}") from None
    return [*folder.make_links(), *folder.note_on_repeats()]


def _read(file: io.BufferedReader, folder: "_Folder") -> None:
    start = file.peek(512)  # people rename archives, so the first bytes decide
    if start.startswith(b"\x1f\x8b"):
        _read_tar(gzip.GzipFile(fileobj=file), folder)
    elif start[257:262] == b"ustar":
        _read_tar(file, folder)
    elif start.startswith(b"PK") or zipfile.is_zipfile(file):
        _read_zip(file, folder)
    elif start.startswith((b"Rar!", b"7z")) or kind_of(folder.shown) == "other archive":
        problem = "is a kind of archive that can't be read, such as .rar or .7z"
        raise EntryError(f"{folder.shown} {problem}. {_AGAIN}")
    else:
        problem = f"is not a {suffix_of(folder.shown)} file inside" if start else "is empty"
        raise EntryError(f"{folder.shown} {problem}. {_AGAIN}")


def _read_zip(file: IO[bytes], folder: "_Folder") -> None:
    try:  # macOS writes names in UTF-8, and does not say so
        archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(file)
    with archive:
        # A zip file lists its sizes, and the reader stops at them, so all can be counted first.
        paths = [folder.place(each.filename, each.file_size) for each in archive.infolist()]
        for member, path in zip(archive.infolist(), paths, strict=True):
            if member.flag_bits & _ENCRYPTED:
                raise EntryError(f"{folder.shown} is encrypted. Pack it again with no password")
            if path is None:
                continue
            if member.filename.endswith(("/", "\\")):
                folder.add(path, None)
            elif stat.S_ISLNK(member.external_attr >> 16):
                with archive.open(member) as link:
                    folder.links[path] = os.fsdecode(link.read(_LONGEST_LINK))
            else:
                folder.add(path, partial(archive.open, member), _time_of(member))


def _time_of(member: zipfile.ZipInfo) -> float:
    """Only the order of the files matters, so the time zone does not."""
    year, month, *rest = member.date_time
    return calendar.timegm((year, min(12, max(1, month)), *rest))


def _read_tar(file: io.BufferedIOBase, folder: "_Folder") -> None:
    stream = io.BufferedReader(_Limited(file, folder.allowance))
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if (path := folder.place(member.name, member.size)) is None:
                continue
            if member.isdir():
                folder.add(path, None)
            elif member.issym():
                folder.links[path] = member.linkname
            elif member.islnk() and (first := folder.place(member.linkname, 0)):
                if first != path:  # tar writes a file that is named twice as a link to itself
                    folder.allowance.take(first.stat().st_size)
                    folder.add(path, partial(io.FileIO, first), member.mtime)
            elif member.isfile():
                folder.add(path, partial(archive.extractfile, member), member.mtime)
    while stream.read(2**16):  # gzip checks its sum only at the very end
        pass


class _Limited(io.RawIOBase):
    """Stops a tar file whose headers, rather than its files, have no end."""

    def __init__(self, file: io.BufferedIOBase, allowance: Allowance) -> None:
        self._file, self._allowance = file, allowance
        self._left = MAX_MIB * 2**20 + MAX_FILES * _HEADER_BYTES

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._left -= (size := self._file.readinto(buffer))
        if self._left < 0:
            raise self._allowance.past(f"{MAX_MIB} MiB")
        return size


class _Folder:
    """The folder that an archive is unpacked into."""

    def __init__(self, root: Path, shown: str, allowance: Allowance) -> None:
        self._root, self.shown, self.allowance = root, shown, allowance
        self.links: dict[Path, str] = {}
        self._times: dict[Path, float] = {}
        self._repeats: set[Path] = set()

    def place(self, name: str, size: int) -> Path | None:
        """Count a member, and return its path; None for litter."""
        parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
        self.allowance.take(size, len(parts))
        if len(name.encode(errors="replace")) > _LONGEST_PATH:
            raise self.allowance.past(f"{_LONGEST_PATH:,} bytes in a path")
        if parts and (".." in parts or re.match(r"([A-Za-z]:)?[/\\]", name)):
            raise EntryError(
                f"{self.shown} holds `{name[:200]}`, a path that leads outside the entry. Pack "
                "it again from inside the bot's folder"
            )
        return self._root.joinpath(*parts) if parts and not any(map(is_litter, parts)) else None

    def add(
        self, path: Path, open_content: Callable[[], IO[bytes] | None] | None, time: float = 0
    ) -> None:
        """A file, or with no content a folder."""
        try:
            (path.parent if open_content else path).mkdir(parents=True, exist_ok=True)
            if open_content and (content := open_content()):
                with content:
                    self._write(path, content, min(max(0, time), _LATEST_TIME))
        except OSError as error:
            if error.errno in (None, *_DISK_FULL):
                raise
            name = str(path.relative_to(self._root))[:200]
            raise EntryError(f"{self.shown}: can't unpack `{name}`: {error.strerror}") from None

    def _write(self, path: Path, content: IO[bytes], time: float) -> None:
        """Of two files with one path, the newer is kept, or else the later."""
        new = self._root.with_name("repeated") if path in self._times else path
        with new.open("wb") as file:
            shutil.copyfileobj(content, file)
        os.utime(new, (time, time))
        if new != path and not filecmp.cmp(new, path, shallow=False):
            self._repeats.add(path)
        if time >= self._times.get(path, 0):
            self._times[path] = time
            new.replace(path)

    def note_on_repeats(self) -> list[str]:
        names = listed(sorted(str(path.relative_to(self._root)) for path in self._repeats))
        note = (
            f"the archive holds {names} more than once, with different contents; the newest is used"
        )
        return [note] if self._repeats else []

    def make_links(self) -> list[str]:
        """Returns a note if some were left out."""
        made = []
        for path, target in self.links.items():
            if self._holds(path.parent) and not os.path.isabs(target):
                with suppress(OSError, ValueError):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.symlink_to(target)
                    made.append((path, Path(os.path.realpath(path.parent), path.name)))
        # Judged only now, since a later link can change where an earlier one leads.
        kept = {path for path, _ in made if self._holds(path)}
        for path, place in made:
            if path not in kept:
                place.unlink()
        left_out = sorted(str(path.relative_to(self._root)) for path in self.links.keys() - kept)
        note = f"links that lead outside the entry are left out: {listed(left_out)}"
        return [note] if left_out else []

    def _holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._root)
