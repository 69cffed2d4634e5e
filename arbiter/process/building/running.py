"""Running a program to its end, within a time limit: a build, or a trial of the sandbox."""

import os
import select
import stat
from dataclasses import replace
from time import monotonic

from arbiter.errors import HostError
from arbiter.process.blame import LaunchAttempts, ensure_spare_processes
from arbiter.process.building.disk import DiskWatch
from arbiter.process.process import Process
from arbiter.process.program import BotError, Excerpt, Program, duration
from arbiter.process.stopwatch import Stopwatch
from arbiter.process.tree import DEEPEST, is_at_bottom, walk

_LONGEST_WAIT_MS = 200


def run_to_end(program: Program, limit_ms: int | None, disk: DiskWatch | None = None) -> None:
    """Raises BotError, with the start and end of the output, unless it exits with status 0."""
    attempts = LaunchAttempts(program, monotonic())
    while True:
        try:
            return _run_once(program, limit_ms, disk)
        except BotError as error:
            ensure_spare_processes(program)
            if disk and disk.was_short_of_space(error.evidence):
                raise HostError(
                    "the disk is full, so a build failed. That is not counted against the bot. "
                    "Free some space, as with `arbiter cache --clear`, and try again"
                ) from None
            if attempts.should_retry(error):
                continue
            if error.is_from_sandbox and program.folder:
                ensure_sandbox_works(program)
            raise


def ensure_sandbox_works(program: Program) -> None:
    """After a failed set-up: raise HostError if it also fails with nothing of the bot's in it."""
    if program.confinement is None:
        return
    empty = replace(program.confinement, copy=None, copy_also_at=None)
    try:
        run_to_end(Program(("true",), confinement=empty), 60_000)
    except BotError as error:
        if error.is_from_sandbox:
            cause = error.evidence or error.reason
            raise HostError(f"the sandbox can't be set up here just now: {cause}") from None


def _run_once(program: Program, limit_ms: int | None, disk: DiskWatch | None) -> None:
    process, output = Process(program), Excerpt()
    try:
        process.close_input()
        problem = _follow(process, Stopwatch(process.pid, monotonic(), limit_ms), output, disk)
    except BotError as error:
        problem = error.reason
    finally:
        is_from_sandbox = process.has_failed_in_set_up()
        process.close()
    if problem:
        raise BotError("start", problem, output.text(), is_from_sandbox=is_from_sandbox)


def _follow(
    process: Process, watch: Stopwatch, output: Excerpt, disk: DiskWatch | None
) -> str | None:
    poller = select.poll()
    poller.register(process.output, select.POLLIN)
    poller.register(process.errors, select.POLLIN)
    while not watch.expired:
        status, seen = process.exit_status(), watch.usage
        wait_ms = min(watch.next_wait_ms(), _LONGEST_WAIT_MS)
        for descriptor, _ in poller.poll(wait_ms if status is None else 0):
            if chunk := os.read(descriptor, 65536):
                output.add(chunk)
            else:
                poller.unregister(descriptor)
        if disk:
            disk.check(is_last=status is not None)
        if status is not None:
            return f"{process.ending()}." if status else None
        if watch.usage is not seen:
            process.inspect(watch.usage)
    return f"did not end within {duration(watch.allowance_ms or 0)} (`clock.build`)."


def strip_setuid(folder: str) -> str | None:
    """A confined build writes as the host's user, and must not leave a way to become that user.

    Returns what kept a part of the folder from being checked.
    """
    problem = _make_harmless(folder)
    for parent, folders, files in walk(folder):
        for name in folders + files:
            problem = _make_harmless(os.path.join(parent, name)) or problem
        if folders and is_at_bottom(parent, folder):
            problem = f"folders are nested more than {DEEPEST} deep"
    return problem


def _make_harmless(path: str) -> str | None:
    special, listable = stat.S_ISUID | stat.S_ISGID, stat.S_IRUSR | stat.S_IXUSR
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISREG(mode) and mode & special:
            os.chmod(path, stat.S_IMODE(mode) & ~special)
        elif stat.S_ISDIR(mode) and ~mode & listable:
            os.chmod(path, stat.S_IMODE(mode) | listable)
    except OSError as error:
        return error.strerror
    return None
