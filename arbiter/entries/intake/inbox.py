"""Which of the paths that an `each` pattern matches are entries."""

import glob
import os
from dataclasses import dataclass, field
from pathlib import Path

from arbiter.entries.contents import is_litter
from arbiter.entries.intake.kinds import NO_ENTRY, kind_of, suffix_of, without_suffix
from arbiter.errors import suggest
from arbiter.inputs.document import MAX_NESTING
from arbiter.runs.location import is_run_folder


@dataclass(frozen=True)
class Submission:
    """An entry, and whose it is."""

    path: Path
    name: str
    alias: str | None = None
    other_names: tuple[str, ...] = ()
    """What `except` may also call it."""
    is_optional: bool = False
    """Whether the match goes on if this can't be read or can't start."""


@dataclass
class Inbox:
    """What a pattern matched."""

    submissions: list[Submission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)
    """Each with the reason."""
    missing: list[Submission] = field(default_factory=list)
    """People of a class list who handed in nothing."""

    def notes_without(self, taken: set[Path]) -> list[str]:
        """`taken` are the entries of all patterns, since another may take what this one leaves."""
        left = (path for path in self.passed_over if path not in taken)
        return [*(f"{path} is passed over: {self.passed_over[path]}" for path in left), *self.notes]

    def everyone(self) -> list[Submission]:
        return [*self.submissions, *self.missing]

    def leave_out(self, name: str) -> None:
        everyone = self.everyone()
        found = [
            each for each in everyone if name in (each.name, each.path.name, *each.other_names)
        ]
        if not found:
            advice = suggest(name, [each.name for each in everyone])
            self.notes.append(f"`except` names `{name}`, which is no entry; {advice}")
        self.submissions = [each for each in self.submissions if each not in found]
        self.missing = [each for each in self.missing if each not in found]


def matching_paths(folder: Path, pattern: str) -> list[Path]:
    """In sorted order, without litter. The suffix of a file may be in any case."""
    pattern = os.path.expanduser(pattern)
    if pattern.count("/") > MAX_NESTING:  # glob recurses once for each level
        return []
    found = set(glob.glob(pattern, root_dir=folder))
    any_case = "".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in suffix_of(pattern))
    others = glob.glob(without_suffix(pattern) + any_case, root_dir=folder)
    found.update(path for path in others if os.path.isfile(folder / path))
    return [folder / path for path in sorted(found) if not is_litter((folder / path).name)]


def name_of_entry(path: Path) -> str:
    return path.name if os.path.isdir(path) else without_suffix(path.name)


def why_no_entry(path: Path) -> str | None:
    if is_run_folder(path):
        return "it is a run folder"
    if os.path.isdir(path) or (kind_of(path.name) and os.path.isfile(path)):
        return None
    if not os.path.exists(path):
        return "it is a link to nothing"
    return NO_ENTRY


def unpacked_archives(paths: list[Path]) -> dict[Path, str]:
    """Those that lie beside a folder of the same name, each with the reason to pass it over."""
    folders = {(path.parent, path.name.lower()) for path in paths if os.path.isdir(path)}
    return {
        path: "the folder of the same name plays"
        for path in paths
        if kind_of(path.name) in ("archive", "other archive")
        and not os.path.isdir(path)
        and (path.parent, without_suffix(path.name).lower()) in folders
    }


def sorted_inbox(paths: list[Path], pattern: str) -> Inbox:
    """Where there are folders, those are the field, and files may be the host's own."""
    inbox, unpacked = Inbox(), unpacked_archives(paths)
    has_folders = any(os.path.isdir(path) and not why_no_entry(path) for path in paths)
    for path in paths:
        name, is_beside_folders = name_of_entry(path), has_folders and not os.path.isdir(path)
        why_not = why_no_entry(path) or unpacked.get(path)
        is_loose_source = is_beside_folders and kind_of(path.name) == "source"
        if not why_not and is_loose_source and suffix_of(pattern) != suffix_of(path.name):
            why_not = f"to enter it beside folders, add an `each` for *{path.suffix}"
        if why_not:
            inbox.passed_over[path] = why_not
        else:
            inbox.submissions.append(Submission(path, name, is_optional=is_beside_folders))
    return inbox
