"""A seat's bot as the referee sees it: the protocol's dialogue, its clock and its log.

A bot's failure comes out of `ask` and nowhere else, so that it takes effect at the seat's turn.
"""

from time import monotonic, monotonic_ns

from arbiter.bots.channel import Channel, quote
from arbiter.bots.program import BotError, Program, Timing
from arbiter.bots.stopwatch import TICK_MS, Stopwatch
from arbiter.bots.usage import measure
from arbiter.referee.chatter import Chatter
from arbiter.rules.auction import PASS
from arbiter.rules.cards import DECK
from arbiter.text import from_bytes
from arbiter.transcript.lines import answer_line, received_mark, sent_mark
from protocol.messages import HELLO, NO_LIMIT_MS
from protocol.replies import Reply, parse_reply

_LONGEST_ANSWER = 200
_MOVE_BEFORE_LINE_END = {move + "\n": move for move in (*DECK, PASS, *"12345")}


class BotPlayer:
    def __init__(
        self, seat: int, program: Program, timing: Timing, log: list[str], table: list[Channel]
    ) -> None:
        """`log` is the table's, and never empty during a game; `table` holds its open channels."""
        self.seat = seat
        self.channel: Channel | None = None
        self.failure: BotError | None = None
        """Why there is no process. While it is set, none is launched."""
        self.micros: list[int] = []
        """The time of each move in this game."""
        self.idle_cpu_seconds = 0.0
        """Processor time that its processes used out of turn."""
        self._program, self._timing, self._log, self._table = program, timing, log, table
        self._pause = program.pause
        self._chatter = Chatter(seat, log)
        self._sent_mark, self._received_mark = sent_mark(seat), received_mark(seat)
        self._move_ms = NO_LIMIT_MS if timing.move is None else timing.move
        self._free_micros = min(self._move_ms, TICK_MS) * 1000
        self._launched: float | None = None
        self._asks = 0
        self._cpu_allowed = 0.0
        self._set_bank(timing.bank)

    def _set_bank(self, bank_ms: float | None) -> None:
        self._bank_ms = bank_ms
        self._clock_words = f" {self._move_ms} {NO_LIMIT_MS if bank_ms is None else int(bank_ms)}\n"

    def launch(self, hello: str = HELLO) -> None:
        """Start a process if the seat has none, without waiting for it."""
        if self.channel or self.failure:
            return
        try:
            self.channel = Channel(
                self._program, self._chatter.add_stderr, self._table, self._move_ms
            )
        except BotError as error:
            self.failure = error
            return
        self._launched, self._asks = monotonic(), 0
        self._log.append(self._sent_mark + hello)
        self.channel.send(hello.encode())

    def begin_game(self) -> None:
        """Wait for `ready` if the process is new, and refill the bank."""
        self.micros = []
        if self._bank_ms != self._timing.bank:
            self._set_bank(self._timing.bank)
        channel, launched, self._launched = self.channel, self._launched, None
        if channel is None or launched is None:
            return
        watch = Stopwatch(channel.process.pid, monotonic(), self._timing.start)
        try:
            self._await(channel, watch, channel.begin_wait(), None, launched)
        except BotError as error:
            kind = "limit" if error.kind == "limit" else "start"
            slow = " If it is slow to load, raise `clock.start`." if error.kind == "timeout" else ""
            self.fail(
                BotError(kind, f"never said `ready`: it {error.reason}{slow}", error.evidence)
            )
            return
        usage = measure(channel.process.pid)
        self._cpu_allowed = usage.cpu_seconds
        channel.patrol(usage)
        if self._pause:
            channel.process.freeze()

    def ask(self, news: str, kind: str, options: tuple[str, ...]) -> str:
        """Send the events that the bot has missed and an `ask`. Its answer may be illegal."""
        channel = self.channel
        if channel is None:
            assert self.failure is not None
            raise self.failure
        self._asks = ask_id = self._asks + 1
        spaced_id = f" {ask_id} "
        ask = f"ask{spaced_id}{kind} {','.join(options)}{self._clock_words}"
        if self._pause:
            channel.process.thaw()
        started = monotonic_ns()
        chunk = channel.exchange((news + ask).encode())
        micros = (monotonic_ns() - started) // 1000

        # The usual answer is prompt and spelled just so, and needs no parsing or escaping.
        answer = chunk.decode("latin-1")
        keyword, _, rest = answer.partition(spaced_id)
        move = _MOVE_BEFORE_LINE_END.get(rest, "")
        if keyword == "move" and move in options and micros <= self._free_micros:
            self._log.append(f"{self._sent_mark}{ask}{self._received_mark}{micros} {answer}")
            self.micros.append(micros)
        else:
            self._log.append(self._sent_mark + ask)
            move = self._await_move(channel, started / 1e9, chunk, str(ask_id), options)
        if self._pause:
            channel.process.freeze()
        return move

    def _await_move(
        self, channel: Channel, started: float, chunk: bytes, ask_id: str, options: tuple[str, ...]
    ) -> str:
        move_ms, bank_ms = self._timing.move, self._bank_ms
        allowance = None if move_ms is None or bank_ms is None else move_ms + bank_ms
        watch = Stopwatch(channel.process.pid, started, allowance)
        reply, micros = self._await(channel, watch, channel.begin_wait(chunk), ask_id)
        self._cpu_allowed += max(0.0, monotonic() - started - micros / 1e6)
        if reply.text in options:
            self.micros.append(micros)
        if bank_ms is not None and micros / 1000 > self._move_ms:
            self._set_bank(max(0, bank_ms + self._move_ms - micros / 1000))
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
        ignored = None
        while True:
            for index, line in enumerate(lines):
                reply = parse_reply(from_bytes(line))
                if _answers(reply, ask_id) and (ask_id is None or channel.has_heard_all):
                    millis = (monotonic() - launched) * 1000 if launched else watch.charged_ms()
                    if watch.usage:
                        channel.patrol()
                    if channel.failure:
                        raise channel.failure
                    if len(line) > _LONGEST_ANSWER:  # or it would dodge the limit on remarks
                        self._chatter.add_stdout(line)
                        line = _gist(reply)
                    self._log.append(answer_line(self.seat, int(millis * 1000), line))
                    for later in lines[index + 1 :]:
                        self._chatter.add_stdout(later)
                    return reply, int(millis * 1000)
                self._chatter.add_stdout(line)
                if reply.keyword != "info" and line.strip():
                    ignored = line
            try:
                lines = channel.receive(watch)
            except BotError as error:
                if error.kind != "timeout" or ignored is None:
                    raise
                wanted = f"move {ask_id} OPTION" if ask_id else "ready"
                evidence = f"Its last line, `{quote(ignored)}`, was ignored: it is not `{wanted}`."
                raise BotError("timeout", error.reason, f"{evidence} {error.evidence}") from None

    def fail(self, error: BotError) -> None:
        """Stop the bot, for a fault that is charged now or at its next turn."""
        self.close()
        self.failure = error

    def end_game(self, news: str) -> None:
        if self.channel:
            self.channel.send(news.encode())
            self._cpu_allowed += sum(self.micros) / 1e6 * self._program.cores
        self._chatter.flush()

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

    def flush_remarks(self) -> None:
        self._chatter.flush()


def _gist(reply: Reply) -> bytes:
    """A short line that reads as the same answer."""
    words = (reply.keyword, reply.ask_id[:40], reply.text[:40])
    return " ".join(filter(None, words)).encode(errors="surrogateescape")


def _answers(reply: Reply, ask_id: str | None) -> bool:
    if ask_id is None:
        return reply.keyword == "ready"
    # A `move` that is short of words answers the pending ask, and is illegal.
    return reply.keyword == "move" and (reply.ask_id == ask_id or not reply.text)
