"""One whole season, and what each reader makes of it."""

import csv
import io
import json
import shutil
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.league.clubs import QUICK, RASH, Club, labels, payload
from tests.support import arbiter, export, run_match, standings
from tests.web.test_watch import get, watching

pytestmark = pytest.mark.slow

CURRENT = {"greedy@1", "alice@2", "bob@1", "carol@1", "leaver@1", "late@1"}
REASON = "It read its rival's cards"


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("season"))
    weeks, said = [], {}

    def end_week():
        files = {path: path.read_bytes() for path in club.league.glob("transcripts/*")}
        weeks.append(SimpleNamespace(games=export(club.league), files=files))

    club.hand_in("bob", "carol", "cheat", "leaver")
    club.write("inbox/alice", RASH)
    club.found(games=24, anchor="greedy", bots=["greedy", {"each": "inbox/*"}])
    club.do("play")
    end_week()

    club.write("inbox/alice")
    club.hand_in("bob")
    club.break_entry("inbox/carol")
    said["unchanged"] = club.do("add", "inbox/bob").stdout
    club.do("add", club.write("by-mail.sh"), "--name", "late")
    club.kill_at(f"game-{len(weeks[0].games) + 31}")
    said["second week"] = club.said()
    end_week()
    arbiter("resume", club.league)
    end_week()

    club.break_entry("by-mail")
    said["broken"] = club.do("add", "by-mail", "--name", "late", status=2).stderr
    club.do("retire", "leaver")
    arbiter("disqualify", club.league, "cheat", "--reason", REASON)
    club.do("play")
    end_week()

    shutil.rmtree(club.inbox)
    (club.folder / "by-mail.sh").unlink()
    counted = [game for game in weeks[-1].games if "cheat" not in game["bots"]]
    return SimpleNamespace(
        club=club, league=club.league, weeks=weeks, said=said, counted=counted, rows=club.rows()
    )


def seated(games):
    return Counter(label for game in games for label in labels(game))


def test_no_game_is_played_again_or_renumbered(season):
    first, killed, resumed, last = season.weeks
    assert len(first.games) < len(killed.games) < len(resumed.games) < len(last.games)
    assert [game["game"] for game in last.games] == list(range(1, len(last.games) + 1))
    for week in (first, killed, resumed):
        assert all(last.games[game["game"] - 1] == game for game in week.games)
        # A transcript has the time of each move, so a game that was played again would differ.
        assert all(last.files[path].startswith(text) for path, text in week.files.items())


def test_each_week_seats_the_versions_of_that_week(season):
    first, _, second, third = (week.games for week in season.weeks)
    assert set(seated(first)) == CURRENT - {"alice@2", "late@1"} | {"alice@1", "cheat@1"}
    assert {"alice@2", "late@1", "carol@1"} <= set(seated(second[len(first) :]))
    assert "alice@1" not in seated(second[len(first) :])
    assert set(seated(third[len(second) :])) == CURRENT - {"leaver@1"}


def test_the_host_is_told_what_became_of_each_entry(season):
    assert "bob: no change from version 1" in season.said["unchanged"]
    assert "alice: entered as version 2" in season.said["second week"]
    assert "carol: this entry can't play, so version 1 plays on" in season.said["second week"]
    assert "late: this entry can't play, so version 1 plays on" in season.said["broken"]


def test_the_standings_follow_from_the_export(season):
    games, wins = seated(season.counted), Counter()
    for game in season.counted:
        for label, place in zip(labels(game), game["places"], strict=True):
            wins[label] += (place == 1) / game["places"].count(1)
    rows = season.club.rows("--all-versions")
    assert {name: (row["games"], row["wins"]) for name, row in rows.items()} == {
        name: (games[name], wins[name]) for name in CURRENT | {"alice@1"}
    }
    assert {name for name, row in rows.items() if not row["active"]} == {"alice@1", "leaver@1"}
    assert rows["alice@1"]["rating"] < rows["alice@2"]["rating"]
    assert rows["greedy@1"]["rating"] == 0
    assert [(name, row["rating"]) for name, row in season.rows.items()] == [
        (name, row["rating"]) for name, row in rows.items() if name != "alice@1"
    ]


