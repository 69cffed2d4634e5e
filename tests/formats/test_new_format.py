"""A new format needs one class and one line in the registry."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import arbiter, write_match


def toy(*words, status=0):
    command = [sys.executable, Path(__file__).with_name("toy.py"), *words]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr * bool(status)


@pytest.mark.slow
def test_it_runs_resumes_and_reports(tmp_path):
    bots, run = ["random", "greedy", "random"], tmp_path / "run"
    match = write_match(tmp_path, format="winner-stays", laps=2, players=2, bots=bots)
    assert "16 in all" in toy("run", match, "--dry-run")
    assert "greedy holds the table." in toy("run", match, "--out", run)
    whole = toy("export", run)
    assert len(whole.splitlines()) == 16

    stored = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(stored | {"tables": stored["tables"][:2]}))
    for path in sorted(run.glob("transcripts/*"))[3:]:
        path.unlink()
    assert len(toy("export", run).splitlines()) == 6
    toy("resume", run)
    assert toy("export", run) == whole

    results = json.loads(toy("standings", run, "--format", "json"))
    assert (results["holder"], results["sprt"]) == ("greedy", None)
    assert [row["rank"] for row in results["standings"]] == [1, 2, 2]
    assert "<greedy> sits there after 2 laps" in toy("standings", run)
    toy("report", run)
    assert "&lt;greedy&gt; sits there after 2 laps" in (run / "report/index.html").read_text()
    assert "cannot be extended" in toy("resume", run, "--games", 8, status=2)
    assert "laps" in json.loads(toy("schema"))["properties"]
    assert "match.format" in arbiter("standings", run, status=2).stderr


def test_its_key_goes_with_no_other_format(tmp_path):
    match = write_match(tmp_path, laps=2, bots=["random"])
    assert "laps: only goes with `format: winner-stays`" in toy("run", match, status=2)
