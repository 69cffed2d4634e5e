"""Long names and small screens."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from arbiter.report.short_names import LONGEST, short_names
from tests.web.runs import listed_games, reported, talker, visit

NAMES = [
    *(f"submission-team-{number}" for number in (1, 10, 11)),
    *(f"cs4410-autumn-{name}-final-submission-pitch" for name in ("alice", "alina", "bob")),
    "a" * 200,
]
# The names whose text is cut off by their own box or by one around it.
CUT_OFF = """() => [...document.querySelectorAll(".name")].filter((name) => {
  for (let box = name; box && !box.matches(".scroll, .log"); box = box.parentElement) {
    const clips = getComputedStyle(box).overflowX !== "visible";
    if (clips && box.scrollWidth > box.clientWidth + 1) return true;
  }
}).map((name) => name.textContent)"""


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    bots = [talker(name, "hello", dies_in=3 * (at == 0)) for at, name in enumerate(NAMES)]
    folder = tmp_path_factory.mktemp("crowd")
    return reported(folder, players=7, games=105, bots=bots, rules={"max_hands": 1})[1]


def boxes(page, query):
    return page.locator(query).evaluate_all("all => all.map(e => e.getBoundingClientRect())")


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return min(across, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])) > 0.5


@given(st.lists(st.tuples(*[st.sampled_from(["", "a" * 11, "a" * 25, "…", "b", " (1)"])] * 5)))
def test_no_two_names_have_the_same_short_one(parts):
    names = list(dict.fromkeys(map("".join, parts)))
    short = short_names(names)
    assert list(short) == names and len(set(short.values())) == len(names)
    assert all(short[name] == name for name in names if len(name) <= LONGEST)
    assert all(len(each) <= LONGEST + len(" (99)") for each in short.values())


def test_a_short_name_keeps_the_part_that_differs():
    assert list(short_names(NAMES[3:6]).values()) == [
        f"cs4…{name}…pitch" for name in ("alice", "alina", "bob")
    ]
    words = [(day, who) for day in ("monday", "friday") for who in ("alice", "bob")]
    short = short_names(f"cs4410-autumn-{day}-section-{who}-final-submission" for day, who in words)
    for (day, who), label in zip(words, short.values(), strict=True):
        assert day in label and who in label


@pytest.mark.parametrize("width", [320, 390, 1280])
def test_names_are_told_apart_and_no_page_scrolls_sideways(page, crowd, width):
    page.set_viewport_size({"width": width, "height": 664})
    for name, lists in {
        "index.html": ["#standings tbody", ".heat thead", ".heat tbody"],
        "bot-7.html": [],
        "games.html": ["#game-1"],
        "replay.html#game=3&step=40": ["#table", "#scores", "#sheet thead", "#rotation-1 ul"],
    }.items():
        visit(page, f"{crowd}/{name}")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert page.evaluate(CUT_OFF) == [], name
        for each in lists:
            assert len(set(page.locator(f"{each} .name").all_inner_texts())) == len(NAMES), each
    assert page.locator(".plate .number").all_inner_texts() == [f"seat {n}" for n in range(7)]


def test_a_phone_keeps_the_figures_and_the_names_of_rows(page, crowd):
    page.set_viewport_size({"width": 390, "height": 664})
    visit(page, f"{crowd}/index.html")
    for shown in ("th:text-is('Games')", "th:text-is('Faults')", "#row-1 a:text-is('105')", ".bad"):
        expect(page.locator(f"#standings {shown}")).to_be_visible()
    assert min(box["height"] for box in boxes(page, "a.tag, #faults a")) >= 24
    before = boxes(page, ".heat tbody th")
    assert page.locator(".heat-frame").evaluate(
        "frame => (frame.scrollLeft = 999, frame.scrollLeft)"
    )
    assert [box["left"] for box in boxes(page, ".heat tbody th")] == [b["left"] for b in before]


@pytest.mark.parametrize("width", [320, 390])
def test_on_a_phone_the_caption_is_in_view_and_no_cards_overlap(page, crowd, width):
    page.set_viewport_size({"width": width, "height": 664})
    visit(page, f"{crowd}/replay.html#game=1&step=14")
    assert all(box["bottom"] <= 664 for box in boxes(page, "#caption, .buttons"))
    assert page.locator(".played .card").count() == 7
    parts = boxes(page, ".played") + boxes(page, ".seat")
    assert not [pair for pair in combinations(parts, 2) if overlap(*pair)]


def test_on_a_phone_the_score_sheet_shows_the_scores(page, crowd):
    page.set_viewport_size({"width": 390, "height": 664})
    visit(page, f"{crowd}/replay.html#game=1")
    assert page.locator(".sheet").evaluate("sheet => sheet.scrollWidth - sheet.clientWidth") <= 0


def test_a_list_marks_the_chosen_bot_and_can_be_paged_from_below(page, crowd):
    visit(page, f"{crowd}/games.html#bot=submission-team-10")
    assert page.locator("#games .chosen .name").all_inner_texts() == ["submission-team-10"] * 100
    page.click("#pager-below >> text=Later")
    assert listed_games(page) == list(range(101, 106))
    expect(page.locator("#game-101")).to_be_in_viewport()
    expect(page.locator("#later")).to_be_focused()
    expect(page.locator("#later")).to_be_in_viewport()
    visit(page, f"{crowd}/bot-1.html")
    page.click("#fault-tile")
    expect(page.locator("#faults h2")).to_be_in_viewport()
    page.click("#faults h3 a")
    expect(page.locator("#games th")).to_have_text(["3"])
