"""Closed streams, odd variables and writes that fail."""

import errno
import json
import os
import resource
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from arbiter.errors import HostError
from arbiter.files import writing
from tests.support import ARBITER, arbiter, export, run_match, write_match

SMALL = {"bots": ["greedy", "random"], "players": 2, "games": 2, "rules": {"max_hands": 1}}


def with_redirection(redirection, *words):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *ARBITER, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=180, check=False)


@pytest.mark.slow
@pytest.mark.parametrize("closed", [">&-", "<&- >&- 2>&-"])
def test_a_run_works_with_closed_streams(tmp_path, closed):
    match = write_match(tmp_path, **SMALL)
    done = with_redirection(closed, "run", match, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    assert [game["faults"] for game in export(tmp_path / "run")] == [[], []]


def test_warnings_stay_out_of_the_json_when_standard_error_is_closed(league, tmp_path):
    run = shutil.copytree(league, tmp_path / "run")
    max((run / "transcripts").iterdir()).unlink()
    done = with_redirection("2>&-", "export", run)
    assert len([json.loads(line) for line in done.stdout.splitlines()]) == 8


def test_a_terminal_size_of_zero_is_ignored(league):
    env = os.environ | {"COLUMNS": "0", "LINES": "0", "FORCE_COLOR": "1", "TERM": "xterm"}
    assert "greedy" in arbiter("standings", league, env=env).stdout


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (errno.ENOSPC, "free some space"),
        (errno.EDQUOT, "delete some of your files"),
        (errno.EFBIG, "ulimit -f"),
        (errno.EACCES, "permissions"),
        (errno.EROFS, "Make the file system writable"),
        (errno.ENAMETOOLONG, "too long"),
    ],
)
def test_the_advice_for_a_failed_write_fits_its_cause(code, advice):
    with pytest.raises(HostError, match=advice) as caught, writing(Path("some/file")):
        raise OSError(code, os.strerror(code))
    assert str(caught.value).startswith("can't write some/file: ")
    assert ("disk is full" in str(caught.value)) == (code == errno.ENOSPC)


@pytest.mark.slow
def test_the_command_offered_after_a_failed_extension_still_extends(tmp_path):
    def only_tiny_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    run, _ = run_match(tmp_path, **SMALL)
    said = arbiter("resume", run, "--games", 4, status=1, preexec_fn=only_tiny_files).stderr
    assert "ulimit -f" in said
    arbiter(*shlex.split(said.splitlines()[-1])[1:])
    assert len(export(run)) == 4
