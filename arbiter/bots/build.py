"""Running a program to its end, within a time limit: a build, or a trial of the sandbox."""

import os
import select
import stat
from time import monotonic

from arbiter.bots.process import Process
from arbiter.bots.program import BotError, Program, duration
from arbiter.bots.stopwatch import Stopwatch
from arbiter.text import from_bytes, printable

_KEPT_BYTES = 3000


def run_to_end(program: Program, limit_ms: int | None) -> None:
    """Raises BotError, with the start and end of the output, unless it exits with status 0."""
    process = Process(program)
    output = bytearray()
    try:
        process.close_input()
        problem = _follow(process, Stopwatch(process.pid, monotonic(), limit_ms), output)
    except BotError as error:
        problem = error.reason
    finally:
        process.close()
    if problem:
        raise BotError("start", problem, printable(from_bytes(bytes(output)), keep="\n\t").strip())


def _follow(process: Process, watch: Stopwatch, output: bytearray) -> str | None:
    poller = select.poll()
    poller.register(process.output, select.POLLIN)
    poller.register(process.errors, select.POLLIN)
    while not watch.expired:
        status, seen = process.exit_status(), watch.usage
        wait_ms = watch.next_wait_ms()
        for descriptor, _ in poller.poll(wait_ms if status is None else 0):
            if chunk := os.read(descriptor, 65536):
                output += chunk
            else:
                poller.unregister(descriptor)
        if len(output) > 2 * _KEPT_BYTES + 5:
            output[_KEPT_BYTES:-_KEPT_BYTES] = b"\n...\n"
        if status is not None:
            return f"{process.ending()}." if status else None
        if watch.usage is not seen:
            process.check_limits(watch.usage)
    return f"did not end within {duration(watch.allowance_ms or 0)} (`clock.build`)."


def strip_setuid(folder: str) -> None:
    """A confined build writes as the host's user, and must not leave a way to become that user."""
    special = stat.S_ISUID | stat.S_ISGID
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            mode = os.lstat(path).st_mode
            if stat.S_ISREG(mode) and mode & special:
                os.chmod(path, stat.S_IMODE(mode) & ~special)
