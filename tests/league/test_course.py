"""A course, from the class list to the grades."""

import csv
import hashlib
import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.league.clubs import RASH, labels
from tests.support import arbiter, export, standings

CLASS = """\
id,name,alias,team
101,Amy Åberg,ant,Red
102,Bob Bell,bee,Red
103,Cy Cole,cat,Red
104,Di Dunn,dog,
105,Ed Eng,elk,
106,Fay Fox,fox,
107,Gus Gray,gnu,
108,Hal Hart,hen,
"""
NOW = datetime.now(UTC).replace(microsecond=0)


def at(hours):
    return (NOW + timedelta(hours=hours)).isoformat()


def found(club, **settings):
    (club.folder / "class.csv").write_text(CLASS)
    each = {"each": "inbox/*", "roster": "class.csv", "teams": "team"}
    club.terms = {"bots": [each], "deadline": at(-10), **settings}
    return club.found(**club.terms)


def submissions(club, *name):
    return json.loads(club.do("submissions", *name, "--format", "json").stdout)


def states(club, *name):
    return [(each["state"], each["version"]) for each in submissions(club, *name)]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def benchmark(club, name, **source):
    settings = {"format": "benchmark", "field": ["random"], "games": 20}
    match = club.match(**settings, bots=[{"from": "league", **source}])
    return club.folder / name, arbiter("run", match, "--out", club.folder / name).stderr


def test_a_season(club):
    first = club.write("inbox/amy_101_1_bot.sh")
    for file in ("di_104_2_bot.sh", "fay_106_3_bot.sh", "ed_LATE_105_4_bot.sh"):
        club.write(f"inbox/{file}")
    (club.inbox / "gus_107_5_bot.zip").write_text("no archive")
    assert "ed_LATE_105_4_bot.sh is late: its name says LATE" in found(club).stderr
    club.do("play", "--games", 8)
    assert club.active() == {"Red@1", "Di Dunn@1", "Fay Fox@1"}
    assert "Not yet placed to ±50 Elo: Red@1, Di Dunn@1" in arbiter("standings", club.league).stdout

    club.write("inbox/bob_102_6_bot.sh", RASH)
    assert "Red: entered as version 2" in club.do("play", "--games", 8).stderr
    assert club.do("use", "Amy Åberg@1").stdout == "Red@1 is the active version\n"
    club.do("extend", "elk", at(-5))
    late = club.do("add", club.write("mail.sh", RASH), "--name", 104, "--received", at(-1))
    assert "is late, so version 1 plays on" in late.stderr

    (club.folder / "class.csv").write_text(CLASS.replace("cat,Red", "cat,"))
    club.write("inbox/cy_103_7_bot.sh", RASH)
    before = standings(club.league)["games"]
    club.match(**club.terms, clock={"move": "7s", "bank": "none", "start": "none"})
    assert "differs from the file that the league keeps" in club.look()
    said = club.do("update", "match.yaml").stdout
    assert said == f"From game {before + 1} on, clock.move is 7 s.\n"
    assert "differs" not in club.do("play", "--games", 8).stderr
    for game, clock in ((before, " 1000000000 1000000000\n"), (before + 1, " 7000 1000000000\n")):
        assert clock in arbiter("replay", club.league, "--game", game, "--wire", "--seat", 0).stdout
    arbiter("disqualify", club.league, 106, "--reason", "It was copied.")

    assert {name: states(club, name) for name in ("Red", "103", "dog", "Ed Eng", "107", "108")} == {
        "Red": [("accepted", 1), ("accepted", 2)],
        "103": [("accepted", 1)],
        "dog": [("late", None), ("accepted", 1)],
        "Ed Eng": [("accepted", 1)],
        "107": [("rejected", None)],
        "108": [],
    }
    receipt = submissions(club, "Red")[0]
    assert receipt["file"] == first.name
    assert receipt["sha256"] == hashlib.sha256(first.read_bytes()).hexdigest()
    assert datetime.fromisoformat(receipt["received"]) >= NOW
    results = standings(club.league)
    assert results["updates"][0]["from_game"] == before + 1
    red = next(row for row in results["standings"] if row["name"] == "Red")
    assert (red["version"], red["alias"], red["members"]) == (
        1, "ant", [{"id": "101", "name": "Amy Åberg"}, {"id": "102", "name": "Bob Bell"}],
    )  # fmt: skip
    public = arbiter("standings", club.league, "--public", "--format", "json").stdout
    assert not [word for word in ("Red", "Amy", '"101"', "LATE", "_bot") if word in public]

    club.do("add", club.write("again.sh", RASH), "--name", "Di Dunn")
    run, said = benchmark(club, "grades")
    assert "Gus Gray: no entry of it was accepted" in said and "again.sh, was late" in said
    rates = {row["name"]: row for row in standings(run)["standings"]}
    done = arbiter("grades", run, "--column", "Bot", "--scale", "0.1=2,0.9=10", "--details")
    rows = rows_of(done.stdout)
    assert [{key: row[key] for key in ("id", "name", "alias", "team")} for row in rows] == rows_of(
        (club.folder / "class.csv").read_text()
    )
    for row, entrant in zip(rows, ["Red", "Red", "Cy Cole", "Di Dunn", "Ed Eng"], strict=False):
        rate = rates[entrant]["win_rate"]
        assert float(row["Bot"]) == pytest.approx(min(10, max(2, 1 + 10 * rate)), abs=0.005)
        figures = [float(row[f"Bot win rate{end}"]) for end in ("", " low", " high")]
        assert figures == pytest.approx([rate, *rates[entrant]["win_rate_ci"]], abs=1e-4)
        assert row["Bot version"] == "1"
    assert float(rows[0]["Bot"]) > float(rows[2]["Bot"])
    assert [(row["Bot"], row["Bot version"]) for row in rows[5:]] == [("0", "")] * 3
    notes = {"104": "was late", "106": "disqualified", "107": "was broken", "108": "no entry"}
    assert {row["id"] for row in rows if row["Bot note"]} == set(notes)
    lines = done.stderr.splitlines()[1:]
    assert all(
        id in line and why in line for line, (id, why) in zip(lines, notes.items(), strict=True)
    )


