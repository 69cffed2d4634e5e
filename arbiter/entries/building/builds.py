"""Each snapshot is built once for each way of building it, in a copy of its own in the store.

A build is made where it will stay, since it may write its own path into what it makes. It is done
once `built.json` is there. A lock lets one command build while the others wait for the result.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arbiter.entries.building.outputs import distrust_outputs, may_remake_all
from arbiter.entries.building.repairs import names_to_repair, repair
from arbiter.entries.building.toolchains import toolchains_of_build
from arbiter.entries.contents import MAX_FILES
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import SetupError
from arbiter.files import flocked, remove_tree, replacing
from arbiter.match.model import Bot, Files
from arbiter.process.tree import walk

_DONE = "built.json"
_WAY_OF_COPYING = 3  # raise it when builds in the store should no longer be used
_NOT_PROGRAM = (".log", ".tmp", ".pyc")

Builder = Callable[[str, Mapping[str, str]], str | None]
"""Gets a fresh copy and more variables. Returns the copy's `seen_at`, or raises SetupError."""


class Build(NamedTuple):
    """A copy of a snapshot that is ready to play."""

    folder: str
    seen_at: str | None
    """The path that it had in the sandbox of its build."""


def built_copy(bot: Bot, around: Surroundings, build: Builder) -> Build:
    """Find the bot's build, or make it."""
    snapshot = bot.files.snapshot
    assert snapshot is not None
    store, key, attempt = around.store, _key(bot, around), 1
    while True:
        home = store.builds(snapshot) / f"{key}-{attempt}"
        copy = home / "bot"
        with store.writing():
            home.mkdir(parents=True, exist_ok=True)
        with flocked(home, fcntl.LOCK_EX):
            if (done := _read_record(home)) is None:
                return _build_in(home, snapshot, bot.files, store, build)
            seen_at, stamps = done
            if all(_stamp(f"{copy}/{path}") == stamp for path, stamp in stamps.items()):
                return Build(str(copy), seen_at)
        # A bot that is not confined has changed its copy. That may be in use, so it is left alone.
        attempt += 1


def _build_in(home: Path, snapshot: str, files: Files, store: Store, build: Builder) -> Build:
    copy = home / "bot"

    def make_copy() -> list[str]:
        remove_tree(copy)
        with store.writing():
            repair(copy, paths := store.copy_out(snapshot, copy, 0o755), files.recipe)
            distrust_outputs(copy, store.sources(snapshot), paths, files.recipe)
        return paths

    paths = make_copy()
    if files.build and may_remake_all(copy, paths):
        try:
            flags = f"{files.env.get('MAKEFLAGS', '')} --always-make"
            return _finish(home, copy, build, {"MAKEFLAGS": flags})
        except SetupError as error:
            # A file may have been sent because its step can't be done here, such as a download.
            if "exited" not in error.problem.partition("\n")[0]:
                raise
            make_copy()
    return _finish(home, copy, build, {})


def _finish(home: Path, copy: Path, build: Builder, env: Mapping[str, str]) -> Build:
    try:
        seen_at = build(str(copy), env)
    except BaseException:
        remove_tree(copy)
        raise
    with replacing(home / _DONE) as file:
        file.write(json.dumps([seen_at, _stamps(str(copy))]).encode())
    return Build(str(copy), seen_at)


def _read_record(home: Path) -> tuple[str | None, dict[str, str]] | None:
    with suppress(OSError, ValueError):
        seen_at, stamps = json.loads((home / _DONE).read_bytes())
        return seen_at, stamps
    return None


def _key(bot: Bot, around: Surroundings) -> str:
    """Stands for all that a build depends on, apart from the snapshot."""
    assert bot.files.snapshot is not None
    sources = around.store.sources(bot.files.snapshot)
    parts: list[object] = [bot.terms.sandbox, names_to_repair(sources, bot.files.recipe)]
    if bot.files.build:
        parts += [
            _WAY_OF_COPYING,
            bot.files.build,
            sorted(bot.files.env.items()),
            toolchains_of_build(bot.files.build, around.python),
        ]
        parts += [(mount, _stamp_of_mount(mount, around)) for mount in around.mounts]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@cache
def _stamp_of_mount(mount: str, around: Surroundings) -> str:
    files = islice(around.own_files(mount), MAX_FILES) if os.path.isdir(mount) else [mount]
    stamps = [(path, _stamp(path)) for path in files if not path.endswith(_NOT_PROGRAM)]
    return hashlib.sha256(json.dumps(stamps).encode()).hexdigest()


def _stamps(folder: str) -> dict[str, str]:
    paths = (f"{parent}/{name}" for parent, _, files in walk(folder) for name in files)
    kept = (path for path in islice(paths, MAX_FILES) if not path.endswith(_NOT_PROGRAM))
    return {os.path.relpath(path, folder): _stamp(path) for path in kept}


def _stamp(path: str) -> str:
    try:
        status = os.lstat(path)
    except OSError:
        return "gone"
    return f"{status.st_size} {status.st_mtime_ns}"
