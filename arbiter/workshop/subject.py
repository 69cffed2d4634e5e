"""A bot under study: a player that keeps its own side of the dialogue, across games."""

import re
from time import monotonic

from arbiter.bots.channel import patrol_table
from arbiter.bots.program import BotError
from arbiter.bots.stopwatch import Stopwatch
from arbiter.bots.usage import measure
from arbiter.referee.player import BotPlayer
from arbiter.referee.sitting import Seat
from arbiter.text import printable
from arbiter.transcript.lines import remark_line, sent_mark, unescape
from arbiter.workshop.noise import Noise, quiet
from protocol.messages import HELLO

_LOGGED = re.compile(r"(?:(<)0 \S+|([>!])0) ?(.*)")
_BUSY_CPU_SECONDS = 1.0


class Subject(BotPlayer):
    """One process. Its log is its own, so its seat may change from game to game."""

    def __init__(self, seat: Seat, noise: Noise = quiet) -> None:
        super().__init__(0, seat.program, seat.timing, [""], [])
        self.noise = noise
        self.games = 0
        self.was_running = self.was_working = False
        """At its failure."""

    def launch(self, hello: str = HELLO) -> None:
        super().launch(self.noise(hello.strip())[-1] + "\n")  # `hello` is always the first line

    def ask(self, news: str, kind: str, options: tuple[str, ...]) -> str:
        *before, ask = self.noise("ask")
        news = self._with_noise(news) + "".join(line + "\n" for line in before)
        self._note_sent(news)
        self._set_bank(self._bank_ms)
        self._clock_words = f"{self._clock_words[:-1]}{ask.removeprefix('ask')}\n"
        return super().ask(news, kind, options)

    def end_game(self, news: str) -> None:
        news = self._with_noise(news)
        self._note_sent(news)
        self.games += 1
        super().end_game(news)

    def fail(self, error: BotError) -> None:
        if self.channel and self.channel.process.exit_status() is None:
            usage = measure(self.channel.process.pid)
            self.was_running = True
            self.was_working = usage.wants_cpu or usage.cpu_seconds > _BUSY_CPU_SECONDS
        super().fail(error)

    def patrol(self) -> None:
        patrol_table(self._table)

    def send_away(self, last_words: str | None, allowance_ms: float | None) -> str | None:
        """Send a line, or else close its input. Returns how it ended; None if it stays."""
        channel = self.channel
        assert channel is not None
        channel.process.thaw()
        if last_words:
            self._note_sent(last_words)
            channel.send(last_words.encode())
        else:
            channel.process.close_input()
        watch = Stopwatch(channel.process.pid, monotonic(), allowance_ms)
        channel.begin_wait()
        try:
            while True:
                self._log += [remark_line(0, line) for line in channel.receive(watch)[-20:]]
        except BotError:
            return channel.process.ending()

    def take_dialogue(self) -> list[str]:
        """The lines since the last call: `>` read by the bot, `<` written, `!` standard error."""
        if self.channel:
            self.channel.drain_stderr()
        self.flush_remarks()
        logged = filter(None, map(_LOGGED.fullmatch, "".join(self._log).split("\n")))
        self._log[:] = [""]
        return [f"{line[1] or line[2]} {printable(unescape(line[3]))}" for line in logged]

    def _with_noise(self, lines: str) -> str:
        return "".join(sent + "\n" for line in lines.splitlines() for sent in self.noise(line))

    def _note_sent(self, lines: str) -> None:
        if self.channel:
            self._log += [sent_mark(0) + line for line in lines.splitlines(keepends=True)]
