"""Many jobs, and many entrants."""

import json
import os
import resource
from functools import partial

import pytest

from tests.faults.harness import Played, play, read, refused, run_words, scripted
from tests.support import arbiter

pytestmark = pytest.mark.slow


def test_any_number_of_jobs_gives_the_same_export_and_too_many_get_a_warning(tmp_path):
    exports = []
    for jobs in (1, min(os.cpu_count() + 1, 4096)):
        folder = tmp_path / str(jobs)
        faulty = scripted(folder, "faulty", ask="if game % 5 == 0: sys.exit('oops')")
        bots = [faulty, scripted(folder, "honest"), "random"]
        played = play(folder, bots, "--jobs", jobs, games=12)
        assert ("tables will share cores" in played.done.stderr) == (jobs > 1)
        assert played.faults
        exports.append(played.export)
    assert exports[0] == exports[1]


def test_too_few_descriptors_are_refused_before_the_start_or_else_suffice(tmp_path):
    def limited(soft, hard):
        return partial(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))

    words = run_words(tmp_path, scripted(tmp_path, "bot"), players=7, rules={"max_hands": 1})
    message = arbiter(*words, status=1, preexec_fn=limited(20, 20)).stderr
    assert "too few file descriptors" in message
    assert "ulimit -n" in message
    assert not (tmp_path / "run").exists()

    needed = int(message.partition("needs ")[2].split()[0])
    arbiter(*words, preexec_fn=limited(20, needed))
    assert Played(tmp_path / "run").faults == []


def submit(folder, name, bot_file="", **script):
    scripted(folder / "entries", name, **script)
    (folder / "entries" / name / "bot.yaml").write_text(f"command: '{{python}} bot.py'\n{bot_file}")


def test_skip_broken_drops_entrants_and_every_result_says_why(tmp_path):
    submit(tmp_path, "ann")
    submit(tmp_path, "bob", "env: {DEPTH: 3}", load="assert os.environ['DEPTH'] == '3'")
    submit(tmp_path, "crasher", load="sys.exit('out of ideas')")
    submit(tmp_path, "unbuilt", "build: echo no compiler; false")
    field = {"bots": [{"each": "entries/*"}], "sandbox": False}
    assert "add --skip-broken" in refused(tmp_path, **field)

    submit(tmp_path, "greedy-for-time", "clock: {move: 1min}")
    (tmp_path / "entries/empty").mkdir()
    played = play(tmp_path, field["bots"], "--skip-broken", sandbox=False)
    assert {name for game in played.games for name in game["bots"]} == {"ann", "bob"}
    dropped = json.loads(read("standings", played.run, "--format", "json"))["dropped"]
    reasons = {each["name"]: each["reason"] for each in dropped}
    expected = {
        "crasher": "out of ideas",
        "unbuilt": "no compiler",
        "greedy-for-time": "only the match file can set this",
        "empty": "has no bot.yaml",
    }
    assert reasons.keys() == expected.keys()
    resumed = arbiter("resume", played.run).stdout
    for name, phrase in expected.items():
        assert phrase in reasons[name]
        assert f"Dropped {name}:" in played.done.stdout
        assert f"Dropped {name}:" in resumed


def test_skip_broken_refuses_when_the_match_would_make_no_sense(tmp_path):
    bots = [scripted(tmp_path, "bad", load="sys.exit('out of ideas')"), scripted(tmp_path, "a")]
    assert "out of ideas" in refused(tmp_path, bots[:1], "--skip-broken")
    message = refused(tmp_path, [*bots, "random"], "--skip-broken", format="gauntlet")
    assert "The challenger can't be skipped" in message
