"""What must hold for any bytes from a bot. Hypothesis and benchmarks/fuzz.py both feed this."""

from contextlib import suppress

from arbiter.text import from_bytes, is_printable
from arbiter.transcript.lines import remark_line, unescape
from protocol.framing import MAX_LINE_BYTES, LineBuffer
from protocol.messages import parse_message
from protocol.replies import parse_reply, standard_option

SAMPLES = [
    b"ready\ninfo ace, jack and two\nmove 1 3\nmove 2 AS\n",
    b"\xef\xbb\xbfREADY +jokers\r\n  Move\t7  10s \r\ninfo caf\xc3\xa9 \xff\x1b[2J \\x41\n",
    b"game 1 0 0,1 18\nrules target=7 smudge=false\nask 1 bid pass,1 1000 5000\npoints 0 - 1 1\n",
]


def feed(content):
    whole, pieces = LineBuffer(), LineBuffer()
    lines = whole.feed(content)
    cut = content[0] % len(content) if content else 0
    assert pieces.feed(content[:cut]) + pieces.feed(content[cut:]) == lines
    assert len(whole.partial) <= MAX_LINE_BYTES
    for line in lines:
        reply = parse_reply(from_bytes(line))
        assert reply.keyword in ("ready", "move", "info", "unknown")
        if reply.keyword == "move":
            assert standard_option(reply.text) == reply.text
        logged = remark_line(0, line).removesuffix("\n")
        assert is_printable(logged) and logged.splitlines() == [logged]
        assert unescape(logged.removeprefix("<0 - ")).encode(errors="surrogateescape") == line
        with suppress(ValueError):
            parse_message(from_bytes(line))
