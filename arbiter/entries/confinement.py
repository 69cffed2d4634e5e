"""What a confined bot may see on this machine."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from arbiter.entries.building.builds import Build
from arbiter.entries.python import folders_of, sdk_folder
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError
from arbiter.match.model import Files, Limits
from arbiter.process.building.running import run_to_end
from arbiter.process.program import BotError, Confinement, Program
from arbiter.process.sandbox.command import bubblewrap, refusal
from arbiter.process.sandbox.nobody import can_read_all, is_open_to_others
from arbiter.process.sandbox.runtimes import (
    SYSTEM_FOLDERS,
    find_runtimes,
    installation_of,
    is_within,
)

_SPARE_PATH = "/bot"


def confined(
    files: Files, limits: Limits, around: Surroundings, build: Build | None
) -> tuple[str | None, Confinement]:
    """The path at which the bot sees its folder, and its confinement."""
    runtimes = find_runtimes()
    hidden = around.hidden_from(files.dir)
    tools = [path for mount in around.mounts if os.path.isdir(path := f"{mount}/bin")]
    readable = (*runtimes.readable, *around.mounts)
    if around.python and not files.builtin:
        readable += _folders_of_python(around.python, around, readable)
    folder, on_host = files.dir, build.folder if build else files.dir
    for mount in around.mounts:
        if not os.path.exists(mount):
            raise InputError(f"mounts: there is no folder {mount} on this machine")
    as_nobody = (
        _can_become_nobody()
        and all(is_open_to_others(os.path.realpath(path)) for path in readable)
        and (on_host is None or can_read_all(on_host, hidden))
    )
    search_path = os.pathsep.join((*tools, *runtimes.search_path))
    confinement = Confinement(
        readable, hidden, search_path, limits.memory, limits.processes, False, as_nobody
    )
    if build and folder:
        folder = folder if _has_room_for(folder, readable) else _SPARE_PATH
        # Another bot with the same files may have made the build, which may hold that bot's path.
        other = build.seen_at or folder
        is_apart = not (is_within(other, folder) or is_within(folder, other))
        also_at = other if is_apart and _has_room_for(other, readable) else None
        confinement = replace(confinement, copy=build.folder, copy_also_at=also_at)
    return folder, confinement


def _has_room_for(path: str, readable: Sequence[str]) -> bool:
    """In a folder that is shown read-only, a copy can only cover a folder that is there."""
    shown = (*readable, *SYSTEM_FOLDERS)
    return os.path.isdir(path) or not any(is_within(path, folder) for folder in shown)


def _folders_of_python(python: str, around: Surroundings, shown: Sequence[str]) -> tuple[str, ...]:
    wanted = {*folders_of(python), *installation_of(python), python, sdk_folder(around.store)}
    covered = (*shown, *SYSTEM_FOLDERS)
    return tuple(
        path
        for path in sorted(wanted)
        if not any(is_within(path, other) for other in (*covered, *wanted - {path}))
    )


def check_sandbox() -> None:
    """Raises InputError, with the remedy, if bots can't be confined on this machine."""
    _can_become_nobody()


@cache
def _can_become_nobody() -> bool:
    """Try the sandbox once. Raises InputError, with the remedy, if it does not work at all."""
    bubblewrap()
    for as_nobody in (True, False) if os.geteuid() == 0 else (False,):
        trial = Confinement((), (), "/usr/bin:/bin", 2**30, 64, as_nobody=as_nobody)
        try:
            run_to_end(Program(("true",), confinement=trial), 60_000)
        except BotError as error:
            cause = error.evidence or error.reason
        else:
            return as_nobody
    raise refusal(
        f"bubblewrap failed ({cause})",
        "use bubblewrap 0.8 or later and allow user namespaces: on Ubuntu 24.04, `sudo sysctl "
        "kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, `--security-opt` with "
        "`seccomp=unconfined`, `apparmor=unconfined` and `systempaths=unconfined`",
    )
