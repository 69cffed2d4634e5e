"""From a stream of bytes to lines, in bounded memory."""

MAX_LINE_BYTES = 64 * 1024


class LineBuffer:
    """Joins the pieces of lines. A line that is too long sets `overflowed` and ends the stream."""

    def __init__(self) -> None:
        self.partial = b""
        self.overflowed = False

    def feed(self, chunk: bytes) -> list[bytes]:
        """The lines that this chunk completes, without their LF."""
        if self.overflowed:
            return []
        *lines, self.partial = (self.partial + chunk).split(b"\n")
        for index, line in enumerate([*lines, self.partial]):
            if len(line) > MAX_LINE_BYTES:
                self.overflowed = True
                self.partial = line[:MAX_LINE_BYTES]
                return lines[:index]
        return lines