def test_the_order_of_receipt_decides_and_a_milestone_goes_by_it(club):
    found(club, deadline=at(1))
    for hours, name, choice in [(-9, 101, "a"), (-9, 104, "b"), (-3, 102, "c"), (-6, 103, "d")]:
        entry = club.write(f"{choice}.sh")
        said = club.do("add", entry, "--name", name, "--received", at(hours)).stdout
    assert "version 3, but it is not the latest to come, so version 2 plays on" in said
    club.do("add", club.write("e.sh"), "--name", 105)
    assert [each["file"] for each in submissions(club)] == [f"{n}.sh" for n in "abdce"]
    club.do("play")
    club.do("retire", "dog")
    snapshots = {bot["snapshot"]: bot["name"] for bot in club.versions()}
    for hours, entered in [(-8, {"Red@1", "Di Dunn@1"}), (-4, {"Red@3", "Di Dunn@1"})]:
        run, said = benchmark(club, f"run{hours}", as_of=at(hours))
        assert {snapshots[row["snapshot"]] for row in standings(run)["standings"]} == entered
        assert "Ed Eng: no entry of it was accepted by" in said
    passed_over = standings(benchmark(club, "now")[0])["passed_over"]
    assert [(each["name"], each["notes"]) for each in passed_over] == [
        ("Di Dunn", ["it is retired, so it does not play"])
    ]


def test_an_extension_lets_the_latest_good_entry_before_it_play(club):
    found(club)
    for hours, name in [(-9, "a.sh"), (-8, "b.sh"), (-2, "d.sh")]:
        club.do("add", club.write(name), "--name", 104, "--received", at(hours))
    club.break_entry("c")
    club.do("add", "c", "--name", 104, "--received", at(-7), status=2)
    assert club.active() == set()
    assert "before the league's own deadline" in club.do("extend", 104, at(-11), status=2).stderr
    assert "entered as version 1" in club.do("extend", 104, at(-5)).stdout
    assert [state for state, _ in states(club)] == ["late", "accepted", "rejected", "late"]
    assert "is still to come" in club.do("add", "a.sh", "--received", at(5), status=2).stderr
    club.match(**club.terms | {"deadline": "2099-01-01 00:00 Europe/Berlin"})
    assert "the deadline is 2099-01-01 00:00+01:00" in club.do("update", "match.yaml").stdout
    assert states(club)[-1] == ("accepted", 2) and club.active() == {"Di Dunn@2"}


