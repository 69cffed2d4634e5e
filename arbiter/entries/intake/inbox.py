"""Which of the paths that an `each` pattern matches are entries."""

import glob
import os
from dataclasses import dataclass, field
from pathlib import Path

from arbiter.entries.contents import is_litter
from arbiter.entries.intake.kinds import NO_ENTRY, kind_of, suffix_of, without_suffix
from arbiter.inputs.document import MAX_NESTING
from arbiter.match.people import Member, id_key
from arbiter.runs.location import is_run_folder


@dataclass(frozen=True)
class Sender:
    """An entrant of a class list, or else the name of an entry; and the files that are theirs."""

    name: str
    alias: str | None = None
    members: tuple[Member, ...] = ()
    is_team: bool = False
    files: tuple[Path, ...] = ()
    is_optional: bool = False
    """Whether the match goes on if its entry can't be read or can't start."""

    def is_called(self, word: str) -> bool:
        ids, names = ({id_key(m.id) for m in self.members}, {m.name for m in self.members})
        return word in (self.name, self.alias, *names) or id_key(word) in ids


@dataclass
class Inbox:
    """What a pattern matched."""

    senders: list[Sender] = field(default_factory=list)
    """With a class list, also those who have no files."""
    notes: list[str] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)
    """The paths that are nobody's entry, each with the reason."""

    def notes_without(self, taken: set[Path]) -> list[str]:
        """`taken` are the entries of all patterns, since another may take what this one leaves."""
        left = (path for path in self.passed_over if path not in taken)
        return [*(f"{path} is passed over: {self.passed_over[path]}" for path in left), *self.notes]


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
            inbox.senders.append(Sender(name, files=(path,), is_optional=is_beside_folders))
    return inbox