def test_the_table_and_the_csv_say_what_the_json_says(season):
    table = arbiter("standings", season.league).stdout
    lines = [line.replace("(retired)", "").split() for line in table.splitlines()]
    shown = [(int(w[0]), w[1], int(w[2])) for w in lines if w and w[0].isdigit()]
    assert shown == [
        (r["place"], name, r["games"]) for name, r in season.rows.items() if r["active"]
    ]
    assert "leaver@1 (retired)" in table.partition("\nRetired\n")[2] and REASON in table

    text = arbiter("standings", season.league, "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    keys = ("rank", "name", "version", "active", "games", "rating")
    assert [[row[key] for key in keys] for row in rows if row["rank"]] == [
        [str(row[key]) for key in keys] for row in season.rows.values()
    ]
    assert sorted(row["name"] for row in rows if row["dropped"]) == ["carol", "late"]
    assert [row["name"] for row in rows if row["disqualified"] == REASON] == ["cheat"]


def test_games_replay_and_verify_agree_with_the_export(season):
    def listed(*flags):
        lines = arbiter("games", season.league, *flags).stdout.splitlines()
        return [int(line.split()[1]) for line in lines]

    assert listed() == [game["game"] for game in season.counted]
    assert listed("--bot", "alice") == [g["game"] for g in season.counted if "alice" in g["bots"]]
    later = [game for game in season.counted if "alice@2" in labels(game)]
    assert listed("--bot", "alice@2") == [game["game"] for game in later]

    replay = arbiter("replay", season.league, "--game", later[0]["game"]).stdout
    assert "seat 0: {}, seat 1: {}".format(*labels(later[0])) in replay
    assert " ".join(later[0]["hands"][0]["cards"][0]) in replay

    verified = arbiter("verify", season.league)
    assert f"Verified {len(season.weeks[-1].games)} games" in verified.stdout + verified.stderr
    assert "warning" not in verified.stderr


def test_report_and_watch_agree_with_the_export(season, tmp_path):
    arbiter("report", season.league, "--out", tmp_path / "site")
    paths = ("index.html", "game-list.js")
    with watching(season.league) as (_, url):
        served = [get(url, f"/{path}")[1] for path in paths]
    for front, script in (served, [(tmp_path / "site" / path).read_text() for path in paths]):
        data = payload(script)
        assert [
            (number, [data["names"][bot] for bot in data["lineups"][lineup]], places)
            for number, _, _, lineup, places, *_ in data["games"]
        ] == [(game["game"], labels(game), game["places"]) for game in season.counted]
        table = front.partition('id="standings"')[2].partition('id="head-to-head"')[0]
        active = [name for name in season.rows if name != "leaver@1"]
        assert sorted(CURRENT, key=table.index) == [*active, "leaver@1"]  # the retired come last
        assert "alice@1" not in table and "cheat" not in table and "It read its rival" in front


def test_a_final_needs_neither_the_entries_nor_the_store(season, tmp_path):
    arbiter("cache", "--clear")
    bots = [{"from": str(season.league), "top": 4}]
    final, _ = run_match(tmp_path, **QUICK | {"games": 6}, bots=bots)
    best = [row for row in season.rows.values() if row["active"]][:4]
    rows = standings(final)["standings"]
    assert {row["name"]: (row["snapshot"], row["games"], row["faults"]) for row in rows} == {
        row["name"]: (row["snapshot"], 6, 0) for row in best
    }
    entered = json.loads((final / "run.json").read_text())["match"]["bots"]
    assert [bot["name"] for bot in entered] == [row["name"] for row in best]
