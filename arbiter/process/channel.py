"""Talking to one bot over its pipes: never blocking, in bounded memory, and within a deadline.

`exchange` is the usual decision: one write, one poll and one read. If anything else happens, the
caller goes on with `receive`. While that waits, it also reads the standard error of every bot at
the table, so that none blocks on a full pipe, and it checks their limits.

The exception is a bot that has flooded its standard error in this game. It would write as fast as
we read, so it is read only in its own turn, and only if its answer does not come at once.
"""

import os
import re
import select
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic

from arbiter.process.clock import GameClock
from arbiter.process.diagnosis import obstacle_to
from arbiter.process.process import Process, launch_error
from arbiter.process.program import BotError, Excerpt, Program, duration
from arbiter.process.sandbox.refusals import limit_behind
from arbiter.process.stopwatch import TICK_MS, Stopwatch
from arbiter.process.usage import Usage, is_idle_at_input
from arbiter.text import from_bytes, printable
from protocol.framing import LineBuffer
from protocol.messages import QUIT

MAX_DECISION_BYTES = 2**20
QUIT_SECONDS = 1.0

_SHORT_READ = 448  # small enough for Python's own allocator
_LONG_READ = 65536
_FLOOD_BYTES = 2**17
_STDERR_KEPT = 4096
_STDERR_QUOTED = 2000
_INTERRUPTED = re.compile(r"\bEINTR\b|interrupted system call", re.I)
_PATROL_SECONDS = 0.1
_SHELL_COULD_NOT_LAUNCH = (2, 126, 127)  # statuses of the shell that starts a confined bot
_FLUSH_HINT = (
    "The usual cause is buffered output: flush after every line (Python: print(..., flush=True); "
    "C: fflush(stdout))."
)