def test_a_file_is_recorded_once_even_if_it_is_downloaded_again_or_moved(club):
    file = club.write("inbox/di_104_2_bot.sh")
    club.write("inbox/di_104_1_bot.sh")
    found(club)
    file.write_bytes(file.read_bytes())
    club.look()
    (club.folder / "week2").mkdir()
    file.rename(club.folder / "week2" / file.name)
    club.match(**club.terms | {"bots": [club.terms["bots"][0] | {"each": "week2/*"}]})
    assert "entries come from another place" in club.do("update", "match.yaml").stdout
    club.look()
    assert states(club) == [("rejected", None), ("accepted", 1)]
    (club.folder / "week2/di_104_3_bot.sh").write_text(club.source(remark=file.stem))
    assert "no change from version 1" in club.look()
    club.do("retire", 104)
    club.write("week2/di_104_4_bot.sh", RASH)
    assert "di_104_4_bot.sh is passed over: Di Dunn is retired" in club.look()
    assert states(club)[2:] == [("unchanged", 1), ("rejected", None)]
    assert len(rows_of(club.do("submissions", "--format", "csv").stdout)) == 4


def test_a_second_download_into_moodles_folders_is_one_new_version_for_the_group(club):
    folders = [f"inbox/Red-x_{id}_assignsubmission_file" for id in (101, 102)]
    for folder in folders:
        club.write(f"{folder}/z.sh")
    found(club)
    for folder in folders:
        club.write(f"{folder}/a.sh", RASH)
    club.look()
    club.look()
    assert states(club) == [("accepted", 1), ("accepted", 2)]
    assert submissions(club)[1]["file"] == "a.sh"


def test_a_late_name_without_a_deadline_gets_a_note(club):
    club.write("inbox/alice_LATE.sh")
    assert "is marked LATE, but the league has no `deadline`" in club.found().stdout
    assert "has no deadline" in club.do("extend", "alice_LATE", at(1), status=2).stderr


def test_an_entry_that_came_while_disqualified_counts_once_that_is_undone(club):
    club.hand_in("alice")
    club.found()
    arbiter("disqualify", club.league, "alice", "--reason", "Why not.")
    club.write("inbox/alice", RASH)
    assert "alice is disqualified" in club.look()
    arbiter("disqualify", club.league, "alice", "--undo")
    club.look()
    assert states(club) == [("accepted", 1), ("accepted", 2)]


def test_add_knows_the_class_list_and_a_stranger_can_be_removed(club):
    (club.folder / "class.csv").write_text(CLASS)
    club.found(roster="class.csv", teams="team", bots=["greedy"])
    said = club.do("add", club.write("Di Dun.sh")).stderr
    assert "makes a new entrant. The closest known one is Di Dunn" in said
    assert "Red: entered" in club.do("add", club.write("bellbob_102_77_bot.sh")).stdout
    assert "ids of Di Dunn and Ed Eng" in club.do("add", club.write("104 105.sh"), status=2).stderr
    club.do("remove", "Di Dun")
    club.do("play")
    assert {label for game in export(club.league) for label in labels(game)} == {
        "greedy@1",
        "Red@1",
    }
    assert set(club.rows("--all-versions")) == {"greedy@1", "Red@1"}
    arbiter("report", club.league, "--out", club.folder / "site")
    for file in (*club.league.rglob("*"), *(club.folder / "site").rglob("*")):
        assert file.is_dir() or b"Di Dun." not in file.read_bytes().replace(b"Dun@", b"Dun.")
    assert "has games" in club.do("remove", "ant", status=2).stderr


