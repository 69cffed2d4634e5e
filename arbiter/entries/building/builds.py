"""Each snapshot is built once for each way of building it, in a copy of its own in the store.

A build is made where it will stay, since it may write its own path into what it makes. It is done
once `built.json` is there. A lock lets one command build while the others wait for the result.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arbiter.entries.building.outputs import distrust_outputs
from arbiter.entries.building.repairs import names_to_repair, repair
from arbiter.entries.building.toolchains import toolchains_of_build
from arbiter.entries.contents import MAX_FILES
from arbiter.entries.surroundings import Surroundings
from arbiter.files import flocked, remove_tree, replacing
from arbiter.match.model import Bot
from arbiter.process.tree import walk

_DONE = "built.json"
_WAY_OF_COPYING = 2  # raise it when builds in the store should no longer be used
_NOT_PROGRAM = (".log", ".tmp", ".pyc")


class Build(NamedTuple):
    """A copy of a snapshot that is ready to play."""

    folder: str
    seen_at: str | None
    """The path that it had in the sandbox of its build."""


def built_copy(bot: Bot, around: Surroundings, build: Callable[[str], str | None]) -> Build:
    """Find the bot's build, or make it.

    `build` gets a fresh copy, raises SetupError if it fails, and returns the copy's `seen_at`.
    """
    snapshot, recipe = bot.files.snapshot, bot.files.recipe
    assert snapshot is not None
    store, key, attempt = around.store, _key(bot, around), 1
    while True:
        home = store.builds(snapshot) / f"{key}-{attempt}"
        copy = home / "bot"
        with store.writing():
            home.mkdir(parents=True, exist_ok=True)
        with flocked(home, fcntl.LOCK_EX):
            if (done := _read_record(home)) is None:
                remove_tree(copy)
                with store.writing():
                    paths = store.copy_out(snapshot, copy, 0o755)
                    repair(copy, paths, recipe)
                    distrust_outputs(copy, store.sources(snapshot), paths, recipe)
                return _finish(home, copy, build)
            seen_at, stamps = done
            if all(_stamp(f"{copy}/{path}") == stamp for path, stamp in stamps.items()):
                return Build(str(copy), seen_at)
        # A bot that is not confined has changed its copy. That may be in use, so it is left alone.
        attempt += 1


def _finish(home: Path, copy: Path, build: Callable[[str], str | None]) -> Build:
    try:
        seen_at = build(str(copy))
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
