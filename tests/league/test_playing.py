"""A league that is killed, changed or left alone while it plays."""

import shutil
import signal
from collections import Counter
from itertools import count

from tests.league.clubs import RASH, labels
from tests.support import arbiter, export, standings, wait_until


def exported(club):
    return arbiter("export", club.league).stdout


def test_neither_a_kill_in_a_game_nor_the_jobs_change_any_game(club):
    club.hand_in("alice", "bob")
    club.write("inbox/carol", RASH)
    club.found()
    founded = shutil.copytree(club.league, club.folder / "founded")
    club.do("play", "--jobs", 1)
    club.hand_in("late")
    club.do("play", "--jobs", 1)
    unbroken = exported(club)
    assert len(unbroken.splitlines()) == 14

    shutil.rmtree(club.league)
    shutil.rmtree(club.inbox / "late")
    founded.rename(club.league)
    club.kill_at("game-1", "--jobs", 2)
    club.kill_at("game-5", "--games", 0, "--jobs", 2)
    assert "not complete" in arbiter("standings", club.league).stderr
    arbiter("resume", club.league, "--jobs", 2)
    club.hand_in("late")
    club.kill_at("hello-late")
    club.kill_at("game-14", "--jobs", 2)
    arbiter("resume", club.league, "--jobs", 2)
    assert exported(club) == unbroken


def test_a_kill_between_any_two_writes_of_the_founding_loses_nothing(club):
    for name in ("alice", "bob"):
        club.write(f"inbox/{name}", remark="the same snapshot")
    club.match()
    outcomes = []
    for number in count():
        was_killed = club.is_killed_at_rename(number, "new", "match.yaml")
        if not (club.league / "run.json").exists():
            club.found()
        club.do("play")
        outcomes.append((exported(club), len(list(club.league.glob("snapshots/*/bot.sh")))))
        shutil.rmtree(club.league)
        if not was_killed:
            break
    assert len(outcomes) > 3 and len(set(outcomes)) == 1


def test_a_kill_between_any_two_writes_of_a_new_version_loses_nothing(club):
    club.hand_in("alice", "bob")
    club.found()
    club.write("inbox/alice", RASH)
    founded = shutil.copytree(club.league, club.folder / "founded")
    outcomes = []
    for number in count():
        if was_killed := club.is_killed_at_rename(number, "play"):
            club.do("play")
        outcomes.append((exported(club), tuple(bot["name"] for bot in club.versions())))
        shutil.rmtree(club.league)
        shutil.copytree(founded, club.league)
        if not was_killed:
            break
    assert len(outcomes) > 3 and len(set(outcomes)) == 1
    assert outcomes[0][1] == ("alice@1", "bob@1", "alice@2")


def test_add_and_retire_count_from_the_next_round_of_a_league_that_is_playing(club):
    club.hand_in("alice", "bob")
    club.found()
    with club.held_at("game-3", "--games", 110):
        club.do("retire", "bob")
        club.do("add", club.write("better", RASH), "--name", "alice")
        club.do("add", club.write("late"))
        assert "another" in club.do("play", status=2).stderr
    tables = [set(labels(game)) for game in export(club.league)]
    assert tables == [{"alice@1", "bob@1"}] * 100 + [{"alice@2", "late@1"}] * (len(tables) - 100)
    assert len(tables) >= 110


def test_forever_rests_until_there_is_a_new_entry(club):
    club.hand_in("alice")
    club.found(games=100, rules={"max_hands": 1})
    with club.playing("--forever") as process:

        def wait_for(words, times=1):
            wait_until(lambda: club.said().count(words) >= times or process.poll() is not None)
            assert process.poll() is None, club.said()

        wait_for("A game needs two bots")
        club.write("bob", RASH).rename(club.inbox / "bob")
        wait_for("All is settled")
        settled = standings(club.league)
        assert settled["league"]["settled"] and settled["games"] > 100
        assert f"All is settled, after {settled['games']:,} games" in club.said()

        club.do("add", club.write("bob", RASH, "again"))
        wait_for("All is settled", 2)
        process.send_signal(signal.SIGINT)
        assert process.wait(180) == 130
    rows = club.rows("--all-versions")
    assert rows["bob@1"]["games"] == settled["games"] and rows["bob@2"]["games"] > 100


def test_newcomers_are_seated_first_and_meet_the_field(club):
    field = [f"old-{number}" for number in range(6)]
    club.hand_in(*field)
    club.found(players=4, rules={"max_hands": 1})
    club.do("play", "--games", 200)

    def tables_after_the_entry_of(*names):
        before = standings(club.league)["games"]
        club.hand_in(*names)
        club.do("play", "--games", 20)
        return [set(game["bots"]) for game in export(club.league)[before:]]

    tables = tables_after_the_entry_of("late")
    assert tables and all("late" in table for table in tables)
    club.do("retire", "late")

    tables = tables_after_the_entry_of(*"abcd")
    games = Counter(name for table in tables for name in table)
    assert min(games[name] for name in "abcd") > max(games[name] for name in field)
    assert sum(games[name] for name in field) >= len(tables)  # a seat a table, on average
