"""One entrant's files: which were sent together, and which came last.

An attempt is a folder, an archive, or a bot's source file with the loose files that came with it.
Attempts are ordered by the first evidence that can tell them apart: Canvas's numbers, dates in all
the names, what a league has seen before, a counter after one name, and the files' times. If nothing
can, or the names and the times disagree, one is still chosen, and a note says so.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arbiter.entries.bot_file import is_bot_file
from arbiter.entries.contents import digest_of, is_litter
from arbiter.entries.intake.file_names import FileName
from arbiter.entries.intake.inbox import why_no_entry
from arbiter.entries.intake.inference import evident_bots, sources_in
from arbiter.entries.intake.kinds import is_paper, kind_of
from arbiter.errors import EntryError

_SAME_DOWNLOAD_SECONDS = 5  # unpacking a download gives its files about the same time
_HOW_TO_SETTLE = "To choose, remove the other file, or name one with `dir` or `arbiter league add`"


@dataclass(frozen=True)
class Attempt:
    """What an entrant sent at one time."""

    path: Path
    others: tuple[Path, ...] = ()
    """Loose files that came with it."""

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.path, *self.others

    @property
    def parts(self) -> dict[str, str]:
        """For an `Origin`."""
        return {str(p): FileName(p.name).as_written for p in self.paths} if self.others else {}

    @property
    def is_marked_late(self) -> bool:
        return FileName(self.path.name).is_late


@dataclass
class Attempts:
    """All of one entrant's, with what is worth saying about them."""

    in_order: list[Attempt] = field(default_factory=list)
    """The latest is last."""
    passed_over: dict[Path, str] = field(default_factory=dict)
    """All files but those of the latest, each with the reason."""
    doubts: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        passed = (f"{path} is passed over: {why}" for path, why in self.passed_over.items())
        return [*passed, *self.doubts]


class _Evidence(NamedTuple):
    keys: Sequence[Any]
    """By attempt. The larger is later."""
    source: str
    is_sure: bool = False


def attempts_of(files: Sequence[Path], is_new: Callable[[Path], bool] = lambda p: True) -> Attempts:
    """`is_new` is false for what a league has seen before."""
    found = Attempts()
    loose = [path for path in files if not _is_moodle_folder(path)]
    attempts = _sent_together(loose, is_new, found)
    for folder in filter(_is_moodle_folder, files):
        attempts += _in_moodle_folder(folder)
    attempts = _without_copies(attempts, is_new, found)
    # What can't be a bot counts only if nothing else was sent.
    if usable := [each for each in attempts if not _why_no_bot(each.path)]:
        found.passed_over |= {e.path: why for e in attempts if (why := _why_no_bot(e.path))}
    if attempts:
        _put_in_order(usable or attempts, is_new, found)
    return found


def _why_no_bot(path: Path) -> str | None:
    is_text = FileName(path.name).is_typed_text
    return "it is text that was typed into the course site" if is_text else why_no_entry(path)


def _is_moodle_folder(path: Path) -> bool:
    return bool(FileName(path.name).moodle) and os.path.isdir(path) and not _why_no_bot(path)


def _in_moodle_folder(folder: Path) -> list[Attempt]:
    """Each download is unpacked into the same folder, so it may hold several attempts."""
    with suppress(OSError):
        files = sorted(path for path in folder.iterdir() if not is_litter(path.name))
        if not any(is_bot_file(path.name) or path.is_dir() or path.is_symlink() for path in files):
            loose = list(filter(_is_loose, files))
            mains = _bots_among(loose)
            shared = tuple(path for path in loose if path not in mains)
            archives = [Attempt(p) for p in files if kind_of(p.name) and p not in loose]
            if len(attempts := archives + [Attempt(main, shared) for main in mains]) > 1:
                return attempts
    return [Attempt(folder)]


def _is_loose(path: Path) -> bool:
    """Whether it may be one of the files of a bot that was sent unpacked."""
    is_packed = kind_of(path.name) in ("archive", "other archive")
    is_text = FileName(path.name).is_typed_text
    return os.path.isfile(path) and not (is_packed or is_text or is_paper(path.name))


def _bots_among(loose: Sequence[Path]) -> list[Path]:
    """Those that are a bot's main program, or have the name of one."""
    names = {path: FileName(path.name).as_written for path in loose}
    sources = []
    for path in loose:
        with suppress(OSError):
            sources += sources_in(path.parent, [path.name], named=names[path])
    bots = evident_bots(sources)
    mains = {str(each.path) for each in bots if not any(other.imports(each) for other in bots)}
    return [path for path in loose if names[path] in mains]


