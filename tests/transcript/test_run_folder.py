"""A run folder whose transcripts are gzipped or cut, or whose index or run.json is damaged."""

import gzip
import json
import os
import random
import re
import sqlite3
import subprocess
from contextlib import closing
from itertools import product

import pytest

from arbiter.config.load import load_match
from arbiter.errors import InputError
from arbiter.formats.registry import FORMATS
from arbiter.runs.folder import RunFolder
from arbiter.transcript.source import Source
from tests.support import ARBITER, arbiter, require, run_match, write_match

READERS = [
    ("replay", "--game", 4),
    ("replay", "--game", 5, "--seat", 1, "--wire", "--from-start"),
    ("verify",),
    ("export", "--times"),
    ("standings", "--format", "json"),
    ("standings",),
    ("games",),
]


def everything(command, run):
    results = [command(name, run, *flags) for name, *flags in READERS]
    assert [status for status, _ in results] == [0] * len(READERS), results
    return results


def gzip_file(path):
    packed = path.with_name(path.name + ".gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    return packed


def test_every_reader_takes_gzip(command, run):
    first, second = sorted(run.glob("transcripts/*"))
    plain, alone = everything(command, run), [command(n, second, *f) for n, *f in READERS[:4]]
    gzip_file(first)
    second = gzip_file(second)
    assert everything(command, run) == plain
    for (name, *flags), (status, output) in zip(READERS, alone, strict=False):
        assert command(name, second, *flags) == (status, output.replace(".txt", ".txt.gz"))


def test_resume_takes_up_a_cut_gzip_and_a_converted_file(command, run):
    whole = command("export", run)
    first, second = sorted(run.glob("transcripts/*"))
    first.write_bytes(first.read_bytes()[:-500])
    gzip_file(first)
    second.write_bytes(b"\xef\xbb\xbf" + second.read_bytes()[:-500].replace(b"\n", b"\r\n") + b"\0")
    assert command("export", run)[1].count("is cut off") == 2
    arbiter("resume", run, "--jobs", 1)
    assert command("export", run) == whole
    assert sorted(run.glob("transcripts/*")) == [first, second]


@pytest.mark.slow
def test_a_compressed_run_is_extended(command, played, tmp_path):
    settings = {"players": 2, "games": 2, "compress": True, "bots": [f"sh {played}/../bot.sh"]}
    run, _ = run_match(tmp_path, "--jobs", 1, **settings)
    arbiter("resume", run, "--games", 4, "--jobs", 1)
    assert [path.suffix for path in run.glob("transcripts/*")] == [".gz"] * 4
    assert "Verified 4 games" in command("verify", run)[1]


def test_a_deleted_index_is_rebuilt(command, run):
    expected = everything(command, run)
    (run / "index.sqlite").unlink()
    assert everything(command, run) == expected
    with closing(sqlite3.connect(run / "index.sqlite")) as index:
        (table,) = index.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchone()
        assert [key for (key,) in index.execute(f"SELECT key FROM {table} ORDER BY key")] == [
            "sitting-000001.txt",
            "sitting-000002.txt",
            "tables from 0: finished",
            "tables from 0: summary without []",
        ]


def test_a_damaged_index_changes_no_result(command, run):
    path, expected = run / "index.sqlite", command("games", run)
    good, dice = path.read_bytes(), random.Random(1)
    used = [at for at, byte in enumerate(good) if byte]
    damaged = [b"", b"junk" * 999, good[:5000], good.replace(b'"scores":[', b'"scores":[9')]
    damaged.append(good.replace(b'"numbers":[1,3,5]', b'"numbers":[1,3,7]'))
    for at in dice.sample(used, 150):
        damaged.append(good[:at] + bytes([good[at] ^ dice.choice([1, 128])]) + good[at + 1 :])
    assert good not in damaged
    for content in damaged:
        path.write_bytes(content)
        assert command("games", run) == expected
    path.unlink(missing_ok=True)
    path.mkdir()
    assert command("games", run) == expected


@pytest.mark.parametrize("has_index", [True, False])
def test_a_read_only_run(command, run, has_index):
    expected = command("games", run)[1]
    os.utime(run / "transcripts/sitting-000001.txt")  # so that there is something to write
    if not has_index:
        (run / "index.sqlite").unlink()
    as_user = []
    if os.geteuid() == 0:  # modes bind root only without its capabilities
        require("setpriv")
        as_user = ["setpriv", "--bounding-set=-all"]
    before = {path: path.read_bytes() for path in run.glob("*.*")}
    subprocess.run(["chmod", "-R", "a-w", run], check=True)
    done = subprocess.run([*as_user, *ARBITER, "games", run], capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", run], check=True)
    assert done.returncode == 0
    assert sorted((done.stdout + done.stderr).splitlines()) == sorted(expected.splitlines())
    assert {path: path.read_bytes() for path in run.glob("*.*")} == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"version": 99}', "a newer pitch-arbiter wrote this"),
        *((junk, "damaged") for junk in (b"", b"[]", b"{}", b"\xff", b'{"version": 1, "ma')),
        pytest.param(b"[" * 100_000, "damaged", id="deep"),
    ],
)
def test_a_run_file_that_cannot_be_read(command, run, content, message):
    (run / "run.json").write_bytes(content)
    for name, *flags in [*READERS, ("resume",)]:
        status, output = command(name, run, *flags)
        assert status == 2 and output.startswith(f"{run}/run.json: ") and message in output
    assert command("verify", run / "transcripts/sitting-000001.txt")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_every_schedule_that_is_saved_opens_again(tmp_path, format):
    for bots, players, duplicate in product((2, 3, 9), (2, 4, 7), (True, False)):
        settings = {"format": format, "players": players, "duplicate": duplicate, "games": 6}
        settings |= {"field": ["greedy", "random"]} if FORMATS[format].has_house else {}
        match = load_match(write_match(tmp_path, bots=["random"] * bots, **settings))
        folder = RunFolder.new(match, tmp_path)
        folder.tables = match.format.outline(match.field)
        folder.save()
        assert RunFolder.open(tmp_path) == folder


