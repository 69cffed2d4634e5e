"""What bots saw, did and said in real runs, read back for learning."""

import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from arbiter.learn import arrays, builtin
from arbiter.match.builtins import BUILTINS
from arbiter.results.archive import Archive
from arbiter.sdk import Game
from tests.support import ROOT, arbiter, export, run_match, standings, write_match

QUICK = {"clock": {"move": "none", "bank": "none", "start": "none"}, "sandbox": False}
WITNESS = """
import json, sys, zlib
from arbiter.learn import run_policy

def policy(seen):
    luck, legal = zlib.crc32(seen["observation"]), seen["action_mask"].nonzero()[0]
    if luck % int(sys.argv[2]) == 0:
        return seen["action_mask"].argmin()
    action = legal[luck // 100 % len(legal)]
    with open(sys.argv[1], "a") as rows:
        ones = seen["observation"].nonzero()[0]
        print(json.dumps([ones.tolist(), legal.tolist(), int(action)]), file=rows)
    return action

run_policy(policy)
"""
TALKER = """
from arbiter.sdk import run

def choose(view):
    print("no remark")
    view.info(f"{view.seat} {view.hand_number} {len(view.bids + view.plays)} é")
    return "XX" if (view.hand_number, len(view.plays)) == (2, 5) else view.options[-1]

run(choose, choose)
"""
LAST_WORDS = """
import os, sys

for word, *rest in map(str.split, sys.stdin):
    if word == "hello":
        os.write(1, b"ready\\n")
    elif word == "ask":
        os.write(1, f"move {rest[0]} pass\\ninfo bye\\n".encode())
"""


def witness(folder, name, fault_every):
    """A bot that writes down each observation that it answers legally."""
    (folder / "witness.py").write_text(WITNESS)
    command = [
        "{python}",
        str(folder / "witness.py"),
        str(folder / f"{name}.rows"),
        str(fault_every),
    ]
    return {"name": name, "command": command, "env": {"OPENBLAS_NUM_THREADS": 1}}


def written(folder, name):
    return Counter((folder / f"{name}.rows").read_text().splitlines())


def rows(data):
    columns = zip(data["observation"], data["action_mask"], data["action"], strict=True)
    return Counter(
        json.dumps([seen.nonzero()[0].tolist(), mask.nonzero()[0].tolist(), int(action)])
        for seen, mask, action in columns
    )


@pytest.fixture(scope="module", params=["forfeit", "autoplay"])
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("witnessed")
    bots = [witness(folder, "ann", 12), witness(folder, "bob", 10**9), "random"]
    settings = {"rules": {"preset": "cutthroat", "max_hands": 3}, "on_fault": request.param}
    settings |= {"players": 3, "games": 3, "duplicate": False}
    return run_match(folder, "--jobs", 1, bots=bots, **settings, **QUICK)[0]


@pytest.mark.slow
def test_the_rows_are_what_each_policy_saw_and_chose(run):
    assert any(game["faults"] for game in export(run))
    for name in ("ann", "bob"):
        assert rows(arrays(run, name)) == written(run.parent, name)
    assert rows(arrays(run)) == sum(
        (rows(arrays(run, n)) for n in ("ann", "bob", "random")), Counter()
    )


@pytest.mark.slow
def test_each_row_has_its_game_board_and_result(run):
    expected = set()
    for game in export(run):
        places = game["places"]
        share = (places[game["bots"].index("bob")] == 1) / places.count(1)
        expected.add((game["game"], game["board"], np.float32(share)))
    data = arrays(run, "bob")
    assert set(zip(data["game"], data["board"], data["won"], strict=True)) == expected
    assert set(arrays(run)["won"]) > {0}


@pytest.mark.slow
def test_lone_transcripts_give_the_same_rows(run):
    parts = [rows(arrays(str(path), "bob")) for path in (run / "transcripts").iterdir()]
    assert sum(parts, Counter()) == written(run.parent, "bob")


@pytest.mark.slow
def test_mistakes_are_named(run):
    for arguments, reason in [
        ((run, "anne"), "did you mean `ann`"),
        ((run / "nothing",), "no such run folder"),
        ((run / "run.json",), "not a transcript"),
    ]:
        with pytest.raises(ValueError, match=reason):
            arrays(*arguments)


