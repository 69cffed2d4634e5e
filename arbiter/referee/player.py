"""The protocol's dialogue with one bot.

The time is kept by a `GameClock`, and the record by a `SeatLog`. A player can be given another log
between two games, so one process can move to another seat and another transcript.

A bot's failure comes out of `ask` and nowhere else, so that it takes effect at the seat's turn.
The host's failure is a HostError, which comes out wherever it is noticed.
"""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic, monotonic_ns

from arbiter.process.blame import LaunchAttempts, ensure_spare_processes
from arbiter.process.channel import Channel, quote
from arbiter.process.clock import GameClock
from arbiter.process.program import BotError, Program
from arbiter.process.stopwatch import TICK_MS, Stopwatch
from arbiter.process.usage import Usage, measure
from arbiter.referee.seat_log import SeatLog
from arbiter.text import from_bytes
from protocol.messages import HELLO, ask_line, clock_words
from protocol.replies import READY, Reply, move_line, parse_reply, plain_move

OpenChannel = Callable[[Program, Callable[[bytes], None], list[Channel]], Channel]

_LONGEST_ANSWER = 200


class BotPlayer:
    """A bot as the referee sees it. After a fault it can start a new process."""

    def __init__(
        self,
        program: Program,
        log: SeatLog,
        table: list[Channel],
        open_channel: OpenChannel = Channel,
    ) -> None:
        """`table` holds the open channels of all the bots that this one plays with."""
        self.program, self.log = program, log
        self.channel: Channel | None = None
        self.failure: BotError | None = None
        """Why there is no process. While this is set, `launch` does nothing."""
        self.idle_cpu_seconds = 0.0
        """Processor time that its processes used out of turn."""
        self._table, self._open_channel = table, open_channel
        self._pause = program.pause
        move_ms = program.timing.move
        self._quick_micros = 1000 * (TICK_MS if move_ms is None else min(move_ms, TICK_MS))
        self._launched: float | None = None
        self._asks = 0
        self._cpu_allowed = 0.0
        self._last_look: Usage | None = None
        self._micros_since_look = 0
        """With the moves of this game added, the time of its decisions since `_last_look`."""
        self.clock = GameClock(program.timing)
        self._reset_clock()

    def take_seat(self, log: SeatLog) -> None:
        """Between two games: go on at another seat, or in another transcript."""
        self.log.chatter.flush()
        self.log = log

    def launch(self) -> None:
        """Start a process if there is none, without waiting for it."""
        if self.channel or self.failure:
            return
        self.log.sent(HELLO)  # only once, however many attempts it takes
        self._start_process()

    def _start_process(self) -> None:
        self._launched, self._asks, self.failure = monotonic(), 0, None
        try:
            self.channel = self._open_channel(self.program, self._log_stderr, self._table)
        except BotError as error:
            self.failure = error
            return
        self.channel.send(HELLO.encode())

    def _log_stderr(self, chunk: bytes) -> None:
        self.log.chatter.add_stderr(chunk)

    def _reset_clock(self) -> None:
        self._micros_since_look += sum(self.clock.micros)
        self.clock = GameClock(self.program.timing)
        self._clock_words = clock_words(self.clock.move_ms, self.clock.bank_ms)

    def begin_game(self) -> None:
        """Wait for `ready` if the process is new, and start a new clock."""
        self._reset_clock()
        if self._launched is None:
            return
        attempts = LaunchAttempts(self.program, self._launched)
        self._await_ready()
        while self.failure and attempts.should_retry(self.failure):
            self._start_process()
            self._await_ready()

    def _await_ready(self) -> None:
        channel, launched, self._launched = self.channel, self._launched, None
        if channel is None:
            return
        watch = Stopwatch(channel.process.pid, monotonic(), self.program.timing.start)
        try:
            self._await(channel, watch, channel.begin_wait(), None, launched)
        except BotError as error:
            self.fail(_failure_to_start(error, channel))
            return
        channel.start_up_output = None
        usage = measure(channel.process.pid)
        self._cpu_allowed = usage.cpu_seconds
        self._last_look, self._micros_since_look = usage, 0
        channel.patrol(usage)
        if self._pause:
            channel.process.freeze()

    def ask(self, unsent: str, kind: str, options: tuple[str, ...]) -> str:
        """Send the events that the bot has missed and an `ask`. Its answer may be illegal."""
        channel = self.channel
        if channel is None:
            assert self.failure is not None
            raise self.failure
        self._asks += 1
        ask_id = f"{self._asks}"
        ask = ask_line(ask_id, kind, options, self._clock_words)
        if self._pause:
            channel.process.thaw()
        started = monotonic_ns()
        chunk = channel.exchange((unsent + ask).encode())
        micros = (monotonic_ns() - started) // 1000

        # The usual answer comes at once in the standard spelling, and needs no parsing.
        answer = chunk.decode("latin-1")
        move = plain_move(answer, ask_id)
        if move in options and micros <= self._quick_micros:
            self.log.exchanged(ask, micros, answer)
            self.clock.micros.append(micros)
        else:
            self.log.sent(ask)
            move = self._await_move(channel, started / 1e9, chunk, ask_id, options)
        if self._pause:
            channel.process.freeze()
        return move

    def _await_move(
        self, channel: Channel, started: float, chunk: bytes, ask_id: str, options: tuple[str, ...]
    ) -> str:
        clock = self.clock
        seconds = (self._micros_since_look + sum(clock.micros)) / 1e6
        pid = channel.process.pid
        watch = Stopwatch(pid, started, clock.allowance_ms(), self._last_look, seconds)
        reply, micros = self._await(channel, watch, channel.begin_wait(chunk), ask_id)
        self._cpu_allowed += max(0.0, monotonic() - started - micros / 1e6)
        if reply.text in options:
            clock.micros.append(micros)
        if watch.usage:
            self._last_look, self._micros_since_look = watch.usage, -sum(clock.micros)
        clock.spend(micros)
        self._clock_words = clock_words(clock.move_ms, clock.bank_ms)
        return reply.text

    def _await(
        self,
        channel: Channel,
        watch: Stopwatch,
        lines: list[bytes],
        ask_id: str | None,
        launched: float | None = None,
    ) -> tuple[Reply, int]:
        """The answer to an ask, or `ready` if there is no id, and its time. Logs all else."""
        ignored, chatter = None, self.log.chatter
        while True:
            for index, line in enumerate(lines):
                reply = parse_reply(from_bytes(line))
                if _answers(reply, ask_id) and (ask_id is None or channel.has_heard_all):
                    if launched:
                        millis = (monotonic() - launched) * 1000
                    else:
                        millis = watch.stop(self.clock.move_ms)
                        if watch.usage:
                            channel.patrol(watch.usage)
                    if channel.failure:
                        raise channel.failure
                    if len(line) > _LONGEST_ANSWER:  # it counts toward the limit on remarks
                        chatter.add_stdout(line)
                        line = _shortened(reply)
                    self.log.answered(int(millis * 1000), line)
                    for later in lines[index + 1 :]:
                        chatter.add_stdout(later)
                    return reply, int(millis * 1000)
                chatter.add_stdout(line)
                if reply.keyword != "info" and line.strip():
                    ignored = line
            try:
                lines = channel.receive(watch, self.clock if ask_id else None)
            except BotError as error:
                if error.kind != "timeout" or ignored is None:
                    raise
                wanted = (move_line(ask_id, "OPTION") if ask_id else READY).strip()
                evidence = f"Its last line, `{quote(ignored)}`, was ignored: it is not `{wanted}`."
                raise replace(error, evidence=f"{evidence} {error.evidence}") from None

    def fail(self, error: BotError) -> None:
        """Stop the bot, for a fault that is charged now or at its next turn."""
        self.close()
        self.failure = error
        if error.has_ended:
            ensure_spare_processes(self.program)

    def end_game(self, unsent: str) -> None:
        if self.channel:
            self.channel.send(unsent.encode())
            self.channel.end_game()
            self._cpu_allowed += sum(self.clock.micros) / 1e6 * self.program.cores
        self.log.chatter.flush()

    def account_for_cpu(self) -> float:
        """Returns all the processor time that its live process has used."""
        if self.channel is None:
            return 0.0
        used = measure(self.channel.process.pid).cpu_seconds
        self.idle_cpu_seconds += max(0.0, used - self._cpu_allowed)
        self._cpu_allowed = used
        return used

    def close(self) -> None:
        channel, self.channel = self.channel, None
        if channel:
            channel.close()


def _failure_to_start(error: BotError, channel: Channel) -> BotError:
    if error.kind == "start":  # it could not be launched
        return error
    assert channel.start_up_output is not None
    slow = " If it is slow to load, raise `clock.start`." if error.kind == "timeout" else ""
    return replace(
        error,
        kind="limit" if error.kind == "limit" else "start",
        reason=f"never said `ready`: it {error.reason}{slow}",
        printed=channel.start_up_output.text(),
    )


def _shortened(reply: Reply) -> bytes:
    """A short line that reads as the same answer."""
    words = (reply.keyword, reply.ask_id[:40], reply.text[:40])
    return " ".join(filter(None, words)).encode(errors="surrogateescape")


def _answers(reply: Reply, ask_id: str | None) -> bool:
    if ask_id is None:
        return reply.keyword == "ready"
    # A `move` with too few words answers the open ask, and is illegal.
    return reply.keyword == "move" and (reply.ask_id == ask_id or not reply.text)
