"""A bot that `check` or `rerun` is testing, with a log of all that it read and wrote."""

import re
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from arbiter.match.model import Bot, Clock
from arbiter.process.channel import Channel, patrol_table
from arbiter.process.program import BotError, Program
from arbiter.process.stopwatch import Stopwatch
from arbiter.process.usage import measure
from arbiter.referee.player import BotPlayer
from arbiter.referee.seat_log import SeatLog
from arbiter.text import printable
from arbiter.transcript.lines import remark_line, sent_mark, unescape
from arbiter.workshop.noise import Noise, quiet

_LOGGED = re.compile(r"(?:(<)0 \S+|([>!])0) ?(.*)")
_BUSY_CPU_SECONDS = 1.0
_LONGEST = Clock(move=10_000, bank=0, start=60_000, build=600_000)


class _TappedChannel(Channel):
    """Passes all that the bot is sent through `tap`, which may change it."""

    tap: Callable[[bytes], bytes]

    def exchange(self, lines: bytes) -> bytes:
        self.send(lines)
        return b""

    def send(self, lines: bytes) -> None:
        super().send(self.tap(lines))


class _AnswerLog(SeatLog):
    """Leaves out what is sent, since the tap logs that as the bot really got it."""

    def sent(self, line: str) -> None:
        pass


class Subject(BotPlayer):
    """One process, with a log of its own. It may get another seat in each game."""

    def __init__(self, program: Program, noise: Noise = quiet) -> None:
        self._lines = [""]
        self._channels: list[Channel] = []
        super().__init__(program, _AnswerLog(0, self._lines), self._channels, self._open_tapped)
        self.noise = noise
        self.games = 0
        self.was_running = self.was_working = False
        """The state of its process when it failed."""

    def _open_tapped(
        self, program: Program, on_stderr: Callable[[bytes], None], table: list[Channel]
    ) -> Channel:
        channel = _TappedChannel(program, on_stderr, table)
        channel.tap = self._with_noise
        return channel

    def _with_noise(self, lines: bytes) -> bytes:
        sent = [f"{each}\n" for line in lines.decode().splitlines() for each in self.noise(line)]
        self._lines += [sent_mark(0) + line for line in sent]
        return "".join(sent).encode()

    def end_game(self, unsent: str) -> None:
        self.games += 1
        super().end_game(unsent)

    def fail(self, error: BotError) -> None:
        if self.channel and self.channel.process.exit_status() is None:
            usage = measure(self.channel.process.pid)
            self.was_running = True
            self.was_working = usage.runnable > 0 or usage.cpu_seconds > _BUSY_CPU_SECONDS
        super().fail(error)

    def patrol(self) -> None:
        patrol_table(self._channels)

    def send_away(self, last_words: str | None, allowance_ms: float | None) -> int | None:
        """Send a line, or else close its input. Returns its exit status; None if it stays."""
        channel = self.channel
        assert channel is not None
        channel.process.thaw()
        if last_words:
            channel.send(last_words.encode())
        else:
            channel.process.close_input()
        watch = Stopwatch(channel.process.pid, monotonic(), allowance_ms)
        channel.begin_wait()
        try:
            while True:
                self._lines += [remark_line(0, line) for line in channel.receive(watch)[-20:]]
        except BotError:
            return channel.process.exit_status()

    def take_dialogue(self) -> list[str]:
        """The lines since the last call: `>` read by the bot, `<` written, `!` standard error."""
        if self.channel:
            self.channel.drain_stderr()
        self.log.chatter.flush()
        logged = filter(None, map(_LOGGED.fullmatch, "".join(self._lines).split("\n")))
        self._lines[:] = [""]
        return [f"{line[1] or line[2]} {printable(unescape(line[3]))}" for line in logged]


def with_finite_clock(bot: Bot) -> Bot:
    """Where the contest has no limit, a bot that hangs would never give up its turn."""
    clock = bot.terms.clock
    limits = {key: most for key, most in vars(_LONGEST).items() if getattr(clock, key) is None}
    if "bank" in limits and "move" not in limits:
        limits["bank"] = 60_000
    return replace(bot, terms=replace(bot.terms, clock=replace(clock, **limits)))


def started(program: Program, noise: Noise = quiet) -> Subject:
    """A new process that has said `ready`, or else has a `failure`."""
    subject = Subject(program, noise)
    subject.launch()
    subject.begin_game()
    return subject
