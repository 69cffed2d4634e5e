"""What lies around the bots on one machine, and which of it is a bot's own."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from arbiter.entries.store import Store
from arbiter.match.model import Match
from arbiter.process.tree import walk
from arbiter.runs.location import is_run_folder

_CACHES = ("__pycache__", ".git", ".hg", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache")
_DEEPEST_RUN_FOLDER = 4


@dataclass(frozen=True)
class Surroundings:
    """The paths of a match that are not a bot's own."""

    private: tuple[str, ...] = ()
    """The match file, the deals file, editors' copies of those, and the run folder."""
    bot_folders: tuple[str, ...] = ()
    mounts: tuple[str, ...] = ()
    python: str | None = None
    store: Store = field(default_factory=Store.of_user)
    match_folder: str = "/"
    """Much in it is unrelated to the bots that run there."""

    @classmethod
    def of(cls, match: Match, run_folder: Path | None = None) -> "Surroundings":
        backups = [backup for source in match.sources for backup in _backups_of(source)]
        private = (*match.sources, *backups, *([str(run_folder.resolve())] if run_folder else []))
        around = cls(private, (), match.mounts, match.python, match_folder=match.folder)
        folders = [path for bot in match.bots for path in (bot.files.dir, bot.files.entry_path)]
        folders += [each.dir for each in match.dropped]
        inside = f"{private[-1]}/" if run_folder else None  # uploads, which are hidden with it
        return around.with_rivals(f for f in folders if f and not (inside and f.startswith(inside)))

    def with_rivals(self, paths: Iterable[str | None]) -> "Surroundings":
        """With more entries, each of which is secret from all other bots."""
        folders = dict.fromkeys(filter(None, [*self.bot_folders, *paths]))
        return replace(self, bot_folders=tuple(folders))

    def not_own(self, folder: str | None) -> set[str]:
        """The private paths, and the rivals' folders."""
        return {*self.private, *self.bot_folders, str(self.store.root)} - {folder or ""}

    def hidden_from(self, folder: str | None) -> tuple[str, ...]:
        """All that a confined bot must not see, earlier runs and a checkout's history included."""
        hidden = self.not_own(folder)
        for shown in filter(None, (folder, *self.mounts)):
            hidden.update(_records_in(shown, _DEEPEST_RUN_FOLDER))
        return tuple(sorted(hidden - {folder or ""}))

    def foreign_to(self, folder: str) -> Callable[[str], bool]:
        """Tells which paths in a bot's folder are not for the bot to see."""
        foreign = self.not_own(folder)
        return lambda path: path in foreign or holds_runs(path)

    def own_files(self, folder: str) -> Iterator[str]:
        """The files and links in a bot's folder, without caches, runs and what is not its own."""
        foreign = self.not_own(folder)
        for parent, folders, files in walk(folder):
            paths = sorted(os.path.join(parent, name) for name in folders + files)
            kept = [path for path in paths if path not in foreign and not is_clutter(path)]
            walked = {p for p in kept if os.path.isdir(p) and not os.path.islink(p)}
            folders[:] = sorted(map(os.path.basename, walked))
            yield from (path for path in kept if path not in walked)


def _backups_of(source: str) -> list[str]:
    folder, name = map(glob.escape, os.path.split(source))
    patterns = (f"{name}~", f"{name}.bak", f"{name}.orig", f"#{name}#", f".{name}.sw?")
    return [path for pattern in patterns for path in glob.glob(f"{folder}/{pattern}")]


def is_clutter(path: str) -> bool:
    if os.path.basename(path) in _CACHES:
        return True
    return os.path.isdir(path) and (os.path.exists(f"{path}/pyvenv.cfg") or holds_runs(path))


def holds_runs(path: str) -> bool:
    if os.path.basename(path) != "runs":
        return is_run_folder(path)
    runs = _folders_in(path)
    return is_run_folder(path) or any(is_run_folder(run) or _is_empty(run) for run in runs)


def _is_empty(folder: str) -> bool:
    try:
        return not os.listdir(folder)
    except OSError:
        return False


def _folders_in(folder: str) -> list[str]:
    try:
        return [entry.path for entry in os.scandir(folder) if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []


def _records_in(folder: str, depth: int) -> Iterator[str]:
    for path in _folders_in(folder) if depth else ():
        if os.path.basename(path) == ".git" or holds_runs(path):
            yield path
        else:
            yield from _records_in(path, depth - 1)
