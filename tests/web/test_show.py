"""The show of a finished run: its figures, what it keeps back, and its keys."""

import pytest
from playwright.sync_api import expect

from arbiter.report.web.show import race
from arbiter.report.web.site import Site
from arbiter.report.wording import chance
from arbiter.runs.run import Run
from arbiter.views.audience import HOST
from arbiter.views.run import Views
from tests.entries.inboxes import SH
from tests.support import arbiter, run_match, standings
from tests.web.runs import HOSTILE, SHOW_READY, payload, replayed_games, talker

pytestmark = pytest.mark.slow

FIELD = [talker(f"bot-{number}", "hello") for number in range(12)]
SHORT = {"players": 2, "rules": {"max_hands": 1}}


def scenes_of(report, kind):
    """The lines of a bracket's tables are put in one list."""
    show = payload(report / "show-data.js")
    scenes = [scene for scene in show["scenes"] if scene["kind"] == kind]
    for scene in scenes:
        tables = [table for column in scene["columns"] for table in column["groups"]]
        scene["lines"] += [line for table in tables for line in table]
    return scenes


def names_in(scene):
    return [line["name"] for line in scene["lines"] if line["name"]]


@pytest.fixture(scope="module")
def knockout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knockout")
    run, _ = run_match(folder, format="knockout", games=2, bots=FIELD, **SHORT)
    arbiter("report", run)
    return run


def test_the_boards_add_up_to_the_standings(league):
    rows = standings(league)["standings"]
    start, *_, last = scenes = scenes_of(league / "report", "race")
    assert [scene["title"] for scene in scenes] == [f"Board {n} of 2" for n in range(3)]
    assert names_in(start)[1:] == ["alice", "bob", "greedy"]
    assert not any(line["place"] or line["figure"] for line in start["lines"])
    shown = {line["name"]: line["figure"] for line in last["lines"]}
    for row in rows:
        assert row["name"] == HOSTILE or shown[row["name"]] == f"{row['win_rate']:.1%}"


def test_a_long_run_has_several_boards_in_a_step(league, monkeypatch, tmp_path):
    monkeypatch.setattr(race, "MOST_STEPS", 1)
    data = Site(Views(Run.open(league)).of(HOST)).file("show-data.js")
    (tmp_path / "show-data.js").write_bytes(data)
    _, last = scenes_of(tmp_path, "race")
    assert last["lines"] == scenes_of(league / "report", "race")[-1]["lines"]


def test_a_bracket_names_a_round_only_after_the_one_before(knockout):
    scenes = scenes_of(knockout / "report", "bracket")
    decided = [scene for scene in scenes if scene["title"].endswith("is decided")]
    assert [len(names_in(scene)) for scene in decided] == [12, 6, 6 + 3, 6 + 3 + 2]
    champions = [[e["name"] for e in s["lines"] if e["fate"] == "champion"] for s in scenes]
    assert champions[-1] == [standings(knockout)["standings"][0]["name"]]
    assert not any(champions[:-1])
    for scene in decided:
        before = scenes[scenes.index(scene) - 1]["lines"]
        for line, last in zip(scene["lines"], before, strict=True):
            assert line["figure"].partition("+")[0] == last["figure"].partition("+")[0]


def test_the_places_come_from_the_last_to_the_first(knockout):
    scenes, places = scenes_of(knockout / "report", "places"), {}
    assert names_in(scenes[0]) == []
    for scene in scenes:
        places |= {line["name"]: line["place"] for line in scene["lines"][::-1] if line["name"]}
    rows = standings(knockout)["standings"]
    assert list(places.items()) == [(row["name"], row["rank"]) for row in reversed(rows)]
    assert len(names_in(scenes[-1])) == len(names_in(scenes[-2])) + 1


def test_a_champion_that_is_left_out_gets_no_star(knockout, tmp_path):
    champion = standings(knockout)["standings"][0]["name"]
    arbiter("report", knockout, "--exclude", champion, "--out", tmp_path)
    assert f"{champion} (left out)" in names_in(scenes_of(tmp_path, "bracket")[-1])
    assert "champion" not in str(payload(tmp_path / "show-data.js")["scenes"])


def test_an_entrants_show_has_aliases_and_opens_only_their_games(tmp_path):
    (tmp_path / "class.csv").write_text("id,name,alias\n1,amy,owl\n2,bob,fox\n3,cy,elk\n")
    for number in "123":
        (entry := tmp_path / "inbox" / number).mkdir(parents=True)
        (entry / "bot.sh").write_text(SH)
    bots = [{"each": "inbox/*", "roster": "class.csv"}]
    run, _ = run_match(tmp_path, games=4, bots=bots, sandbox=False, **SHORT)
    arbiter("report", run, "--for-each")
    report = run / "reports" / "amy"
    scenes = scenes_of(report, "race")
    assert names_in(scenes[0]) == ["elk", "fox", "owl"]
    assert "bob" not in (report / "show-data.js").read_text()
    offered = {scene["close"]["game"] for scene in scenes if scene["close"]}
    assert offered and offered <= replayed_games(report)


def test_only_a_finished_run_has_one(league, tmp_path):
    assert f"{tmp_path}/show.html" in arbiter("report", league, "--out", tmp_path).stderr
    (tmp_path / "stopped").mkdir()
    bots = [talker("alice", "hello", dies_in=3), "greedy"]
    run, _ = run_match(tmp_path / "stopped", games=40, bots=bots, on_fault="stop", status=1)
    assert "show.html" not in arbiter("report", run).stderr
    assert "show.html" not in (run / "report" / "index.html").read_text()
    assert not list(run.glob("report/show*"))


def test_it_is_played_paused_and_stepped_to_its_end(page, site, league):
    rows, heading = standings(league)["standings"], page.locator("#heading")
    page.clock.install(time=0)
    page.goto(f"{site}/index.html")
    page.click("nav >> text=Show")
    page.wait_for_selector(SHOW_READY)
    page.clock.pause_at(3600)
    assert "greedy" not in page.content()
    page.select_option("#length", label="1 minute")
    page.keyboard.press(" ")
    expect(heading).to_have_text("Board 0 of 2")
    page.clock.run_for(30_000)
    expect(heading).to_have_text("Board 1 of 2")
    page.keyboard.press(" ")
    page.clock.run_for(600_000)
    expect(heading).to_have_text("Board 1 of 2")
    assert page.locator("img, #injected").count() == 0
    assert page.evaluate("parseFloat(getComputedStyle(scene).fontSize)") >= 30

    with page.expect_popup() as opened:
        page.keyboard.press("g")
    game = page.inner_text("#close-game").split()[-1]
    expect(opened.value.locator("h1")).to_have_text(f"Game {game}")
    opened.value.close()

    page.keyboard.press("ArrowRight")  # the last board stays secret
    expect(page.locator("#places li")).to_have_text(["?"] * 4)
    page.keyboard.press(" ")
    page.clock.run_for(60_000)
    expect(page.locator("#end .champion .name")).to_have_text(rows[0]["name"])
    expect(page.locator("#sureness b")).to_have_text(chance(rows[0]["stronger_than_next"]))
    for key in ("Home", "ArrowRight", "Home"):
        page.keyboard.press(key)
    page.uncheck("#secret")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(heading).to_have_text("Board 2 of 2")