@pytest.mark.parametrize(
    "change", [{"players": 3}, {"rules": {"max_hands": 3}}, {"seed": "x"}, {"on_fault": "autoplay"}]
)
def test_update_refuses_another_contest(club, change):
    found(club)
    before = (club.league / "league.json").read_text()
    club.match(**club.terms | change | {"deadline": at(5)})
    assert f"{next(iter(change))}: differs" in club.do("update", "match.yaml", status=2).stderr
    assert (club.league / "league.json").read_text() == before


def test_a_stopped_round_is_finished_on_its_old_terms(club):
    club.hand_in("alice", "bob")
    club.found()
    club.kill_at("game-2")
    club.match(clock={"move": "7s"})
    assert "From game 5 on" in club.do("update", "match.yaml").stdout
    club.do("play")
    wires = [arbiter("replay", club.league, "--game", n, "--wire", "--seat", 0) for n in (4, 5)]
    assert [" 7000 " in each.stdout for each in wires] == [False, True]


def test_the_retired_push_nobody_down_and_each_name_has_one_row(club):
    club.hand_in("alice", "bob")
    club.write("inbox/carol", RASH)
    club.found()
    club.do("play", "--games", 20)
    best = standings(club.league)["standings"][0]["name"]
    club.do("retire", best)
    club.break_entry("inbox/carol")
    club.look()
    table, retired = arbiter("standings", club.league).stdout.split("\nRetired\n")
    assert best not in table and best in retired and "\n2  carol@1" in table
    rows = rows_of(arbiter("standings", club.league, "--format", "csv").stdout)
    assert [(row["rank"], row["place"]) for row in rows] == [("1", ""), ("2", "1"), ("3", "2")]
    assert rows[2]["dropped"] and rows[2]["notes"] == "its last entry was broken"


def test_an_alias_goes_with_its_person_into_a_new_team(club):
    club.write("inbox/di_104_1_bot.sh")
    found(club)
    (club.folder / "class.csv").write_text(
        CLASS.replace("dog,", "dog,Blue").replace("elk,", "elk,Blue")
    )
    club.write("inbox/ed_105_2_bot.sh")
    assert "Blue: entered as version 1" in club.look()
    aliases = {bot["name"]: bot["alias"] for bot in club.versions()}
    assert aliases["Blue@1"] == "dog" and aliases["Di Dunn@1"].startswith("entrant-")


def test_an_entry_that_the_hosts_list_kept_out_is_tried_again(club):
    found(club, deadline=at(1000))
    club.do("add", club.write("guest"), "--alias", "deer")
    (club.folder / "class.csv").write_text(CLASS.replace("dog", "deer"))
    club.write("inbox/di_104_1_bot.sh")
    assert "Di Dunn is not entered" in club.look()
    assert "was rejected: `deer` is the alias" in arbiter("standings", club.league).stdout
    (club.folder / "class.csv").write_text(CLASS)
    assert "Di Dunn: entered as version 1" in club.look()


def test_a_file_that_was_downloaded_after_the_deadline_is_not_later_than_a_late_one(club):
    club.write("inbox/di_104_1_bot.sh")
    found(club)
    club.do("add", club.write("a.sh"), "--name", 104, "--received", at(-8))
    assert "a.sh, was late" in arbiter("standings", club.league).stdout
    assert "entered as version 2" in club.do("extend", 104, at(-5)).stdout
    club.do("add", club.write("b.sh"), "--name", 104, "--received", at(-6))
    assert club.active() == {"Di Dunn@3"}
    club.do("add", club.write("c.sh"), "--name", 104, "--received", at(-3))
    club.do("retire", 104)
    assert "No late entry plays" in club.do("extend", 104, at(-1)).stderr
    assert club.active() == set()


def test_a_good_entry_plays_if_the_later_one_beside_it_is_broken(club):
    club.write("inbox/di_104_1_bot.sh")
    club.write("inbox/di_104_2_bot.sh")
    (club.inbox / "di_104_3_bot.zip").write_text("junk")
    found(club)
    assert states(club) == [("rejected", None), ("accepted", 1), ("rejected", None)]
    assert "was broken" in benchmark(club, "without any game")[1]
