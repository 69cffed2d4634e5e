"""A reader keeps to the sittings that had begun when it started, so it can't chase a live run."""

import shutil

import pytest

from arbiter.results import archive
from arbiter.results.archive import Archive
from arbiter.runs.run import Run
from arbiter.transcript.writer import compress, stored_at
from tests.support import arbiter, run_match


@pytest.fixture
def live(league, tmp_path):
    """The league before its last unit of four games, and a function that brings that one."""
    run = shutil.copytree(league, tmp_path / "run")
    last = max((run / "transcripts").iterdir())
    later = last.rename(tmp_path / "later")
    return run, lambda: later.rename(last)


def test_results_leave_out_a_sitting_that_begins_during_the_reading(live):
    folder, begin_last_sitting = live
    run = Run.open(folder)
    run.digest(next(run.folder.sittings()))
    begin_last_sitting()
    assert sum(len(each.digest.numbers) for each in run.counted()) == 8
    assert len(list(run.records())) == 8
    assert not run.is_complete()
    assert Run.open(folder).is_complete()


@pytest.mark.parametrize("change", ["begin", "gzip"])
def test_a_transcript_that_changes_during_verify_is_no_stray(live, monkeypatch, change):
    folder, begin_last_sitting = live

    def look_as_the_run_goes_on(path):
        if change == "gzip" and path.exists():
            compress(path)
        found = stored_at(path)
        if change == "begin" and found is None:
            begin_last_sitting()
        return found

    monkeypatch.setattr(archive, "stored_at", look_as_the_run_goes_on)
    (stray := folder / "transcripts" / "notes.txt").touch()
    assert Archive(folder).stray_warnings() == [f"{stray} is no part of this run, and is ignored"]


@pytest.mark.slow
def test_tables_that_are_added_during_verify_are_no_strays(tmp_path):
    folder = run_match(tmp_path, bots=["greedy", "random"], players=2, games=2)[0]
    reading, before = Archive(folder), set((folder / "transcripts").iterdir())
    arbiter("resume", folder, "--games", "4")
    assert set((folder / "transcripts").iterdir()) > before
    assert reading.stray_warnings() == []
