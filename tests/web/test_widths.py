"""Each kind of page at every width, in both browsers. The server's are in tests/server."""

import pytest

from tests.support import arbiter, write_match
from tests.web.runs import READY, reported, talker, watching
from tests.web.windows import ChromiumWindow

NAMES = [
    "alice",
    "submission-team-10",
    "submission-team-11",
    "cs4410-autumn-bob-final-submission",
    "The Unbelievable Trumpeters",
    "Wolverhampton",
    "erin",
]
BOTS = [talker(name, "hello", dies_in=int(at == 0)) for at, name in enumerate(NAMES)]
QUICK = {"rules": {"max_hands": 1}, "games": 2, "players": 2}
RUNS = {
    "seven": {"bots": BOTS, "players": 7, "games": 7},
    "benchmark": {"bots": BOTS[:2], "format": "benchmark", "field": BOTS[2:3], "players": 4},
    "knockout": {"bots": BOTS, "format": "knockout"},
    "swiss": {"bots": BOTS[:4], "format": "swiss", "rounds": 2},
    "sprt": {"bots": BOTS[1:3], "format": "sprt"},
}
SHOW_READY = "#start:enabled"


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    return {
        name: reported(tmp_path_factory.mktemp(name), **QUICK | settings)[1]
        for name, settings in RUNS.items()
    }


@pytest.mark.parametrize(
    ("run", "address"),
    [
        *((run, "index.html") for run in RUNS),
        ("seven", "bot-1.html"),
        ("seven", "games.html"),
        ("seven", "replay.html#game=2&step=14"),
        ("benchmark", "replay.html#game=1&step=28"),
    ],
)
def test_a_page_of_a_report(window, sites, run, address):
    window.open(f"{sites[run]}/{address}", READY)
    assert window.faults() == {}


def test_the_live_pages_of_a_league(window, tmp_path):
    league = tmp_path / "league"
    terms = write_match(tmp_path, sandbox=False, bots=["greedy"], players=2, rules=QUICK["rules"])
    arbiter("league", "new", league, terms)
    for bot in ("random", "greedy"):
        arbiter("league", "add", league, bot, "--name", NAMES[1])
        arbiter("league", "play", league, "--games", 4, "--jobs", 1)
    with watching(league) as (_, url):
        window.open(f"{url}bot-3.html", "#live-note code")
        assert window.faults() == {}
        window.run("scrollTo(0, 9999)")
        assert window.run("return scrollY > 48 && live.getBoundingClientRect().top >= 0")
        window.leave()


def test_each_kind_of_scene_of_the_show(window, sites):
    window.open(f"{sites['seven']}/show.html", SHOW_READY)
    assert window.faults() == {}
    for run, kind, steps in [
        ("swiss", "race", 2),
        ("knockout", "bracket", 7),
        ("seven", "end", 12),
    ]:
        window.open(f"{sites[run]}/show.html", SHOW_READY)
        window.step_on(steps)
        assert window.run("return scene.dataset.kind") == kind
        assert window.faults() == {}


@pytest.mark.parametrize(("width", "height"), [(390, 720), (320, 664), (844, 340), (667, 340)])
def test_the_table_and_the_buttons_fit_a_phone_together(window, sites, width, height):
    window.resize(width, height)
    window.open(f"{sites['seven']}/replay.html#game=2&step=14", READY)
    assert window.layout_faults(height, [width]) == {}
    parts = "[...document.querySelectorAll('.seat, .buttons')]"
    boxes = window.run(f"return {parts}.map((each) => each.getBoundingClientRect().toJSON())")
    assert len(boxes) == 8 and all(box["top"] >= 0 and box["bottom"] <= height for box in boxes)


@pytest.mark.parametrize(
    ("query", "style", "fault", "widths"),
    [
        ("h1", "width: 500px", "sideways scroll", [320]),
        ("#row-1 .name", "display: block; width: 20px", "broken word: alice", [320, 1280]),
        ("#standings h2", "margin-bottom: -30px", "overlap: “Standings”", [320, 1280]),
    ],
)
def test_the_sweep_finds_a_fault_that_is_put_in(window, sites, query, style, fault, widths):
    window.open(f"{sites['seven']}/index.html", READY)
    window.run(f"document.querySelector('{query}').style = '{style}'")
    found = window.layout_faults(widths=[320, 1280])
    assert sorted({at for each in found if each.startswith(fault) for at in found[each]}) == widths


def test_axe_finds_a_fault_that_is_put_in(page, sites):
    window = ChromiumWindow(page)
    window.open(f"{sites['seven']}/show.html", SHOW_READY)
    window.run("start.replaceChildren()")
    assert "button-name in light" in window.barriers()
