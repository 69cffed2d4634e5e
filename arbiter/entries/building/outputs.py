"""What an earlier build has left among a bot's files. None of it may stand in for an edit.

A build tool skips a step if its records, or the files' times, say that the step is done. So a fresh
copy loses those records, and its times keep their order, with every doubt decided for a new build.
Times can mislead, so make is also told to do every step.
"""

import os
import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from arbiter.files import remove_tree, start_of
from arbiter.match.model import Recipe

PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ", b"!<arch>")

_COMPILED_SUFFIXES = (".o", ".jar", ".wasm", ".gch", ".pch")
_RECORD = re.compile(
    r"\.fingerprint|CMakeCache\.txt|CMakeFiles|\.ninja_(log|deps)|maven-status|.*\.tsbuildinfo"
)
_MARKS_OF_A_TOOLS_FOLDER = ("CACHEDIR.TAG", ".rustc_info.json", "CMakeCache.txt", "maven-status")
_DATA = re.compile(r"(weights?|model)(\.(txt|json|csv))?$|\.(bin|dat)$", re.I)
_TARGETS = re.compile(r"^([^\s#:=][^#:=\n]*):(?!=)", re.M)
_LONG_AGO = 315_700_000  # 1980, the earliest year that a build can put into a zip or jar file
_STEP_SECONDS = 2  # the coarsest that file systems keep


def is_compiled(file: Path) -> bool:
    return file.suffix in _COMPILED_SUFFIXES or (start_of(file, 8) or b"").startswith(
        PROGRAM_STARTS
    )


def is_in_tools_folder(top: Path, path: str) -> bool:
    """Whether it is, or lies in, a folder such as Cargo's `target`."""
    folders = [top / each for each in (Path(path), *Path(path).parents[:-1])]
    apart = (each for each in folders if not os.path.exists(each / "CMakeLists.txt"))
    return any(os.path.exists(f / mark) for f in apart for mark in _MARKS_OF_A_TOOLS_FOLDER)


def may_remake_all(top: Path, paths: Sequence[str]) -> bool:
    """Whether it has a Makefile that was written by hand, and that makes no data which was sent."""
    names = {os.path.basename(path).lower() for path in paths}
    if names.isdisjoint(("makefile", "gnumakefile")) or names & {"configure", "cmakelists.txt"}:
        return False
    made = (top / path for path in _targets_of_make(top, paths).intersection(paths))
    return not any(map(_is_data, made))


def _is_data(file: Path) -> bool:
    """Such as weights, which may take hours to train."""
    is_binary = b"\0" in (start_of(file) or b"")
    return file.is_file() and not is_compiled(file) and (is_binary or bool(_DATA.search(file.name)))


def distrust_outputs(copy: Path, sent: Path, paths: Iterable[str], recipe: Recipe) -> None:
    """`sent` has the same files as the fresh `copy`, with their times as they were sent."""
    files = []
    for path in paths:
        if _RECORD.fullmatch(os.path.basename(path)) and not (copy / path).is_symlink():
            remove_tree(copy / path)
        elif (copy / path).is_file() and not (copy / path).is_symlink():
            files.append(path)
    # A zip file's times are coarse, so an output and an edit may have the same one.
    made = {os.path.normpath(word) for word in recipe.command} | _targets_of_make(copy, files)
    ages = {path: ((sent / path).stat().st_mtime_ns, path not in made) for path in files}
    ranks = {age: rank for rank, age in enumerate(sorted(set(ages.values())))}
    first = int(time.time()) - _STEP_SECONDS * len(ranks)
    for path, age in ages.items():
        # What was compiled may be for another machine, so it is older than any source.
        moment = (_LONG_AGO if is_compiled(copy / path) else first) + _STEP_SECONDS * ranks[age]
        os.utime(copy / path, (moment, moment))


def _targets_of_make(top: Path, files: Sequence[str]) -> set[str]:
    """Those that a Makefile spells out."""
    targets = set()
    for path in (each for each in files if os.path.basename(each).lower().endswith("makefile")):
        text = (start_of(top / path, 2**20) or b"").decode(errors="replace")
        names = " ".join(_TARGETS.findall(text)).split()
        targets |= {os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in names}
    return targets
