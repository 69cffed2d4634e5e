import pytest
from hypothesis import given, settings

from protocol.replies import parse_reply
from tests.mutations import arbitrary, mutated
from tests.protocol.target import SAMPLES, feed


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("ready", ("ready", "", "")),
        ("\ufeffReady\r", ("ready", "", "")),
        ("ready +jokers", ("ready", "", "")),
        ("move 7 AS", ("move", "7", "AS")),
        ("  MOVE \t 7   as \r", ("move", "7", "AS")),
        ("move 7 10h", ("move", "7", "TH")),
        ("move 7 Pass", ("move", "7", "pass")),
        ("move 7 3 since I hold the ace", ("move", "7", "3")),
        ("move aB 3", ("move", "aB", "3")),
        ("move 7 10", ("move", "7", "10")),
        ("move 7 aſ", ("move", "7", "aſ")),  # which upper() would turn into a card
        ("move AS", ("move", "AS", "")),
        ("move", ("move", "", "")),
        ("info  Ace,  café \r", ("info", "", "Ace,  café")),
        ("INFO", ("info", "", "")),
        ("", ("unknown", "", "")),
        ("AS", ("unknown", "", "")),
        ("already", ("unknown", "", "")),
        ("moves 7 AS", ("unknown", "", "")),
        ("debug: move 7 AS", ("unknown", "", "")),
    ],
)
def test_a_reply_is_read_leniently(line, reply):
    assert parse_reply(line) == reply


@settings(max_examples=600)
@given(arbitrary().map(lambda content: content + b"\n") | mutated(SAMPLES))
def test_any_bytes_parse(content):
    feed(content)