@pytest.mark.slow
def test_a_leagues_bot_goes_by_its_name_or_its_version(tmp_path):
    bots = [witness(tmp_path, "ann", 10**9), "random"]
    settings = {"players": 2, "games": 2, "rules": {"max_hands": 2}}
    (tmp_path / "home").mkdir()
    bots[0]["dir"] = "home"
    match, league = write_match(tmp_path, bots=bots, **settings, **QUICK), tmp_path / "league"
    arbiter("league", "new", league, match)
    arbiter("league", "play", league, "--jobs", 1)
    assert rows(arrays(league, "ann")) == rows(arrays(league, "ann@1")) == written(tmp_path, "ann")


@pytest.mark.slow
def test_each_builtin_makes_the_moves_of_its_process(tmp_path, monkeypatch):
    settings = {"players": len(BUILTINS), "games": 1, "duplicate": False, "rules": {"max_hands": 2}}
    run, _ = run_match(tmp_path, "--jobs", 1, bots=list(BUILTINS), **settings, **QUICK)
    record = Archive(run).record(1)
    assert sorted(record.header.bots) == sorted(BUILTINS)
    # Only the run's own board gives each view the random numbers that the process had.
    monkeypatch.setattr(Game, "_board", lambda game: record.board)
    game, players = Game(record.game.rules, len(BUILTINS)), list(map(builtin, record.header.bots))
    moves = [move for hand in record.game.hands for move in (*hand.bids, *hand.played)]
    assert len(moves) > 24
    for move in moves:
        assert players[game.turn](game.view()) == move
        game.apply(move)


def test_export_keeps_remarks_only_when_asked(tmp_path):
    (tmp_path / "talker.py").write_text(TALKER)
    bots = [{"name": name, "command": "{python} talker.py"} for name in "ab"]
    run, _ = run_match(
        tmp_path, "--jobs", 1, players=2, games=1, duplicate=False, bots=bots, **QUICK
    )
    (plain,), (game,) = export(run), export(run, "--remarks")
    (fault,) = game["faults"]
    for number, hand in enumerate(game["hands"], 1):
        seats = [seat for seat, _ in hand["bids"] + hand["plays"]]
        seats += [fault["seat"]] * (number == fault["hand"])
        assert hand.pop("remarks") == [
            {"seat": seat, "move": move, "text": f"{seat} {number} {move} é"}
            for move, seat in enumerate(seats)
        ]
    assert game == plain


def test_a_remark_after_the_last_move_has_no_move(tmp_path):
    (tmp_path / "bot.py").write_text(LAST_WORDS)
    bots = [{"name": name, "command": "{python} bot.py"} for name in "ab"]
    settings = {"players": 2, "games": 1, "duplicate": False, "rules": {"max_hands": 2}}
    run, _ = run_match(tmp_path, "--jobs", 1, bots=bots, **settings, **QUICK)
    ((first, last),) = [game["hands"] for game in export(run, "--remarks")]
    assert first["remarks"] == []
    assert {"seat": 0, "move": 1, "text": "bye"} in last["remarks"]
    assert {"seat": 1, "move": None, "text": "bye"} in last["remarks"]


@pytest.mark.slow
def test_the_example_trains_a_bot_that_plays_without_a_fault(tmp_path):
    script, tiny = (
        ROOT / "examples/learn/train.py",
        ["--lessons=1", "--epochs=1", "--exam=2", "--jobs=1"],
    )
    done = subprocess.run(
        [sys.executable, script, "out", *tiny],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    table = standings(tmp_path / "out/exam")["standings"]
    assert {row["name"]: (row["games"], row["faults"]) for row in table} == {
        "pupil": (2, 0),
        "greedy": (2, 0),
    }


@pytest.mark.slow
def test_the_example_without_a_teacher_makes_an_entry_that_passes_check(tmp_path):
    script = ROOT / "examples/learn/reinforce.py"
    subprocess.run(
        [sys.executable, script, tmp_path / "bot", "--rounds=2", "--games=8"], check=True
    )
    with np.load(tmp_path / "bot/weights.npz") as weights:
        assert np.isfinite(weights["outer"]).all() and weights["outer"].any()  # it began as zeros
    assert "bot passes" in arbiter("check", "bot", cwd=tmp_path).stdout
