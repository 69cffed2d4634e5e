"""Transcripts that were cut, converted, or are too new or too large."""

import gzip
import re

import pytest
from hypothesis import given, settings

from arbiter.report.export import export_game
from arbiter.transcript.reader import read_games
from arbiter.transcript.source import Source, TranscriptError
from tests.mutations import arbitrary, mutated
from tests.support import for_host
from tests.transcript.target import SAMPLES, feed

AUTOPLAY, FORFEIT = SAMPLES
HEADER = FORFEIT[: FORFEIT.index(b"\n\n") + 1]
MIB = 2**20


@pytest.fixture
def read(tmp_path):
    """The exported games of some bytes, and the line from which they were left out."""

    def read(content):
        source = Source(tmp_path / "t.txt")
        source.path.write_bytes(content)
        return [export_game(for_host(record), True) for record in read_games(source)], source.cut_at

    return read


def test_format_1_still_opens(read):
    def summary(content):
        return [
            (g["game"], g["end"], g["hands"][-1]["scores"], [f["kind"] for f in g["faults"]])
            for g in read(content)[0]
        ]

    assert summary(FORFEIT) == [
        (1, "out", (4, -4), []),
        (3, "forfeit", (0, 0), ["illegal"]),
        (5, "out", (2, -4), []),
    ]
    assert [faults for *_, faults in summary(AUTOPLAY)] == [[], [], ["crash", "crash"]]
    assert read(AUTOPLAY)[0][0]["bots"] == ("a\\b", "greedy", "a\\b", "greedy")


@pytest.mark.slow
def test_a_cut_at_any_byte_leaves_exactly_the_whole_games(read):
    content = FORFEIT.replace(b"game 5", b"game 55").replace(b"end 5", b"end 55")
    games, _ = read(content)
    ends = [found.end() for found in re.finditer(rb"\n# end \d+", content)]
    assert len(games) == len(ends) == 3
    for size in range(len(content) + 1):
        whole = [end for end in ends if end <= size]
        left, cut_at = read(content[:size])
        assert left == games[: len(whole)], size
        if whole and not content[whole[-1] : size].strip():
            assert cut_at is None, size
        else:
            assert cut_at == (content.count(b"\n", 0, whole[-1]) + 3 if whole else 1), size


def test_a_cut_gzip_gives_its_whole_games_and_says_so(read):
    games, packed = read(FORFEIT)[0], gzip.compress(FORFEIT)
    counts = []
    for size in range(2, len(packed), 5):
        left, cut_at = read(packed[:size])
        assert cut_at and left == games[: len(left)]
        counts.append(len(left))
    assert counts == sorted(counts) and set(counts) == {0, 1, 2, 3}


SAME = {
    "CRLF": FORFEIT.replace(b"\n", b"\r\n"),
    "CRLF twice": FORFEIT.replace(b"\n", b"\r\r\n"),
    "a byte-order mark": b"\xef\xbb\xbf" + FORFEIT,
    "no last LF": FORFEIT.rstrip(),
    "all three": b"\xef\xbb\xbf" + FORFEIT.rstrip().replace(b"\n", b"\r\n"),
    "gzip": gzip.compress(FORFEIT),
    "gzip in two members": gzip.compress(FORFEIT[:999]) + gzip.compress(FORFEIT[999:]),
    "blank lines and new notes": FORFEIT.replace(b"\n>", b"\n \n# weather fine\n>"),
    "last words": FORFEIT + b"!1 bye\n<1 - bye\n# dropped 1 5 bytes of output\n\n",
    "a line at the limit": FORFEIT.replace(b"# end 1", b"!0 " + b"x" * (MIB - 3) + b"\n# end 1"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_games(read, form):
    assert read(SAME[form]) == read(FORFEIT)


def test_a_game_may_end_anywhere_in_a_read(read):
    games = read(FORFEIT)
    end = FORFEIT.index(b"\n# end 1")
    for size in range(256 * 1024 - end - 14, 256 * 1024 - end):
        assert read(FORFEIT.replace(b"\n\n", b"\n# " + b"x" * size + b"\n", 1)) == games


def test_zeros_after_a_power_cut_end_the_file(read):
    games, middle = read(FORFEIT)[0], FORFEIT.index(b">* fault")
    assert read(FORFEIT + bytes(4096)) == (games, 158)
    assert read(FORFEIT[:middle] + bytes(4096)) == (games[:1], 76)
    assert read(FORFEIT[:middle] + bytes(50) + FORFEIT[middle + 50 :]) == (games[:1], 76)
    assert read(bytes(4096)) == ([], 1)


@pytest.mark.parametrize("tail", [b"# end 5\n", b">* score 9,9\n", b"\n# game 7 board 4\n"])
def test_nothing_after_the_last_game_is_dropped_in_silence(read, tail):
    games, cut_at = read(FORFEIT + tail)
    assert (len(games), cut_at) == (3, 158 + tail.startswith(b"\n"))


def gzip_of(start, piece, copies):
    """Many members, so that the test need not compress it all."""
    return gzip.compress(start) + gzip.compress(piece) * copies


REFUSED = {
    "newer": (lambda: FORFEIT.replace(b"script 1", b"script 12"), "1: format 12 is newer"),
    "newer and unlike": (lambda: b"pitch-transcript 3\n\0\1", "1: format 3 is newer"),
    "another file": (lambda: b'{"version": 1}\n', "1: not a transcript"),
    "a blank first line": (lambda: b"\nbots: [greedy]\n", "1: not a transcript"),
    "UTF-16": (lambda: FORFEIT.decode().encode("utf-16"), "1: not a transcript"),
    "a damaged gzip": (lambda: gzip.compress(FORFEIT)[:-8] + bytes(8), "1: the gzip data is"),
    "a long line": (lambda: SAME["a line at the limit"].replace(b"!0 ", b"!0 x"), "74: this line"),
    "an endless line": (lambda: gzip_of(HEADER, b"x" * MIB, 20), "6: .* limit of 1 MiB"),
    "a gzip bomb": (lambda: gzip_of(HEADER, b"x" * MIB, 256), "1: .* limit of 256 MiB"),
    "endless lines": (lambda: gzip_of(HEADER, b"\n" * MIB, 5), "1: .* 4,000,000 lines"),
    "an endless game": (
        lambda: gzip_of(HEADER, (b"!0 " + b"x" * 1020 + b"\n") * 1024, 129),
        "1: .* 128 MiB",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_file_and_line(command, tmp_path, kind):
    content, message = REFUSED[kind]
    (path := tmp_path / "t.txt").write_bytes(content())
    status, output = command("verify", path)
    assert re.match(f"{re.escape(str(path))}:{message}", output)
    assert status == 2
    if kind == "newer":
        with pytest.raises(TranscriptError, match="upgrade"):
            next(read_games(Source(path)))


@settings(max_examples=100)
@given(content=arbitrary() | arbitrary().map(lambda junk: HEADER + junk + b"\n# end 1\n"))
def test_any_bytes_give_games_or_our_own_error(tmp_path, content):
    assert feed(content, tmp_path) == []


@pytest.mark.slow
@settings(max_examples=500)
@given(content=mutated(SAMPLES))
def test_whatever_is_read_after_an_edit_exports_and_replays(tmp_path, content):
    feed(content, tmp_path)


@given(content=mutated([gzip.compress(FORFEIT, mtime=0)]))
def test_any_damage_to_a_gzip_gives_games_or_our_own_error(tmp_path, content):
    feed(content, tmp_path)
