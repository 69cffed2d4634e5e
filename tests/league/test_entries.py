"""Who gets into a league, under which name, and on which terms."""

import os
import shutil
import zipfile

import pytest

from tests.league.clubs import RASH
from tests.support import arbiter, require_sandbox, run_match, standings

CLASS = {"bots": [{"each": "inbox/*", "roster": "class.csv"}]}


def zipped(path, source):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("bot.sh", source)
        archive.writestr("bot.yaml", "command: sh bot.sh\n")


def write_class(club, *rows):
    (club.folder / "class.csv").write_text("\n".join(["id,name,alias", *rows]))


def aliases(club):
    return {bot["name"]: bot["alias"] for bot in club.versions()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("bots: [greedy, random]", "the file must say `sandbox: true`"),
        ("bots: [{each: 'inbox/*'}]", "the file must say `sandbox: true`"),
        ("{sandbox: false, format: knockout, bots: [greedy]}", "chooses its own tables"),
        ("{sandbox: false, anchor: gredy, bots: [greedy]}", "no bot is named `gredy`"),
        ("{sandbox: false, bots: [greedy, broken]}", "the bot broken can't play"),
        ("{sandbox: false, anchor: broken, bots: [{each: 'b*'}]}", "the bot broken can't play"),
        ("{sandbox: false, bots: [{builtin: greedy, name: a@1}]}", "can't end with @ and a number"),
    ],
)
def test_a_league_is_not_founded_on_a_bad_match_file(club, settings, problem):
    club.break_entry("broken")
    (club.folder / "match.yaml").write_text(settings)
    assert problem in club.do("new", "match.yaml", status=2).stderr
    assert not club.league.exists()


@pytest.mark.slow
def test_a_mistaken_command_changes_nothing(club):
    club.write("mine")
    club.write("stranger/mine", RASH)
    (club.folder / "notes.txt").touch()
    club.found(bots=["mine"])
    before = (club.league / "league.json").read_text()
    for words, problem in [
        (["new", "match.yaml"], "already holds a league"),
        (["play"], "needs two bots"),
        (["add", "nowhere"], "there is no folder nowhere"),
        (["add", "notes.txt"], "notes.txt can't be entered"),
        (["add", "league"], "it is a run folder"),
        (["add", "stranger/mine"], "add `--name mine`"),
        (["add", "mine", "--name", "mine@1"], "can't end with @ and a number"),
        (["add", "mine", "--name", "other", "--alias", "mine"], "also stands for mine"),
        (["add", "mine", "--alias", "two\nlines"], "--alias must be printable"),
        (["retire", "nobody"], "named `nobody`"),
    ]:
        assert problem in club.do(*words, status=2).stderr
        assert (club.league / "league.json").read_text() == before


def test_a_run_is_no_league(club):
    run, _ = run_match(club.folder, players=2, games=2, bots=["greedy", "random"])
    assert "is a run, and not a league" in arbiter("league", "play", run, status=2).stderr


def test_a_look_at_the_inbox_undoes_neither_add_nor_retire(club):
    club.hand_in("alice", "bob")
    club.found()
    club.do("add", club.write("better", RASH), "--name", "alice")
    club.do("retire", "bob")
    club.write("inbox/bob", RASH)
    assert "version" not in club.look()
    assert club.active() == {"alice@2"}
    assert "bob: entered as version 2" in club.do("add", "inbox/bob").stdout
    assert club.active() == {"alice@2", "bob@2"}


@pytest.mark.slow
def test_a_name_that_is_retired_while_its_new_entry_is_tried_stays_retired(club):
    club.hand_in("alice", "bob")
    club.found()
    club.write("inbox/bob", remark="slow")
    with club.held_at("hello-slow", "--games", 0):
        club.do("retire", "bob")
    assert club.active() == {"alice@1"}


