"""`arbiter disqualify`, and what every reader makes of it."""

import csv
import re
import shutil

import pytest
from playwright.sync_api import expect

from arbiter.errors import InputError
from arbiter.runs.stored.side_files import Rulings
from arbiter.tournament.rulings import disqualify, reinstate
from tests.proof.draws import CLASS, hand_in
from tests.support import arbiter, export, run_match, standings
from tests.web.runs import MARKUP, replayed_games
from tests.web.test_watch import watching

CHEAT, OTHERS = "Annika Okeke", {"Leena Chandra", "Zoltan Royce"}
REASON = f"=1+1 [bold]`copied`[/bold] {MARKUP}\n\x1b[2J"
SHOWN = f"=1+1 [bold]`copied`[/bold] {MARKUP} \\x1b[2J"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Six games of three entrants, whose public names are aliases. The cheat's is `bear`."""
    hand_in(folder := tmp_path_factory.mktemp("class"))
    settings = {"players": 2, "games": 4, "rules": {"max_hands": 2}, "sandbox": False}
    return run_match(folder, "--skip-broken", bots=[CLASS], **settings)[0]


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played, tmp_path / "run")


def games_listed(run, *flags):
    listing = arbiter("games", run, *flags).stdout
    return set(map(int, re.findall(r"^game (\d+)", listing, re.MULTILINE)))


def test_every_reader_leaves_its_games_out_until_that_is_undone(run):
    before, games = standings(run), export(run)
    fair = {game["game"] for game in games if CHEAT not in game["bots"]}
    excluded = standings(run, "--exclude", CHEAT)
    assert "--undo" in arbiter("disqualify", run, CHEAT, "--reason", REASON).stderr

    after = standings(run)
    assert after["standings"] == excluded["standings"] and after["games"] == len(fair) == 2
    assert [(each["name"], each["reason"]) for each in after["disqualified"]] == [(CHEAT, SHOWN)]
    table = arbiter("standings", run).stdout
    assert f"Disqualified {CHEAT}: {SHOWN}" in " ".join(table.split())
    assert "\x1b" not in table and not re.search(rf"^\d +{CHEAT}", table, re.MULTILINE)
    rows = list(csv.DictReader(arbiter("standings", run, "--format", "csv").stdout.splitlines()))
    assert {row["name"] for row in rows if row["games"] == "2"} == OTHERS
    (own,) = (row for row in rows if row["name"] == CHEAT)
    assert (own["rank"], own["games"]) == ("", "") and own["disqualified"].startswith("'=1+1 ")
    assert games_listed(run) == fair
    assert len(games_listed(run, "--bot", CHEAT) - fair) == 4
    assert export(run) == games
    arbiter("report", run, "--for-each", "--out", reports := run / "reports")
    assert not list(reports.glob("Annika*/replays"))
    assert "was disqualified" in (reports / CHEAT / "index.html").read_text()
    assert replayed_games(next(reports.glob("Leena*"))) == fair

    arbiter("disqualify", run, CHEAT, "--undo")
    assert standings(run) == before


def test_pages_give_the_reason_as_text_and_a_live_one_follows_the_rulings(run, page):
    with watching(run, "--public") as (_, url):
        page.goto(url)
        expect(page.locator("#progress")).to_have_text("6 games")
        disqualify(run, CHEAT, REASON, pytest.fail)
        expect(page.locator("#progress")).to_have_text("2 games")
        expect(page.locator("#absent")).to_contain_text(f"bear disqualified {SHOWN}")
        arbiter("report", run, "--public")
        reinstate(run, CHEAT)
        expect(page.locator("#progress")).to_have_text("6 games")
        page.goto((run / "report/index.html").as_uri())
    expect(page.locator("#absent")).to_contain_text(f"bear disqualified {SHOWN}")
    assert page.locator("#injected").count() == 0 and CHEAT not in page.content()
    assert page.locator(".ratings tbody tr").count() == 2


def test_it_lasts_through_an_extension(run):
    disqualify(run, CHEAT, "It was late.", pytest.fail)
    assert "Disqualified" in arbiter("resume", run, "--games", 8).stdout
    assert standings(run)["games"] == 4


def test_an_alias_names_the_same_bot_and_a_second_reason_replaces_the_first(run):
    disqualify(run, CHEAT, "First.", pytest.fail)
    assert disqualify(run, "bear", "Second.", pytest.fail) == CHEAT
    rulings = Rulings.read(run).disqualified
    assert [(each.name, each.reason) for each in rulings] == [(CHEAT, "Second.")]
    assert reinstate(run, "bear") == CHEAT and Rulings.read(run).disqualified == []


def test_a_reason_that_gives_away_a_real_name_is_warned_of(run):
    done = arbiter("disqualify", run, "bear", "--reason", "Copied from leena's and Brokaw's.")
    assert "seems to name Leena Chandra and Bobbie Brokaw" in done.stderr


def test_bad_input_stores_nothing(run):
    for flags in ([], ["--undo", "--reason", "Both."]):
        assert "either --reason" in arbiter("disqualify", run, CHEAT, *flags, status=2).stderr
    for name, reason, message in [
        ("Annika Okek", "Late.", f"did you mean `{CHEAT}`"),
        (CHEAT, " \n", "must say why"),
        (CHEAT, "x" * 2001, "at most 2,000"),
    ]:
        with pytest.raises(InputError, match=message):
            disqualify(run, name, reason, pytest.fail)
    with pytest.raises(InputError, match="is not disqualified"):
        reinstate(run, CHEAT)
    with pytest.raises(InputError, match="not a run folder"):
        disqualify(run.parent, CHEAT, "Late.", pytest.fail)
    assert not (run / "rulings.json").exists()
