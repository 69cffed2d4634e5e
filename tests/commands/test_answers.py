"""Each sentence about "settled", a lead or a chance says what the JSON of the same run does."""

import html
import re
import shutil

import pytest

from arbiter.report.wording import chance, rules_name, signed
from arbiter.rules.options import make_rules
from arbiter.views.audience import HOST
from arbiter.watch.live import LiveSite
from tests.league.clubs import RASH, Club
from tests.support import ROOT, arbiter, export, run_match, standings, wait_until

SAMPLES = sorted(path.parent for path in ROOT.glob("tests/samples/*/*/run.json"))


def text_of(page, id):
    found = re.search(rf'<p id="{id}" class="([^"]*)">(.*?)</p>', page.read_text(), re.S)
    return (html.unescape(found[2]), "unsettled" not in found[1]) if found else ("", None)


def check_answers(run):
    """Returns the JSON, and the verdict."""
    data, site = standings(run), run / "report"
    terminal = " ".join(arbiter("standings", run).stdout.split())
    arbiter("report", run)
    (verdict, looks_settled), rows = text_of(site / "index.html", "verdict"), data["standings"]
    by_name = {f"{r['name']}@{r['version']}" if data["league"] else r["name"]: r for r in rows}
    assert verdict in terminal
    if question := data["league"] or data["adaptive"]:
        assert looks_settled == question["settled"]
        assert "settled" not in verdict.lower() or question["settled"] != ("Not settled" in verdict)
        assert not (question["settled"] and "More games" in verdict)
    if data["sprt"]:
        assert looks_settled == (data["sprt"]["verdict"] != "undecided")
    if doubts := re.search(r"The chance to be .*?: (.*)\.$", verdict):
        given = re.findall(r"(\S+) (\d+%)", doubts[1])
        assert given == [
            (n, f"{r['top_chance']:.0%}")
            for n, r in sorted(by_name.items(), key=lambda each: -(each[1]["top_chance"] or 0))
            if 0.05 <= (r["top_chance"] or 0) <= 0.95
        ]
    if sure := re.search(r"stronger than \S+ is (\S+)\.", verdict):
        assert sure[1] == chance(rows[0]["stronger_than_next"]) or not rows[1]["active"]
    if lead := data["lead"]:
        first, second, elo = re.match(
            r"The lead of (\S+) over (\S+) \w+ (\S+) Elo", text_of(site / "index.html", "lead")[0]
        ).groups()
        names = [lead["name"], lead["over"]][:: -1 if round(lead["elo"]) < 0 else 1]
        assert [by_name[first]["name"], by_name[second]["name"], elo] == [
            *names,
            signed(abs(lead["elo"])),
        ]
    for page in site.glob("bot-*.html"):
        name = html.unescape(re.search(r'<h1 class="name">(.*?)</h1>', page.read_text())[1])
        answer, row = text_of(page, "answer")[0], by_name.get(name, {})
        for key in ("better_than_previous", "above_par", "top_chance"):
            if row.get(key) is not None and row["games"]:
                assert f" is {chance(row[key])}." in answer, (name, key)
        if row.get("above_par") is not None:
            assert answer.startswith(f"It won {row['win_rate']:.1%} of its games")
    return data, verdict


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_in_a_run_of_each_format(sample, tmp_path):
    check_answers(shutil.copytree(sample, tmp_path / "run"))


@pytest.mark.slow
def test_in_a_league_from_its_first_games_until_it_is_settled(tmp_path):
    club = Club(tmp_path)
    club.hand_in("ann", "bob", "cy")
    club.write("inbox/dee", RASH)
    club.found(top=1, rules={"max_hands": 1})
    club.do("play")
    data, verdict = check_answers(club.league)
    assert verdict.startswith("Not settled") and "The chance to be the best is" in verdict
    club.write("inbox/dee", remark="better")
    club.do("play", "--games", 20)
    club.do("retire", "cy")
    data, _ = check_answers(club.league)
    rows = {row["name"]: row for row in data["standings"]}
    assert rows["cy"]["top_chance"] is None and rows["dee"]["better_than_previous"] > 0.5
    with club.playing("--forever"):
        wait_until(lambda: "All is settled" in club.said(), pause=0.2)
    data, verdict = check_answers(club.league)
    assert data["league"]["settled"] and verdict.startswith("Settled")
    assert LiveSite(club.league, HOST, (), print).status().command.endswith(" --forever")


@pytest.mark.parametrize(
    ("preset", "options", "name"),
    [
        ("partnership", {"target": 11, "win_by": make_rules(4).win_by}, "partnership rules with"),
        ("partnership", {}, "partnership rules"),
        ("auction", {"sides": 2}, "auction rules with sides=2"),
        ("cutthroat", {"target": 21}, "cutthroat rules with target=21"),
    ],
)
def test_rules_with_partners_are_never_called_cutthroat(preset, options, name):
    assert rules_name(make_rules(4, preset, options), 4).startswith(name)


@pytest.mark.slow
def test_the_public_is_told_how_many_games_wait_for_their_boards(tmp_path):
    run, _ = run_match(tmp_path, bots=["greedy", "random"], players=2, games=8)
    max(run.glob("transcripts/*")).unlink()
    said = " ".join(arbiter("standings", run, "--public").stdout.split())
    assert "0 of 8 games so far (4 played)" in said and "once its board has all its games" in said
    assert "played)" not in arbiter("standings", run).stdout


@pytest.mark.slow
def test_games_lists_those_with_all_the_bots_that_are_named(tmp_path):
    bots = [{"name": name, "builtin": "random"} for name in ("ann", "bob", "cy")]
    run, _ = run_match(tmp_path, bots=bots, players=2, games=4)
    listed = re.findall(
        r"^game +(\d+)", arbiter("games", run, "--bot", "ann", "--bot", "bob").stdout, re.M
    )
    assert listed == [str(g["game"]) for g in export(run) if {*g["bots"]} == {"ann", "bob"}] != []
