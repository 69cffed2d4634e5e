"""`from`, which enters the best of a run or league, and `anchor`, which fixes a rating."""

import json
import shutil

import pytest

from tests.league.clubs import QUICK, RASH
from tests.support import ROOT, arbiter, require_sandbox, run_match, standings


@pytest.fixture
def sample(club):
    """Ranked greedy, bob (retired), alice and random. A fifth is disqualified."""
    return shutil.copytree(ROOT / "tests/samples/league-1/league", club.league)


def entered(run):
    return json.loads((run / "run.json").read_text())["match"]["bots"]


def refusal(club, **settings):
    return arbiter("run", club.match(**settings), "--dry-run", status=2).stderr


def test_finalists_play_on_the_terms_of_the_final(club, sample):
    require_sandbox()
    bots = [{"from": "league", "top": 3, "except": ["greedy"], "sandbox": True}]
    final, done = run_match(club.folder, **QUICK, bots=bots)
    terms = [(bot["name"], bot["sandbox"], bot["clock"]["move"]) for bot in entered(final)]
    assert terms == [("alice", True, None), ("random", True, None)]
    assert "has only 2 bots to enter, and not 3" in done.stderr
    assert [row["faults"] for row in standings(final)["standings"]] == [0, 0]


def test_a_final_that_cant_be_fair_is_refused(club, sample):
    (club.folder / "open.yaml").write_text("bots: [{from: league}]")
    assert "`sandbox: true`" in arbiter("run", club.folder / "open.yaml", status=2).stderr
    assert "no such run folder" in refusal(club, bots=[{"from": "nowhere"}])
    assert "named `alise`" in refusal(club, bots=[{"from": "league", "except": ["alise"]}])
    namesake = {"builtin": "expert", "name": "alice"}
    assert "two bots are named `alice`" in refusal(club, bots=[{"from": "league"}, namesake])

    arbiter("cache", "--clear")
    for path in sample.glob("snapshots/*/bot.sh"):
        path.write_text("changed")
    assert "are missing or were changed" in refusal(club, bots=[{"from": "league"}])


def test_a_bot_that_played_in_place_is_refused(club):
    club.write("mine")
    run_match(club.folder, **QUICK, bots=["mine", "greedy"])
    assert "has no snapshot of mine" in refusal(club, bots=[{"from": "run"}])


def test_a_version_without_games_is_pointed_out(club, sample):
    club.do("add", club.write("better"), "--name", "alice")
    done = arbiter("run", club.match(bots=[{"from": "league", "top": 2}]), "--dry-run")
    assert "no game of alice@3 counts yet" in done.stderr


@pytest.mark.slow
def test_a_final_does_not_go_on_without_a_finalist(club):
    club.hand_in("alice", "bob")
    source = f"[ -e {club.gate}/broken ] && exit\n{club.source()}"
    (club.write("carol") / "bot.sh").write_text(source)
    shutil.make_archive(club.inbox / "carol", "zip", club.folder / "carol")
    club.found()
    club.do("play")
    (club.gate / "broken").touch()
    _, done = run_match(club.folder, status=2, **QUICK, bots=[{"from": "league"}])
    assert "carol" in done.stderr and "--skip-broken" in done.stderr


@pytest.mark.slow
def test_an_anchor_moves_all_ratings_of_a_run_alike(club):
    club.write("rash", RASH)
    ratings = {}
    for anchor in ({}, {"anchor": "rash"}):
        run, _ = run_match(club.folder, **QUICK, **anchor, bots=["greedy", "random", "rash"])
        result = standings(run)
        ratings[result["anchor"]] = {row["name"]: row["rating"] for row in result["standings"]}
        shutil.rmtree(run)
    shift = ratings[None]["rash"]
    assert abs(shift) > 10
    moved = {name: rating - shift for name, rating in ratings[None].items()}
    assert ratings["rash"] == pytest.approx(moved, abs=0.001)
    assert "no bot is named `rush`" in refusal(club, anchor="rush", bots=["greedy", "rash"])


@pytest.mark.slow
def test_the_anchor_of_a_league_stays_its_first_version(club, sample):
    club.do("add", club.write("rash", RASH), "--name", "greedy")
    club.do("play")
    rows = club.rows("--all-versions")
    assert rows["greedy@1"]["rating"] == 0 > rows["greedy@2"]["rating"]
    without = standings(sample, "--exclude", "greedy@1")
    assert without["anchor"] is None
    active = [row["rating"] for row in without["standings"] if row["active"]]
    assert sum(active) == pytest.approx(0, abs=0.001)
