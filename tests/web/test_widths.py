"""Each kind of page at every width, in both browsers. The server's are in tests/server."""

import pytest

from tests.web.runs import READY, SHOW_READY, reported, talker

NAMES = [
    "alice",
    "submission-team-10",
    "submission-team-11",
    "cs4410-autumn-bob-final-submission",
    "The Unbelievable Trumpeters",
    "Wolverhampton",
    "erin",
]
BOTS = [talker(name, "hello", dies_in=int(name == "alice")) for name in NAMES]
RUNS = {
    "seven": {"bots": BOTS, "players": 7, "games": 7},
    "benchmark": {"bots": BOTS[:2], "format": "benchmark", "field": BOTS[2:3], "games": 4},
    "knockout": {"bots": BOTS[1:6], "format": "knockout", "players": 2, "games": 2},
}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    return {
        name: reported(tmp_path_factory.mktemp(name), rules={"max_hands": 1}, **settings)[1]
        for name, settings in RUNS.items()
    }


@pytest.mark.parametrize(
    ("run", "address"),
    [("knockout", "index.html"), ("seven", "bot-1.html"), ("seven", "games.html")],
)
def test_a_page_of_a_report(window, sites, run, address):
    window.open(f"{sites[run]}/{address}", READY)
    assert window.faults() == {}


def test_the_widest_standings_and_that_a_fault_in_them_is_found(window, sites):
    window.open(f"{sites['benchmark']}/index.html", READY)
    assert window.faults(colours="dark") == {}
    window.run("""
        document.querySelector("h1").style = "width: 500px";
        document.querySelector("#row-1 .name").style = "display: block; width: 20px";
        document.querySelector("#standings h2").style = "margin-bottom: -30px";
        document.querySelector("nav a").replaceChildren();
    """)
    found = window.faults(widths=[320, 1280])
    assert found["sideways scroll"] == [320]
    assert found["broken word: alice, in row-1"] == [320, 1280]
    assert found["overlap: “Standings” and “Bot”"] == [320, 1280]
    assert ("link-name" in found) == window.runs_axe


def test_the_replay_and_that_its_table_and_buttons_fit_a_phone_together(window, sites):
    window.open(f"{sites['seven']}/replay.html#game=2&step=14", READY)
    assert window.faults() == {}
    parts = "[...document.querySelectorAll('.seat, .buttons')]"
    for width, height in [(390, 720), (320, 664), (844, 340), (667, 340)]:
        assert window.layout_faults([width], height) == {}
        boxes = window.run(f"return {parts}.map((each) => each.getBoundingClientRect().toJSON())")
        assert len(boxes) == 8 and all(0 <= box["top"] < box["bottom"] <= height for box in boxes)


@pytest.mark.parametrize(
    ("run", "scenes"),
    [("seven", [(0, None), (2, "race"), (9, "end")]), ("knockout", [(6, "bracket")])],
)
def test_the_show(window, sites, run, scenes):
    window.open(f"{sites[run]}/show.html", SHOW_READY)
    window.run("secret.checked = false")
    for steps, kind in scenes:
        window.step_on(steps)
        assert window.run("return scene.dataset.kind") == kind
        assert window.faults() == {}
        assert window.run("return document.documentElement.scrollHeight") == 720
