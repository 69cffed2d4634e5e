"""A bot's folder as bytes, without the match file, the runs or a rival's folder."""

import io
import os
import stat
import tarfile
from pathlib import Path

from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError
from arbiter.match.model import Files

MAX_FOLDER_MIB = 512


def pack(files: Files, around: Surroundings) -> bytes:
    """Its snapshot, or else its own files as they are now."""
    if files.snapshot is None:
        return _pack_folder(files.dir or "", around)
    packed, sources = io.BytesIO(), around.store.sources(files.snapshot)
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        archive.add(sources, ".")
    return packed.getvalue()


def _pack_folder(folder: str, around: Surroundings) -> bytes:
    packed, size = io.BytesIO(), 0
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for path in around.own_files(folder):
            size += os.lstat(path).st_size
            if size > MAX_FOLDER_MIB * 2**20:
                raise InputError(
                    f"{folder} is past the limit of {MAX_FOLDER_MIB} MiB for a folder sent to a "
                    "cluster. Give the bot a `dir` of its own, and put large data in `mounts`"
                )
            archive.add(path, os.path.relpath(path, folder), recursive=False, filter=_portable)
    return packed.getvalue()


def _portable(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    if entry.mode & stat.S_IXUSR or entry.name.endswith(".o"):
        entry.mtime = 1  # so that make builds again what was built for another machine
    return entry if entry.isfile() or entry.issym() or entry.islnk() else None


def unpack(bundle: bytes, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
        archive.extraction_filter = getattr(tarfile, "tar_filter", None)  # since Python 3.11.4
        archive.extractall(folder)
