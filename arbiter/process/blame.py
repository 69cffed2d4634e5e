"""Deciding whether the host is to blame when a bot does not start, or ends.

The host's failure is a HostError. It leaves the sitting before the game is written, so the run
stops and `resume` plays that game later. A confined bot must not be able to bring this about, so
nothing here depends on a bot's exit status or output. The evidence is:

- The program never ran, because the launch or the set-up of the sandbox failed, although both
  worked in its trial launch.
- A file that the bot had in its trial launch is gone. A confined bot can't change its files.
- Even after the bot's processes are gone, the host can't start as many as the bot needs.

The first two may pass, as when a program is being rebuilt, so the launch is repeated for a moment.
"""

import os
import shlex
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from arbiter.errors import HostError
from arbiter.process.diagnosis import can_see, host_file, path_of, substitution_in
from arbiter.process.program import BotError, Program, Trial
from arbiter.process.resources import can_start_tasks, stack_warning
from arbiter.process.usage import measure, resident_memory
from arbiter.text import printable

_PAUSES = (0.05, 0.1, 0.25, 0.5, 1.0, 1.0)
"""The seconds before each new attempt."""
_PAUSES_IN_TRIAL = 2
_MOST_FILES = 200
_TEMPORARY = (".log", ".tmp", ".swp", "~")
_JUST_NOW_SECONDS = 1.0
_SPARE_TASKS = 8
_USUAL_TASKS = 16
"""What a runtime such as Java's starts with. It stands in for a bot that has not been seen yet."""


def trial_of(program: Program, pid: int, own_files: Iterable[str]) -> Trial:
    """What is known of a program that has just said `ready`. `own_files` are paths on the host."""
    executable = _named_file(program, path_of(program) or "")
    named = [executable, *(_named_file(program, word) for word in program.argv[1:])]
    own = (path for path in islice(own_files, _MOST_FILES) if not path.endswith(_TEMPORARY))
    usage = measure(pid)
    return Trial(
        ended=time.time(),
        is_confined=program.confinement is not None,
        files=tuple(dict.fromkeys((*filter(None, named), *own))),
        filled=tuple(filter(None, named)),
        executable=executable if executable and os.access(executable, os.X_OK) else None,
        threads=usage.threads,
        memory=resident_memory(usage),
        warnings=tuple(filter(None, (substitution_in(program), stack_warning(program, pid)))),
    )


def _named_file(program: Program, word: str) -> str | None:
    """The file that a word of the command names, if there is one and it is not empty."""
    path = os.path.normpath(os.path.join(program.folder or "/", word))
    # It must be one that the bot can see, or an entrant could name a file that will soon go away.
    if path.endswith(_TEMPORARY) or not can_see(program, path):
        return None
    file = host_file(program, path)
    return file if os.path.isfile(file) and os.path.getsize(file) else None


def ensure_spare_processes(program: Program) -> None:
    """After a bot has ended and been cleared away: raise HostError if the host has run out."""
    needed = program.trial.threads if program.trial else _USUAL_TASKS
    if not can_start_tasks(needed + _SPARE_TASKS):
        raise HostError(
            "the host has run out of processes, so bots can't run. End some other programs, "
            "raise the limit (`ulimit -u`, or the container's), or try fewer --jobs"
        )


class LaunchAttempts:
    """The attempts to start one process, from the first failure on."""

    def __init__(self, program: Program, launched: float) -> None:
        """`launched` is the time of the first attempt, by `time.monotonic`."""
        self._program = program
        self._pauses = list(_PAUSES if program.trial else _PAUSES[:_PAUSES_IN_TRIAL])
        self._just_before = time.time() - (time.monotonic() - launched) - _JUST_NOW_SECONDS

    def should_retry(self, error: BotError) -> bool:
        """Waits a moment before it says yes. Raises HostError if the host is to blame."""
        trial = self._program.trial
        if trial is None:
            return error.is_from_sandbox and self._pause()
        if not (error.never_ran or error.has_ended):
            return False
        if trouble := _lost_file(trial) or (error.never_ran and f"it {error}"):
            if self._pause():
                return True
            command = printable(shlex.join(self._program.argv))
            where = f" in {self._program.folder}" if self._program.folder else ""
            raise HostError(
                f"`{command}`{where} started before, but now {printable(trouble)}\n"
                "This is not counted against the bot. Fix the cause, and then go on."
            )
        since, self._just_before = self._just_before, time.time() - _JUST_NOW_SECONDS
        return _has_changed(trial.files, max(since, trial.ended)) and self._pause()

    def _pause(self) -> bool:
        if not self._pauses:
            return False
        time.sleep(self._pauses.pop(0))
        return True


def _lost_file(trial: Trial) -> str | None:
    for path in trial.files:
        try:
            if path in trial.filled and not os.path.getsize(path):
                return f"{path} is empty."
            os.lstat(path)
        except OSError:
            return f"{path} is gone."
    if trial.executable and not os.access(trial.executable, os.X_OK):
        return f"{trial.executable} is not executable."
    return None


def _has_changed(paths: Iterable[str], since: float) -> bool:
    with suppress(OSError):
        return any(os.lstat(path).st_ctime > since for path in paths)
    return True
