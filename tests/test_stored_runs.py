"""Run folders of every released format must keep opening. The samples are never regenerated."""

import gzip
import json
import os
import shutil

import pytest

from arbiter.runs.stored.run_file import run_kinds
from tests.later_release import LaterRelease
from tests.support import ROOT, arbiter, export, standings

pytestmark = pytest.mark.slow

SAMPLES = sorted(path.parent for path in ROOT.glob("tests/samples/*/*/run.json"))
SEEDED = sorted(ROOT.glob("tests/samples/seeded-1/*.yaml"))
HALF_PLAYED = ROOT / "tests/samples/half-played-1"


def holds(now, then):
    """Whether an output still has all that it had; keys may have been added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then)


def test_there_is_a_sample_of_each_format():
    assert {path.name for path in SAMPLES} == set(run_kinds())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_run_folder_gives_the_results_that_it_gave(sample, tmp_path):
    run = shutil.copytree(sample, tmp_path / "run")
    assert holds(export(run), stored_games(sample.with_suffix(".export.jsonl.gz")))
    assert holds(standings(run), json.loads(sample.with_suffix(".standings.json").read_text()))
    assert "warning" not in arbiter("verify", run).stderr


def stored_games(path):
    return [json.loads(game) for game in gzip.decompress(path.read_bytes()).splitlines()]


@pytest.mark.parametrize("match", SEEDED, ids=lambda path: path.stem)
def test_a_match_file_with_a_seed_gives_the_games_that_it_gave(match, tmp_path):
    arbiter("run", match, "--out", tmp_path / "run")
    assert holds(export(tmp_path / "run"), stored_games(match.with_suffix(".export.jsonl.gz")))


def test_a_run_that_a_released_arbiter_began_is_resumed(tmp_path):
    run = shutil.copytree(HALF_PLAYED, tmp_path / "run")
    whole = stored_games(HALF_PLAYED / "whole.export.jsonl.gz")
    assert 0 < len(export(run)) < len(whole)
    assert "warning" not in arbiter("resume", run).stderr
    assert holds(export(run), whole)
    assert "warning" not in arbiter("verify", run).stderr


@pytest.fixture
def later_release(tmp_path):
    """Runs a copy of the product, after replacing some text in one of its files."""
    later = LaterRelease(tmp_path / "later")

    def run(file, edits, *words, status=0):
        later.edit(file, edits)
        return later.run(*words, status=status)

    return run


def test_a_new_rule_option_leaves_stored_runs_readable(later_release, tmp_path):
    run = shutil.copytree(HALF_PLAYED, tmp_path / "run")
    edits = {
        "    low: str =": "    jokers: bool = False\n    low: str =",
        '    "low": (': '    "jokers": (True, False),\n    "low": (',
    }
    later_release("arbiter/rules/options.py", edits, "resume", run)
    lines = later_release("arbiter/rules/options.py", edits, "export", run).stdout.splitlines()
    games = [json.loads(line) for line in lines]
    assert holds(games, stored_games(HALF_PLAYED / "whole.export.jsonl.gz"))
    assert {game["rules"]["jokers"] for game in games} == {False}


def test_a_builtin_is_known_by_its_version_and_not_by_its_source(later_release, tmp_path):
    run = shutil.copytree(HALF_PLAYED, tmp_path / "run")
    comment = {"TEN, JACK, ACE =": "# a new comment\nTEN, JACK, ACE ="}
    later_release("sample_bots/greedy.py", comment, "resume", run)
    newer = {'greedy", version=1': 'greedy", version=2'}
    for each in (run, shutil.copytree(HALF_PLAYED, tmp_path / "untouched")):
        refusal = later_release("arbiter/match/builtins.py", newer, "resume", each, status=2)
        assert "greedy: the built-in greedy" in refusal.stderr
        assert "random" not in refusal.stderr


def test_a_run_of_folder_version_2_is_resumed_from_its_own_snapshots(tmp_path):
    sample = ROOT / "tests/samples/run-folder-2/adaptive"
    run = shutil.copytree(sample, tmp_path / "run")
    for path in sorted(run.glob("transcripts/*"))[-3:]:
        path.unlink()
    arbiter("resume", run, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "empty")})
    assert holds(export(run), stored_games(sample.with_suffix(".export.jsonl.gz")))


def test_a_released_league_is_played_on_from_its_own_snapshots(tmp_path):
    sample = ROOT / "tests/samples/league-1/league"
    league = shutil.copytree(sample, tmp_path / "league")
    before = stored_games(sample.with_suffix(".export.jsonl.gz"))
    max(league.glob("transcripts/*")).unlink()
    empty_store = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "empty")}
    assert "warning" not in arbiter("league", "play", league, env=empty_store).stderr
    games = export(league)
    assert holds(games[: len(before)], before)
    later = (zip(game["bots"], game["versions"], strict=True) for game in games[len(before) :])
    assert {bot for seats in later for bot in seats} == {("greedy", 1), ("alice", 2), ("random", 1)}
    assert "warning" not in arbiter("verify", league).stderr


def test_a_league_of_version_1_gets_a_record_and_takes_no_old_file_in_again(tmp_path):
    sample = ROOT / "tests/samples/league-1/league"
    league, inbox = shutil.copytree(sample, tmp_path / "league"), tmp_path / "inbox"
    text = (league / "league.json").read_text().replace("/contest/", f"{tmp_path}/")
    (league / "league.json").write_text(text)
    for name in ("alice", "cheat"):
        shutil.copytree(league / "snapshots" / json.loads(text)["seen"][name], inbox / name)

    def recorded():
        return json.loads(arbiter("league", "submissions", league, "--format", "json").stdout)

    before = recorded()
    assert {each["received"] for each in before} == {None}
    states = [(each["entrant"], each["state"], each["version"]) for each in before]
    assert ("alice", "accepted", 2) in states and ("dave", "rejected", None) in states
    arbiter("league", "play", league)
    assert recorded() == before and json.loads((league / "league.json").read_text())["version"] == 2
    (inbox / "alice/notes.txt").write_text("new")
    assert "alice: entered as version 3" in arbiter("league", "play", league).stderr
    assert recorded()[:-1] == before and recorded()[-1]["received"]


def test_a_league_of_version_2_keeps_its_record_and_its_late_entry(tmp_path):
    sample = ROOT / "tests/samples/league-2/league"
    league = shutil.copytree(sample, tmp_path / "league")
    listed = arbiter("league", "submissions", league, "--format", "json").stdout
    assert holds(
        json.loads(listed), json.loads(sample.with_suffix(".submissions.json").read_text())
    )
    empty_store = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "empty")}
    arbiter("league", "extend", league, "104", "2099-01-01T00:00Z", env=empty_store)
    arbiter("league", "play", league, env=empty_store)
    assert "Di@2" in [
        f"{r['name']}@{r['version']}" for r in standings(league)["standings"] if r["games"]
    ]


@pytest.mark.parametrize("file", ["league.json", "rulings.json"])
def test_a_league_of_a_later_format_is_refused(file, tmp_path):
    league = shutil.copytree(ROOT / "tests/samples/league-1/league", tmp_path / "league")
    (league / file).write_text(
        json.dumps(json.loads((league / file).read_text()) | {"version": 99})
    )
    assert f"{file}: a newer pitch-arbiter" in arbiter("standings", league, status=2).stderr


def test_a_changed_builtin_becomes_a_new_version_in_a_league(later_release, tmp_path):
    league = shutil.copytree(ROOT / "tests/samples/league-1/league", tmp_path / "league")
    newer = {'greedy", version=1': 'greedy", version=2'}
    done = later_release("arbiter/match/builtins.py", newer, "league", "play", league, "--games", 0)
    assert "greedy: entered as version 2" in done.stderr
    assert "random:" not in done.stderr
