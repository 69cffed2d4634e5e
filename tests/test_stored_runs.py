"""Run folders of every released format must keep opening. The samples are never regenerated."""

import gzip
import json
import shutil

import pytest

from arbiter.config.match import FORMATS
from tests.support import ROOT, arbiter, export, standings

SAMPLES = sorted(path.parent for path in ROOT.glob("tests/samples/*/*/run.json"))


def holds(now, then):
    """Whether an output still has all that it had; keys may have been added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then)


def test_there_is_a_sample_of_each_format():
    assert {path.name for path in SAMPLES} == set(FORMATS)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_run_folder_gives_the_results_that_it_gave(sample, tmp_path):
    run = shutil.copytree(sample, tmp_path / "run")
    games = gzip.decompress(sample.with_suffix(".export.jsonl.gz").read_bytes()).splitlines()
    assert holds(export(run), [json.loads(game) for game in games])
    assert holds(standings(run), json.loads(sample.with_suffix(".standings.json").read_text()))
    assert "warning" not in arbiter("verify", run).stderr
