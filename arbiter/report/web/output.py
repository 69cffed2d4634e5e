"""A report's folder. It lists its own files, and nothing that is not listed is ever removed.

The list is written before the files, and is replaced only after they are deleted. So a report that
was interrupted can always be overwritten.
"""

import fcntl
import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Protocol

from arbiter.errors import InputError
from arbiter.files import flocked, writing
from arbiter.report.web.site import FRONT_PAGE, Site
from arbiter.views.run import RunView

_LIST = ".report-files"
_HEADING = "pitch-arbiter wrote these files, and replaces them with the next report:"
_FINDER_LITTER = ".DS_Store"


class SiteFiles(Protocol):
    """A site, or a site with its proof."""

    def paths(self) -> list[str]: ...

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Each in pieces, with the front page last."""


def write_report(site: SiteFiles, folder: Path) -> None:
    with writing(folder):
        if not folder.is_dir():
            check_replaceable(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with flocked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            _clear(folder)
            (folder / _LIST).write_text("\n".join([_HEADING, *site.paths(), ""]))
            for path, pieces in site.files():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (folder / path).open("wb") as file:
                    file.writelines(pieces)


def write_each_report(views: Iterable[tuple[str, RunView]], folder: Path) -> Iterator[Path]:
    """Write each entrant's private report into the folder of its name, and yield that folder."""
    for name, view in views:
        standings = view.standings
        ruled_out = [each.name for each in standings.disqualified]
        is_excluded = standings.audience.entrant in set(standings.excluded).difference(ruled_out)
        if is_excluded and not (folder / name / _LIST).exists():  # an old one must not stay
            continue
        write_report(Site(view, is_own_part=True), folder / name)
        yield folder / name


def check_replaceable(folder: Path) -> tuple[list[str], set[str]]:
    """Returns all that an earlier report has left there, and its folders."""
    if not os.path.lexists(folder):
        return [], set()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; choose another --out")
    files = _listed(folder)
    folders = {str(parent) for path in files for parent in PurePosixPath(path).parents}
    found = []
    for path, entry in _contents(folder):
        if entry.is_dir(follow_symlinks=False):
            is_ours = path in folders
        else:
            is_ours = not entry.is_symlink() and (path in files or entry.name == _FINDER_LITTER)
        if not is_ours:
            raise InputError(
                f"{folder} holds {path}, which is not part of an earlier report, so nothing was "
                "written. Move that away, or choose another --out"
            )
        found.append(path)
    return found, folders


def _clear(folder: Path) -> None:
    found, folders = check_replaceable(folder)
    (folder / FRONT_PAGE).unlink(missing_ok=True)  # first, so that half a report never looks whole
    for path in reversed(found):
        if path in folders:
            (folder / path).rmdir()
        elif path != _LIST:
            (folder / path).unlink(missing_ok=True)


def _listed(folder: Path) -> set[str]:
    if not (folder / _LIST).is_file():
        return set()
    lines = (folder / _LIST).read_text(errors="replace").splitlines()
    return {_LIST, *lines[1:]} if lines[:1] in ([], [_HEADING]) else set()


def _contents(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each folder comes before what it holds."""
    for entry in list(os.scandir(folder)):
        yield prefix + entry.name, entry
        if entry.is_dir(follow_symlinks=False):
            yield from _contents(Path(entry.path), f"{prefix}{entry.name}/")
