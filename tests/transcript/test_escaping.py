import pytest
from hypothesis import given
from hypothesis import strategies as st

from arbiter.report.export import export_game
from arbiter.text import from_bytes, is_printable
from arbiter.transcript import reader
from arbiter.transcript.lines import escape, remark_line, stderr_lines, unescape
from tests.support import for_host
from tests.transcript.target import SAMPLES, feed

_AWKWARD = [b"\n", b"\r", b"\\", b"\\x0a", b"\0", b"\x1b", b"\xc2", b"\x85", b"\xe2\x80\xa8"]
_FORGERIES = [b"\n# end 1\n", b"\r>* score 9,9", b"\n# fault 0 crash x", b"\n<0 1 move 1 4\n"]
bot_output = st.lists(st.sampled_from(_AWKWARD + _FORGERIES) | st.binary(max_size=4)).map(b"".join)


@pytest.mark.parametrize(
    ("raw", "written"),
    [
        ("café 龍".encode(), "café 龍"),
        (b"a\\x41", r"a\\x41"),
        (b"\0\t\n\r\x1b\x7f", r"\x00\x09\x0a\x0d\x1b\x7f"),
        (b"\xff\xc3", r"\xff\xc3"),
        ("\x85\u2028\u202e".encode(), r"\xc2\x85\xe2\x80\xa8\xe2\x80\xae"),
    ],
)
def test_the_spelling(raw, written):
    assert escape(from_bytes(raw)) == written


@given(bot_output | st.text().map(str.encode))
def test_any_bytes_come_back_from_one_printable_line(raw):
    written = escape(from_bytes(raw))
    assert is_printable(written) and len(f"{written}x".splitlines()) == 1
    assert unescape(written.encode().decode()).encode(errors="surrogateescape") == raw


def test_a_backslash_that_starts_no_escape_of_ours_is_plain_text():
    assert unescape(r"\n \101 \xFF \x4 \x41 é \\") == r"\n \101 \xFF \x4 A é " + "\\"


def test_reading_a_game_does_not_unescape_standard_error(tmp_path, monkeypatch):
    """That work would make a bot's binary output far slower to read than its text."""
    said = stderr_lines(1, b"\xff" * 100).encode()
    unescaped = []
    monkeypatch.setattr(reader, "unescape", lambda text: unescaped.append(text) or unescape(text))
    game = feed(SAMPLES[1].replace(b">* over", said + b">* over", 1), tmp_path)[0]
    assert r"\xff" * 100 not in unescaped
    assert r"\xff" * 100 in [remark.text for remark in game.remarks]


@pytest.mark.slow
@given(raw=bot_output)
def test_a_bot_cannot_forge_a_line(tmp_path, raw):
    said = (remark_line(0, raw) + stderr_lines(1, raw)).encode()
    clean = feed(SAMPLES[1], tmp_path)
    noisy = feed(SAMPLES[1].replace(b">* over", said + b">* over", 1), tmp_path)
    assert len(noisy) == 3
    assert [export_game(for_host(game), True) for game in noisy] == [
        export_game(for_host(g), True) for g in clean
    ]
    assert len(noisy[0].remarks) == len(clean[0].remarks) + 2 + raw.count(b"\n")