BAD_VALUES = [None, True, -1, 0, 3, 10**30, 1.5, float("nan"), "", "x", "\0", "\ud800", [], [7], {}]


def variations(value):
    """A JSON value with one of its parts replaced or left out, in every way."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: each} for each in variations(item))
    elif isinstance(value, list) and value:
        yield from ([each, *value[1:]] for each in variations(value[0]))
    yield from BAD_VALUES


@pytest.mark.slow
def test_any_bad_value_in_the_run_file_gives_results_or_our_own_error(command, run):
    path, opened = run / "run.json", 0
    stored = json.loads(path.read_text())
    formats = ("gauntlet", "sprt", "swiss", "knockout")
    others = [stored | {"match": stored["match"] | {"format": each}} for each in formats]
    for changed in [*variations(stored), *others]:
        path.write_text(json.dumps(changed))
        try:
            RunFolder.open(run)
        except InputError as error:
            assert str(error).startswith(f"{path}: ")
            continue
        opened += 1
        status, output = command("standings", run, "--format", "json")
        assert status == 0 or output.startswith(str(run))
    assert opened > len(others)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ('"command": [', '"command": [7, '),
        ('"bot.sh"', '"\\u0000"'),
        ('"builtin": null', '"builtin": "joker"'),
        ('"A": "1"', '"A=": "1"'),
        ('"move": 60000', '"move": "1s"'),
        ('"cores": 1', '"cores": 0'),
        ('"mounts": []', '"mounts": [null]'),
        ('"built_here": true', '"built_here": 1'),
        ('"first_game": 1', '"first_game": 2'),
        ('"first_game":', '"round": 1000000000, "first_game":'),
    ],
)
def test_resume_refuses_a_bad_value_before_it_starts_a_bot(command, run, good, bad):
    text = (run / "run.json").read_text()
    (run / "run.json").write_text(text.replace(good, bad, 1))
    (run / "transcripts/sitting-000001.txt").unlink()
    status, output = command("resume", run)
    assert status == 2 and re.search(r"run.json: this file is damaged \(.*`", output)


def test_verify_reads_each_transcript_once_even_without_an_index(command, run, monkeypatch):
    (run / "index.sqlite").unlink()
    opened, blocks = [], Source.blocks
    monkeypatch.setattr(Source, "blocks", lambda self: opened.append(self.path) or blocks(self))
    assert command("verify", run)[0] == 0
    assert opened == sorted(run.glob("transcripts/*"))


def test_a_misspelled_key_in_the_run_file_does_not_mean_a_default(command, run):
    text = (run / "run.json").read_text()
    for key in ("games", "bank", "target", "rotations"):
        (run / "run.json").write_text(text.replace(f'"{key}":', f'"{key}x":', 1))
        status, output = command("standings", run)
        assert status == 2 and f"{key}x" in output
