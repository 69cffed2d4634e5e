"""What a bot writes besides its answers, kept within a limit: the start and the end of a game."""

from collections import deque
from typing import NamedTuple

from arbiter.transcript.lines import dropped_line, remark_line, stderr_lines

KEPT_BYTES = 64 * 1024

_HALF = KEPT_BYTES // 2


class _Piece(NamedTuple):
    position: int
    """How long the game's log was."""
    is_stderr: bool
    content: bytes


class Chatter:
    """Nothing is split or escaped until the game ends, so that a flood costs little."""

    def __init__(self, seat: int, log: list[str]) -> None:
        self._seat, self._log = seat, log
        self._start: list[_Piece] = []
        self._end: deque[_Piece] = deque()
        self._start_size = self._end_size = self._dropped = 0

    def add_stderr(self, chunk: bytes) -> None:
        self._add(True, chunk)

    def add_stdout(self, line: bytes) -> None:
        self._add(False, line + b"\n")

    def _add(self, is_stderr: bool, content: bytes) -> None:
        position, room = len(self._log), _HALF - self._start_size
        if room > 0:
            # A line of standard output stays in one piece if the end can hold it.
            head = content[:room] if is_stderr or not room < len(content) <= _HALF else b""
            self._start.append(_Piece(position, is_stderr, head))
            self._start_size += min(room, len(content))
            content = content[len(head) :]
        if content:
            self._end.append(_Piece(position, is_stderr, content))
            self._end_size += len(content)
        while (excess := self._end_size - _HALF) > 0:
            oldest = self._end.popleft()
            cut = min(excess, len(oldest.content)) if oldest.is_stderr else len(oldest.content)
            if rest := oldest.content[cut:]:
                self._end.appendleft(oldest._replace(content=rest))
            self._end_size -= cut
            self._dropped += cut

    def flush(self) -> None:
        """Put what was kept into the log, each line where it came, and start afresh."""
        if not self._start:
            return
        if self._dropped:
            self._write(self._start)
            position = self._end[0].position if self._end else len(self._log)
            self._log[position - 1] += dropped_line(self._seat, self._dropped)
            self._write(list(self._end))
        else:
            self._write([*self._start, *self._end])
        self._start.clear()
        self._end.clear()
        self._start_size = self._end_size = self._dropped = 0

    def _write(self, pieces: list[_Piece]) -> None:
        written: dict[int, list[str]] = {}
        unended = b""
        for position, is_stderr, content in pieces:
            lines = written.setdefault(position, [])
            if is_stderr:
                whole, end, unended = (unended + content).rpartition(b"\n")
                if end:
                    lines.append(
                        stderr_lines(self._seat, (whole + end).replace(b"\r\n", b"\n")[:-1])
                    )
            elif content:
                lines.append(remark_line(self._seat, content.removesuffix(b"\n")))
        if unended:
            lines.append(stderr_lines(self._seat, unended))
        for position, lines in written.items():
            self._log[position - 1] += "".join(lines)
