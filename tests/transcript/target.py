"""What must hold for any transcript. Hypothesis and benchmarks/fuzz.py both feed this."""

import io
import json
from contextlib import redirect_stdout
from pathlib import Path

import msgspec

from arbiter.report.export import export_game
from arbiter.report.terminal.replay import print_replay
from arbiter.text import is_printable
from arbiter.transcript.digest import Digest
from arbiter.transcript.reader import read_games
from arbiter.transcript.source import Source, TranscriptError
from arbiter.transcript.wire import sent_lines
from tests.support import for_host

# Format 1 as the arbiter wrote it. These must open for good, so they are never made again.
SAMPLE_FILES = sorted(Path(__file__).with_name("samples").glob("*.txt"))
SAMPLES = [path.read_bytes() for path in SAMPLE_FILES]


def feed(content, folder):
    """Returns the games that were read, after showing each in every way."""
    path = folder / "transcript.txt"
    path.write_bytes(content)
    records = []
    try:
        records.extend(read_games(Source(path)))
    except TranscriptError as error:
        assert str(error).startswith(f"{path}:")
    for record in records:
        if "".join(record.block.lines) not in _shown or record.header not in _shown:
            _show(record)
    return records


_shown = set()
"""A mutation leaves most games as they were, and a replay is slow."""


def _show(record):
    json.dumps(export_game(for_host(record), with_times=True), allow_nan=False)
    digest = Digest()
    digest.add_record(record)
    assert msgspec.json.decode(msgspec.json.encode(digest), type=Digest) == digest
    with redirect_stdout(io.StringIO()) as shown:
        print_replay(for_host(record), lambda: True)
        for seat in range(record.game.players):
            wire = "".join(sent_lines(record, seat))
            assert wire.isascii()
            print(wire)
    assert is_printable(shown.getvalue().replace("\n", ""))
    if len(_shown) < 1000:
        _shown.update(("".join(record.block.lines), record.header))
