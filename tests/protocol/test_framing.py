from hypothesis import given
from hypothesis import strategies as st

from protocol.framing import LineBuffer

LIMIT = 64 * 1024


@given(st.lists(st.lists(st.sampled_from(b"ab\n\r\0\xff"), max_size=8).map(bytes)))
def test_the_lines_do_not_depend_on_the_pieces(pieces):
    buffer = LineBuffer()
    lines = [line for piece in pieces for line in buffer.feed(piece)]
    assert [*lines, buffer.partial] == b"".join(pieces).split(b"\n")
    assert not buffer.overflowed


def test_a_line_at_the_limit_is_read():
    buffer = LineBuffer()
    assert buffer.feed(b"x" * LIMIT) == []
    assert buffer.feed(b"\nnext\n") == [b"x" * LIMIT, b"next"]
    assert not buffer.overflowed


def test_a_line_past_the_limit_ends_the_stream_after_the_lines_before_it():
    buffer = LineBuffer()
    assert buffer.feed(b"first\n" + b"x" * (LIMIT + 1) + b"\nlast\n") == [b"first"]
    assert buffer.overflowed
    assert buffer.feed(b"ready\n") == []


def test_a_line_with_no_end_does_not_grow():
    buffer = LineBuffer()
    for _ in range(100):
        assert buffer.feed(b"x" * 10_000) == []
    assert buffer.overflowed
    assert len(buffer.partial) == LIMIT
