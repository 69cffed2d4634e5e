"""Every reader says that games are missing or damaged, and its advice works."""

import fcntl
import os
import shlex
import shutil
import sqlite3
import subprocess
import urllib.request
from contextlib import closing

import pytest

from arbiter.files import flocked
from arbiter.runs.index import Index
from arbiter.runs.reading import STILL_PLAYING, reading
from arbiter.transcript.digest import Digest
from tests.support import ARBITER, arbiter


@pytest.fixture
def run(league, tmp_path):
    return shutil.copytree(league, tmp_path / "my run")


def last_transcript(run):
    return max((run / "transcripts").iterdir())


def warnings_of(folder):
    said = []
    with reading(folder, said.append) as run:
        run.counted()
    return said


@pytest.mark.parametrize("command", ["standings", "games", "export", "report", "replay", "verify"])
def test_a_reader_names_a_lost_transcript(run, command):
    (lost := last_transcript(run)).unlink()
    said = arbiter(command, run).stderr
    assert f"it lacks 4 games, and has lost games that were in {lost}." in said
    assert f"`arbiter resume {shlex.quote(str(run))}`" in said


@pytest.mark.slow
def test_watch_names_a_lost_transcript_whatever_web_concurrency_says(run):
    last_transcript(run).unlink()
    command, env = [*ARBITER, "watch", run, "--port", "0"], os.environ | {"WEB_CONCURRENCY": ""}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=env, stdout=pipe, stderr=pipe, text=True) as watch:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(watch.stdout.readline().strip(), timeout=120) as page:
                assert b"8 of 12 games" in page.read()
        finally:
            watch.terminate()
        assert watch.stderr.read().count("has lost games") == 1


def test_a_live_or_stopped_run_is_not_said_to_have_lost_games(run):
    assert warnings_of(run) == []
    last_transcript(run).unlink()
    with flocked(run, fcntl.LOCK_EX):
        assert warnings_of(run) == [STILL_PLAYING]
    (run / "index.sqlite").unlink()
    (warning,) = warnings_of(run)
    assert "it lacks 4 games. It was stopped early, or transcripts were lost" in warning


def test_export_notices_games_that_are_missing_from_the_end_of_a_transcript(run):
    path = last_transcript(run)
    path.write_text(path.read_text().rpartition("\n# game ")[0])
    assert "it lacks 1 game." in arbiter("export", run).stderr


@pytest.mark.slow
def test_the_advice_for_a_damaged_transcript_works(run, tmp_path):
    path = last_transcript(run)
    path.write_text(path.read_text().replace("# sitting", "# sit"))
    for command, status in (("standings", 2), ("resume", 2), ("verify", 1)):
        assert "move it out of the run folder" in arbiter(command, run, status=status).stderr
    path.rename(tmp_path / "damaged")
    arbiter("resume", run)
    assert "Verified 12 games" in arbiter("verify", run).stdout


def test_a_transcript_of_a_newer_release_is_not_called_damaged(run):
    path = last_transcript(run)
    path.write_text(path.read_text().replace("pitch-transcript 2", "pitch-transcript 99"))
    said = arbiter("standings", run, status=2).stderr
    assert "upgrade" in said
    assert "damaged" not in said


def test_an_index_that_another_program_has_locked_is_skipped_without_waiting(tmp_path):
    Index(tmp_path).put("old", "stamp", [Digest()])
    with closing(sqlite3.connect(tmp_path / "index.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        index = Index(tmp_path)
        index.put("new", "stamp", [Digest()])
        assert index.get("old", "stamp", list[Digest]) is None
    assert index._database.execute("PRAGMA busy_timeout").fetchone() == (0,)
    assert index.get("old", "stamp", list[Digest]) == [Digest()]