class Channel:
    """The three pipes of one bot's process."""

    def __init__(
        self, program: Program, on_stderr: Callable[[bytes], None], table: list["Channel"]
    ) -> None:
        """`table` holds the open channels of one table; this one is in it until `close`."""
        self.process = process = Process(program)
        self.failure: BotError | None = None
        """A limit that the bot has passed. Out of turn, the fault waits for its next turn."""
        self.start_up_output: Excerpt | None = Excerpt()
        """What it has written so far. The caller sets this to None at `ready`."""
        self._on_stderr = on_stderr
        self._table = table
        table.append(self)
        self._input, self._output = process.input, process.output
        self._buffer = LineBuffer()
        self._unsent = b""
        self._received = 0
        self._stderr_end, self._stderr_bytes = b"", 0
        self._stderr_is_open = self._input_is_open = self._is_tidy = True
        self._patrol_due = 0.0
        self._poller = select.poll()
        self._poller.register(self._output, select.POLLIN)
        self._poller.register(process.errors, select.POLLIN)
        self._only_output = [(self._output, select.POLLIN)]
        move_ms = program.timing.move
        self._usual_wait_ms = TICK_MS if move_ms is None else min(move_ms, TICK_MS)
        self._first_wait_ms = self._usual_wait_ms

    def exchange(self, lines: bytes) -> bytes:
        """Send lines, and return the start of what the bot writes if that comes at once."""
        if self._is_tidy:
            try:
                sent = os.write(self._input, lines)
            except OSError:
                sent = 0
            if sent == len(lines):
                if self._poller.poll(self._first_wait_ms) == self._only_output:
                    return os.read(self._output, _SHORT_READ)
                return b""
            lines = lines[sent:]
        self.send(lines)
        return b""

    def send(self, lines: bytes) -> None:
        """Write what fits now, and the rest during `receive`."""
        self._unsent += lines
        try:
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent, self._input_is_open = b"", False
        self._take_stock()

    def _take_stock(self) -> None:
        self._is_tidy = not (self._unsent or self._buffer.partial or self.failure)

    def begin_wait(self, first_chunk: bytes = b"") -> list[bytes]:
        """Start counting the output of a wait, and return the lines of what `exchange` read."""
        self._received = 0
        return self._split(first_chunk)

    def receive(self, watch: Stopwatch, clock: GameClock | None = None) -> list[bytes]:
        """The bot's next lines. Raises BotError if there will be none in time.

        `clock` is given for a move, so that a timeout can say what the bot has used.
        """
        while True:
            self._check_output_size()
            if self.failure:
                raise self.failure
            if watch.expired:
                raise self._timeout(watch, clock)
            # This is checked before the read, so that a bot's last output is never missed.
            has_ended = self.process.exit_status() is not None
            seen = watch.usage
            wait_ms = watch.next_wait_ms()
            chunk = self._wait(0 if has_ended else wait_ms)
            if watch.usage is not seen:
                self.patrol(watch.usage)
            if chunk == b"" or (has_ended and chunk is None):
                raise self.failure or self._crash()
            if chunk and (lines := self._split(chunk)):
                return lines

    def _wait(self, wait_ms: int) -> bytes | None:
        """One poll over the table. Returns what this bot wrote; b"" is the end of its output."""
        poller = select.poll()
        if self._unsent:
            poller.register(self._input, select.POLLOUT)
        poller.register(self._output, select.POLLIN)
        draining = {
            each.process.errors: each
            for each in self._table
            if each._stderr_is_open and (each is self or each._stderr_bytes <= _FLOOD_BYTES)
        }
        for descriptor in draining:
            poller.register(descriptor, select.POLLIN)
        ready = {descriptor for descriptor, _ in poller.poll(wait_ms)}
        for descriptor in ready.intersection(draining):
            draining[descriptor].drain_stderr()
        if self._input in ready:
            self.send(b"")
        patrol_table(self._table)
        return os.read(self._output, _LONG_READ) if self._output in ready else None

    def _split(self, chunk: bytes) -> list[bytes]:
        self._received += len(chunk)
        if self.start_up_output:
            self.start_up_output.add(chunk)
        lines = self._buffer.feed(chunk)
        self._take_stock()
        return lines

    @property
    def has_heard_all(self) -> bool:
        """False if lines for the bot are stuck, so that it can't be answering them."""
        return not self._unsent and self._input_is_open

    def drain_stderr(self) -> None:
        if not self._stderr_is_open:
            return
        try:
            chunk = os.read(self.process.errors, _LONG_READ)
        except BlockingIOError:
            return
        if chunk:
            self._stderr_end = (self._stderr_end + chunk[-_STDERR_KEPT:])[-_STDERR_KEPT:]
            if self.start_up_output:
                self.start_up_output.add(chunk)
            self._on_stderr(chunk)
            self._stderr_bytes += len(chunk)
            if self._stderr_bytes > _FLOOD_BYTES:
                self._poller.modify(self.process.errors, 0)
                self._first_wait_ms = min(1, self._usual_wait_ms)
        else:
            self._stderr_is_open = False
            self._poller.unregister(self.process.errors)

    def end_game(self) -> None:
        if self._stderr_bytes > _FLOOD_BYTES and self._stderr_is_open:
            self._poller.modify(self.process.errors, select.POLLIN)
        self._stderr_bytes, self._first_wait_ms = 0, self._usual_wait_ms

    def patrol(self, usage: Usage | None = None) -> None:
        """Hold a bot to its limits and to `pause`, in its turn or out of it."""
        self._patrol_due = monotonic() + _PATROL_SECONDS
        try:
            self.process.inspect(usage)
        except BotError as error:
            self.failure, self._is_tidy = self.failure or error, False
            self.process.stop()

    def _check_output_size(self) -> None:
        if self._buffer.overflowed:
            raise BotError(
                "limit", "wrote a line longer than the limit of 64 KiB. End each line with LF."
            )
        if self._received > MAX_DECISION_BYTES:
            raise BotError(
                "limit",
                "wrote more than the limit of 1 MiB to standard output in one decision. "
                "Send debugging output to standard error.",
            )

    def _timeout(self, watch: Stopwatch, clock: GameClock | None) -> BotError:
        late = f"gave no answer within {duration(round(watch.allowance_ms or 0))}"
        late += f": {clock.used_up()}." if clock else "."
        if not self.has_heard_all:
            return BotError("timeout", f"{late} It does not read its input; it must keep reading.")
        if partial := self._buffer.partial:
            unended = f"Its unfinished line was `{quote(partial)}`."
            return BotError("timeout", f"{late} An answer must end with a line feed.", unended)
        assert watch.usage is not None  # every deadline ends a lap
        was_slow_before = clock is not None and clock.has_used_bank
        if not was_slow_before and is_idle_at_input(watch.usage):
            return BotError("timeout", f"{late} {_FLUSH_HINT}", may_be_buffered=True)
        if watch.usage.runnable:
            late += " It was still computing: think less, or look for an endless loop."
        return BotError("timeout", late)

    def _crash(self) -> BotError:
        # Its output closes a moment before its status can be had.
        watch = Stopwatch(self.process.pid, monotonic(), 500)
        while self.process.exit_status() is None and not watch.expired:
            self.drain_stderr()
            select.poll().poll(min(2, watch.next_wait_ms()))
        self.drain_stderr()
        lines = from_bytes(self._stderr_end).expandtabs(4).split("\n")
        said = "\n".join(filter(None, map(str.rstrip, lines)))
        if folder := self.process.program.folder:  # on a cluster it is elsewhere each time
            said = said.replace(folder + "/", "")
        quoted = printable(_last_lines(said), keep="\n")
        gap = "\n" if "\n" in quoted else " "
        evidence = f"Its standard error ended:{gap}{quoted}" if said else ""
        error = self._cause_of_ending(said)
        if error.kind == "start":
            return replace(error, has_ended=True)
        return replace(error, evidence=evidence, stderr=said, has_ended=True)

    def _cause_of_ending(self, said: str) -> BotError:
        program, printed = self.process.program, self.start_up_output
        if self.process.has_failed_in_set_up():
            reason = "could not be launched, because the set-up of its sandbox failed."
            quoted = printable(said, keep="\n")
            return BotError("start", reason, quoted, never_ran=True, is_from_sandbox=True)
        if printed and (obstacle := obstacle_to(program)):
            if obstacle.may_have_run:
                return replace(launch_error(obstacle), printed=printed.text())
            if program.confinement and self.process.exit_status() in _SHELL_COULD_NOT_LAUNCH:
                return launch_error(obstacle)
        ending = self.process.ending() or "closed its output"
        if error := limit_behind(program, from_bytes(self._stderr_end), ending):
            return error
        if program.pause and _INTERRUPTED.search(said):
            hint = "With `pause`, a call such as epoll_wait can fail with EINTR: call it again."
            return BotError("crash", f"{ending}. {hint}")
        return BotError("crash", f"{ending}.{'' if printed else ' A bot must stay until `quit`.'}")

    def leave_table(self) -> None:
        """Freeze a process that is kept for a later sitting."""
        self._table.remove(self)
        self.process.freeze()
        if monotonic() >= self._patrol_due:
            self.patrol()

    def keep_frozen(self) -> None:
        """For one that has left the table. It may have set a timer that wakes it."""
        if self.process.exit_status() is None:
            self.process.freeze()
            self.patrol()

    def was_killed(self) -> bool:
        """For one that has left the table. It was frozen, so this is the host's doing."""
        return not self.failure and self.process.was_killed()

    def return_to_table(self) -> None:
        self._table.append(self)
        if not self.process.program.pause:
            self.process.thaw()

    def close(self) -> None:
        if self in self._table:
            self._table.remove(self)
        self.drain_stderr()
        self.process.close()


def patrol_table(table: Sequence[Channel]) -> None:
    now = monotonic()
    for channel in table:
        if now >= channel._patrol_due:
            channel.patrol()


def dismiss(table: Sequence[Channel]) -> None:
    """Say `quit`, and give the bots a second to go."""
    for channel in table:
        channel.process.thaw()
        channel.send(QUIT.encode())
        channel.process.close_input()
    staying = list(table)
    deadline = monotonic() + QUIT_SECONDS
    while staying and monotonic() < deadline:
        if staying[0]._wait(2) == b"":
            select.poll().poll(1)
        staying = [each for each in staying if each.process.exit_status() is None]


def quote(line: bytes) -> str:
    return printable(from_bytes(line[:200]).strip()) + ("..." if len(line) > 200 else "")


def _last_lines(said: str) -> str:
    if len(said) <= _STDERR_QUOTED:
        return said
    end = said[-_STDERR_QUOTED:]
    return "...\n" + (end.partition("\n")[2] or end)