def test_a_name_that_never_played_is_listed_until_it_is_retired(club):
    club.break_entry("inbox/typo")
    assert "out of order" in club.found().stderr
    assert [each["name"] for each in standings(club.league)["dropped"]] == ["typo"]
    club.do("retire", "typo")
    assert "typo" not in club.look()
    assert standings(club.league)["dropped"] == []


@pytest.mark.slow
def test_a_second_file_of_the_same_name_is_the_next_version(club):
    os.utime(club.write("inbox/alice.sh"), (1e9, 1e9))
    club.found()
    zipped(club.inbox / "alice.zip", club.source(RASH))
    said = club.look()
    assert "alice: entered as version 2" in said and "alice.sh is passed over" in said
    assert club.active() == {"alice@2"}


@pytest.mark.slow
def test_a_namesake_who_sorts_first_takes_nobodys_name(club):
    club.write("inbox/tuesday/sam")
    club.found(bots=[{"each": "inbox/*/*"}])
    club.write("inbox/monday/sam", RASH)
    club.look()
    shutil.rmtree(club.inbox / "tuesday")
    club.write("inbox/monday/sam", RASH, "again")
    club.look()
    days = {bot["name"]: bot["dir"].split("/")[-2] for bot in club.versions()}
    assert days == {"sam@1": "tuesday", "sam-2@1": "monday", "sam-2@2": "monday"}


@pytest.mark.slow
def test_the_class_list_may_change_in_mid_season(club):
    write_class(club, "11,Ann,", "12,Bo,")
    club.hand_in("11", "12")
    club.found(**CLASS)
    write_class(club, "11,Ann,Ant", "12,Bo,")
    club.look()
    made_up = aliases(club)["Bo@1"]
    assert aliases(club)["Ann@1"] == "Ant" and made_up.startswith("entrant-")

    write_class(club, "11,Ann,Ant", "12,Bo,", "13,Ann,Cat", "14,Di,Dog")
    club.hand_in("13")
    for id in (11, 12):
        club.write(f"inbox/{id}", RASH)
    club.look()
    assert "warning" not in club.do("add", club.write("by-mail"), "--name", "Di").stderr
    assert aliases(club) == {
        "Ann@1": "Ant", "Ann@2": "Ant", "Bo@1": made_up, "Bo@2": made_up, "Ann (13)@1": "Cat",
        "Di@1": "Dog",
    }  # fmt: skip
    assert "will show the name guest" in club.do("add", club.write("guest")).stderr
    refusal = club.do("add", "guest", "--name", "Di", "--alias", "Deer", status=2)
    assert "the class list gives Di the alias Dog" in refusal.stderr


@pytest.mark.slow
def test_an_entry_that_cant_have_its_name_stops_nobody_else(club):
    club.found()
    club.do("add", club.write("alice"), "--alias", "ant")
    club.hand_in("ant", "alice@1", "bob")
    said = club.do("play").stderr
    assert "ant is not entered" in said and "alice@1 is not entered" in said
    assert {name: row["games"] for name, row in club.rows().items()} == {"alice@1": 4, "bob@1": 4}


def test_an_added_bot_gets_the_terms_of_the_file(club):
    require_sandbox()
    club.hand_in("alice")
    each = {"each": "inbox/*", "sandbox": True, "env": {"ALL": "1"}}
    club.found(bots=[each, {"name": "alice", "env": {"OWN": "2"}, "clock": {"move": "9s"}}])
    club.do("add", club.write("late.sh"))
    club.do("add", club.write("better", RASH), "--name", "alice")
    terms = {b["name"]: (b["sandbox"], b["env"], b["clock"]["move"]) for b in club.versions()}
    assert terms["late@1"] == (True, {"ALL": "1"}, None)
    assert terms["alice@2"] == terms["alice@1"] == (True, {"ALL": "1", "OWN": "2"}, 9000)
    club.do("play")
    assert [(row["games"], row["faults"]) for row in club.rows().values()] == [(4, 0)] * 2
