"""A game whose lines are packed reads like any other."""

from pathlib import Path

import pytest

from arbiter.report.export import export_game
from arbiter.transcript import source
from arbiter.transcript.long_game import PackedLines
from arbiter.transcript.reader import read_games
from tests.support import for_host

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.txt"))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_packed_lines_give_the_same_games(sample, line_end, tmp_path, monkeypatch):
    usual = list(read_games(source.Source(sample)))
    (copy := tmp_path / "copy.txt").write_bytes(sample.read_bytes().replace(b"\n", line_end))
    monkeypatch.setattr(source, "_PACKED_FROM", 0)
    packed = list(read_games(source.Source(copy)))
    assert usual and isinstance(packed[0].block.lines, PackedLines)
    for one, other in zip(usual, packed, strict=True):
        assert export_game(for_host(one), True, True) == export_game(for_host(other), True, True)
        assert (one.block.lines, one.block.lines[-1]) == (
            [*other.block.lines],
            other.block.lines[-1],
        )


@pytest.mark.parametrize("packed_from", [0, 2**20])
@pytest.mark.parametrize("character", "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029")
def test_another_line_end_is_refused_at_its_line(character, packed_from, tmp_path, monkeypatch):
    lines = SAMPLES[0].read_bytes().splitlines(keepends=True)
    lines.insert(20, f"# a note{character}here\n".encode())
    (copy := tmp_path / "copy.txt").write_bytes(b"".join(lines))
    monkeypatch.setattr(source, "_PACKED_FROM", packed_from)
    with pytest.raises(source.DisagreementError, match=":21: this line has an unescaped"):
        list(read_games(source.Source(copy)))
