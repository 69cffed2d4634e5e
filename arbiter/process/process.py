"""A bot's process, from launch to a kill that leaves nothing behind.

It leads a session of its own, so that the terminal's signals reach only the arbiter, and it dies
with the thread that started it. Our ends of its three pipes never block.

Freezing the usual bot takes one signal, to its process group. A child may start a group of its
own, and the next `inspect` notices that. From then on, each freeze of that bot first looks up its
groups in /proc, which is slower.
"""

import ctypes
import errno
import fcntl
import os
import re
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property

from arbiter.errors import HostError
from arbiter.process import orphans
from arbiter.process.cores import pass_on_niceness, widen_to
from arbiter.process.diagnosis import Obstacle, obstacle_to
from arbiter.process.program import BotError, Confinement, Program
from arbiter.process.resources import set_limits
from arbiter.process.sandbox import command as sandbox
from arbiter.process.sandbox.nobody import become_nobody
from arbiter.process.sandbox.refusals import memory_error, processes_error
from arbiter.process.sandbox.seccomp import compiled_filter
from arbiter.process.usage import (
    MOST_PROCESSES,
    Usage,
    children,
    holds_more_memory,
    is_killed,
    measure,
)

_CLOSE_ON_EXEC = 1
_MOST_FREEZE_ROUNDS = 3
_DEADLY_SIGNALS = frozenset(
    number
    for number in signal.Signals
    if number.name[3:] not in ("CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "WINCH")
)
_CRASH_SIGNALS = (
    signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGKILL,
)  # fmt: skip
_HOST_ERRORS = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


class Process:
    """One running program, with all that it has started."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._is_frozen = self._starts_groups = False
        self._other_frozen_groups: set[int] = set()
        self._sandbox_info: int | None = None
        self._sources: list[str] | None = None
        self._set_up_report: socket.socket | None = None
        self._passed: list[int] = []
        try:
            with ExitStack() as self._ours, ExitStack() as self._theirs:
                self._launch()
                self._ours = self._ours.pop_all()
        except OSError as error:
            if error.errno in _HOST_ERRORS:
                raise HostError(f"can't start a bot: {error.strerror}; try fewer --jobs") from None
            obstacle = obstacle_to(program) or Obstacle(f"{program.argv[0]}: {error.strerror}.")
            raise replace(launch_error(obstacle), never_ran=True) from None
        except subprocess.SubprocessError:
            reason = "could not be given its cores or its sandbox."
            raise BotError("start", reason, never_ran=True, is_from_sandbox=True) from None
        self.pid = self._group = self._popen.pid
        orphans.started.add(self.pid)

    def _launch(self) -> None:
        program, confinement = self.program, self.program.confinement
        if confinement:
            _occupy(sandbox.OUTPUT_DESCRIPTOR)
        self.input, their_input = self._pipe(we_write=True)
        self.output, self._their_output = self._pipe()
        self.errors, their_errors = self._pipe()
        argv = self._confined(confinement) if confinement else program.argv
        self._parent = os.getpid()
        self._popen = subprocess.Popen(
            argv,
            stdin=their_input,
            stdout=self._report_socket() if confinement else self._their_output,
            stderr=their_errors,
            cwd="/" if confinement else program.folder or "/",
            # Bubblewrap's own environment can be read from inside.
            env={} if confinement else os.environ | program.env,
            pass_fds=self._passed,
            start_new_session=True,
            preexec_fn=self._in_new_process,
        )

    def _pipe(self, we_write: bool = False) -> tuple[int, int]:
        reading, writing = os.pipe()
        ours, theirs = (writing, reading) if we_write else (reading, writing)
        self._ours.callback(os.close, ours)
        self._theirs.callback(os.close, theirs)
        os.set_blocking(ours, False)
        if self.program.confinement and self.program.confinement.as_nobody:
            os.fchmod(theirs, 0o666)  # without this, `nobody` can't open /dev/stderr
        return ours, theirs

    def _report_socket(self) -> int:
        """Where the sandbox says that it is set up. A bot could empty a pipe through /proc."""
        self._set_up_report, theirs = socket.socketpair()
        self._ours.enter_context(self._set_up_report)
        return self._theirs.enter_context(theirs).fileno()

    def _confined(self, confinement: Confinement) -> list[str]:
        command = sandbox.SandboxCommand(self.program, confinement, self._memory_file)
        self._sources = command.sources if confinement.as_nobody else None
        self._sandbox_info, their_info = self._pipe()
        self._passed += [sandbox.OUTPUT_DESCRIPTOR, their_info]
        # The options are passed in a file, since a command line would name what is hidden.
        options = self._memory_file(b"".join(os.fsencode(o) + b"\0" for o in command.options[1:]))
        argv = [command.options[0], "--args", str(options), "--info-fd", str(their_info)]
        if calls := compiled_filter():
            argv += ["--seccomp", str(self._memory_file(calls))]
        return [*argv, "--", *command.argv]

    def _memory_file(self, content: bytes) -> int:
        # This uses libc, since some portable builds of Python lack os.memfd_create.
        descriptor: int = orphans.libc.memfd_create(b"sandbox", _CLOSE_ON_EXEC)
        if descriptor < 0:
            raise HostError(f"can't start a bot: {os.strerror(ctypes.get_errno())}")
        self._theirs.callback(os.close, descriptor)
        self._passed.append(descriptor)
        os.pwrite(descriptor, content, 0)
        return descriptor

    def _in_new_process(self) -> None:
        widen_to(self.program.cores)
        pass_on_niceness(os.getpid())
        set_limits(self.program)
        if self.program.confinement:
            os.dup2(self._their_output, sandbox.OUTPUT_DESCRIPTOR)
        if self._sources is not None:
            become_nobody(self._sources)
        orphans.become_subreaper()
        orphans.signal_at_parents_death(signal.SIGKILL)
        if os.getppid() != self._parent:
            os._exit(1)

    def freeze(self) -> None:
        """Stop the bot and its children. The bot must have said `ready`."""
        if self._sandbox_info is not None:
            inside = re.search(rb'"child-pid": (\d+)', os.read(self._sandbox_info, 4096))
            assert inside is not None
            self._group, self._sandbox_info = int(inside[1]), None
            pass_on_niceness(self._group)
        self._is_frozen = True
        self._signal(self._group, signal.SIGSTOP)
        if self._starts_groups:
            self._freeze_other_groups()

    def _freeze_other_groups(self) -> None:
        for _ in range(_MOST_FREEZE_ROUNDS):  # a group may start another before it has stopped
            found = measure(self.pid).groups - {self.pid, self._group} - self._other_frozen_groups
            if not found:
                return
            self._other_frozen_groups |= found
            for group in found:
                self._signal(group, signal.SIGSTOP)

    def thaw(self) -> None:
        if self._is_frozen:
            self._is_frozen = False
            while self._other_frozen_groups:
                self._signal(self._other_frozen_groups.pop(), signal.SIGCONT)
            self._signal(self._group, signal.SIGCONT)

    @staticmethod
    def _signal(group: int, number: int) -> None:
        try:  # noqa: SIM105 (`suppress` is too slow for the path of a decision)
            os.killpg(group, number)
        except (ProcessLookupError, PermissionError):
            pass

    def has_failed_in_set_up(self) -> bool:
        """Whether a sandbox has ended before it could launch its program."""
        if self._set_up_report is None or self._popen.returncode is None:
            return False
        try:
            return not self._set_up_report.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return True

    def ending(self) -> str | None:
        """How it ended, or None while it runs."""
        status = self.exit_status()
        if status is None:
            return None
        if self.program.confinement and status < 0 and -status not in _CRASH_SIGNALS:
            return f"{ending_of(128 - status)} or {ending_of(status)}"
        return ending_of(status)

    def exit_status(self) -> int | None:
        """Minus the signal's number if one killed it, and None while it runs."""
        status = self._popen.poll()
        if status and self.program.confinement and status - 128 in _DEADLY_SIGNALS:
            return 128 - status  # like a shell, bubblewrap reports signal N as status 128 + N
        return status

    def was_killed(self) -> bool:
        """Whether SIGKILL has ended a frozen program."""
        status = self.exit_status()
        if status is None and self.program.confinement:
            # The first process of the sandbox is frozen too, and can't pass the status on.
            return any(map(is_killed, self._confined_program))
        return status == -signal.SIGKILL

    @cached_property
    def _confined_program(self) -> list[int]:
        """Its process, unless that has gone."""
        return children(self._group)[:1]

    def inspect(self, usage: Usage | None = None) -> None:
        """Look for new process groups, and raise BotError if a confined bot is past a limit."""
        confinement = self.program.confinement
        is_watched = confinement or self.program.pause or self._is_frozen
        if not is_watched or self._popen.returncode is not None:
            return
        most = MOST_PROCESSES + (confinement.processes if confinement else 0)
        if usage is None or len(usage.cpu) >= MOST_PROCESSES:
            usage = measure(self.pid, most)
        for group in usage.groups - {self.pid, self._group}:
            pass_on_niceness(group)
        if len(usage.groups) > (2 if confinement else 1):  # bubblewrap has a group of its own
            self._starts_groups = True
            if self._is_frozen:
                self._freeze_other_groups()
        if confinement is None:
            return
        if usage.threads - sandbox.OWN_PROCESSES > confinement.processes:
            raise processes_error(confinement)
        if holds_more_memory(usage, confinement.memory):
            raise memory_error(confinement)

    def close_input(self) -> None:
        with open(os.devnull, "wb") as nothing:
            os.dup2(nothing.fileno(), self.input, inheritable=False)

    def stop(self) -> None:
        """Kill the bot and all that it started."""
        if self.pid in orphans.started:
            self._signal(self.pid, signal.SIGKILL)
            self._popen.kill()
            self._popen.wait()
            orphans.started.discard(self.pid)
            orphans.sweep()

    def close(self) -> None:
        self.stop()
        self._ours.close()


def ending_of(status: int) -> str:
    with suppress(ValueError):
        return f"was killed by signal {-status} ({signal.Signals(-status).name})"
    return f"exited with status {status}"


def _occupy(descriptor: int) -> None:
    """Keep a descriptor's number from being given to a pipe, since the new process needs it."""
    with open(os.devnull, "rb") as nothing:
        if nothing.fileno() != descriptor:
            taken = fcntl.fcntl(nothing, fcntl.F_DUPFD_CLOEXEC, descriptor)
            if taken != descriptor:
                os.close(taken)
            return
    os.open(os.devnull, os.O_RDONLY)


def launch_error(obstacle: Obstacle) -> BotError:
    reason = "could not be launched."
    return BotError("start", reason, obstacle.cause, is_missing=obstacle.is_missing)