def _sent_together(
    files: Sequence[Path], is_new: Callable[[Path], bool], found: Attempts
) -> list[Attempt]:
    loose = list(filter(_is_loose, files))
    mains = _bots_among(loose) if loose[1:] else []
    others: dict[Path, dict[str, Path]] = {main: {} for main in mains}
    joined = set()
    pairs = [(path, main) for path in loose if path not in mains for main in mains]
    for path, main in sorted(pairs, key=lambda pair: _distance(*pair)):
        name = FileName(path.name).as_written
        if path not in joined and name not in others[main] and is_new(path) == is_new(main):
            others[main][name] = path
            joined.add(path)
    attempts = [
        Attempt(p, tuple(sorted(others.get(p, {}).values()))) for p in files if p not in joined
    ]
    for each in attempts:
        if each.others and FileName(each.path.name).upload is None:
            names = ", ".join(path.name for path in each.others)
            found.doubts.append(
                f"{each.path} is the only bot among {names} and itself, so they are taken as one "
                "entry. If they are not, remove those that should not play"
            )
    return attempts


def _distance(one: Path, other: Path) -> tuple[float, float]:
    first, second = FileName(one.name).upload, FileName(other.name).upload
    uploads = abs(first - second) if first is not None and second is not None else 0
    return uploads, abs(_time_of(one) - _time_of(other))


def _without_copies(
    attempts: list[Attempt], is_new: Callable[[Path], bool], found: Attempts
) -> list[Attempt]:
    """Moodle gives each member of a group a copy of the group's files."""
    first: dict[object, Attempt] = {}
    for each in attempts:
        key: object = each
        sites = [FileName(part).moodle for part in each.path.parts[-2:]]
        if attempts[1:] and any(sites):
            with suppress(EntryError):
                key = (is_new(each.path), *map(digest_of, each.paths))
        if (kept := first.setdefault(key, each)) is not each:
            found.passed_over |= dict.fromkeys(each.paths, f"it is a copy of {kept.path.name}")
    return list(first.values())


def _put_in_order(attempts: list[Attempt], is_new: Callable[[Path], bool], found: Attempts) -> None:
    evidence = list(_evidence(attempts, is_new)) if attempts[1:] else []
    order = sorted(range(len(attempts)), key=lambda at: [each.keys[at] for each in evidence])
    found.in_order = [attempts[at] for at in order]
    last, latest = order[-1], found.in_order[-1]
    for at in order[:-1]:
        earlier = attempts[at].path
        deciding = next((each for each in evidence if each.keys[at] != each.keys[last]), None)
        lead = _time_of(latest.path) - _time_of(earlier)
        why = f"{latest.path.name} is later, by {deciding.source if deciding else ''}"
        if not deciding or (deciding is evidence[-1] and lead < _SAME_DOWNLOAD_SECONDS):
            why = f"{latest.path.name} plays, but nothing shows which is later. {_HOW_TO_SETTLE}"
        elif not deciding.is_sure and lead < -_SAME_DOWNLOAD_SECONDS:
            why += f", but not by the files' times. {_HOW_TO_SETTLE}"
        found.passed_over |= {path: why for path in attempts[at].paths if path not in latest.paths}


def _evidence(attempts: list[Attempt], is_new: Callable[[Path], bool]) -> Iterator[_Evidence]:
    names = [FileName(each.path.name) for each in attempts]
    if all(name.upload is not None for name in names):
        yield _Evidence([name.upload for name in names], "Canvas's numbers", is_sure=True)
    if all(dates := [name.dates for name in names]):
        day_first, month_first = ([each[way] for each in dates] for way in (0, -1))
        if _ranks(day_first) == _ranks(month_first):
            yield _Evidence(day_first, "the dates in the names")
    are_new = [any(map(is_new, each.paths)) for each in attempts]
    yield _Evidence(are_new, "when the league first saw them", is_sure=True)
    if len({name.repeat[0] for name in names}) == 1:
        yield _Evidence([name.repeat[1] for name in names], "the counter in its name")
    yield _Evidence([_time_of(each.path) for each in attempts], "the files' times")


def _ranks(keys: Sequence[Any]) -> list[int]:
    return [sorted(keys).index(key) for key in keys]


def _time_of(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # it was removed just now
        return 0
