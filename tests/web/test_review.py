"""The judge's values in the replay viewer, and who gets them."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.review.reviews import flawed, quick_review, short_run
from tests.support import arbiter
from tests.web.browsers import checked_page
from tests.web.runs import all_text, visit, watching

pytestmark = pytest.mark.slow

VALUES = '"values"'
DEAL = "4C,QC,5D,3H,7H,JH TC,9D,JD,QH,7S,QS"
BOTS = [flawed("pitch"), "greedy"]


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """The run, and a costly move with six options."""
    folder = tmp_path_factory.mktemp("reviewed")
    run = short_run(folder, BOTS, 2, DEAL)
    return run, quick_review(run, "pitch", "--games", 1)["positions"][0]


def test_a_link_shows_the_values_in_that_seats_view_and_the_open_one(page, reviewed):
    run, position = reviewed
    arbiter("report", run)
    page.set_viewport_size({"width": 390, "height": 844})
    link = f"{(run / 'report').as_uri()}/{position['link']}"
    page.goto(link)
    values = page.locator("#caption .judge .value")
    expect(values).to_have_count(6)
    shown = [float(text.split("%")[0].split()[-1]) for text in values.all_text_contents()]
    wanted = sorted(position["values"].values(), reverse=True)
    assert shown == pytest.approx([100 * each for each in wanted], abs=0.06)
    assert values.filter(has_text="(played)").count() == 1
    best = max(position["values"], key=position["values"].get)
    assert page.get_attribute("#caption .better [data-card]", "data-card") == best
    assert page.get_attribute(".held .better", "data-card") == best
    assert "played" not in page.inner_text("#caption .better")
    assert page.evaluate("caption.scrollHeight <= caption.clientHeight")

    open_view = link.partition("&seat=")[0]
    page.goto(f"{open_view}&seat={1 - position['seat']}")
    expect(page.locator(".judge")).to_have_count(0)
    page.goto(open_view)
    expect(values).to_have_count(6)


@pytest.fixture
def page_that_loses_a_game(browser):
    """Chromium reports the 404 of a replay's script in two ways."""
    yield from checked_page(browser, ("Failed to load resource", "Refused to execute script"))


def test_an_open_replay_learns_of_a_review_and_a_ruling(page_that_loses_a_game, reviewed, tmp_path):
    page, (original, position) = page_that_loses_a_game, reviewed
    run = shutil.copytree(original, tmp_path / "run", ignore=shutil.ignore_patterns("reviews.json"))
    with watching(run) as (_, url):
        visit(page, url + position["link"])
        expect(page.locator(".judge")).to_have_count(0)
        shutil.copy(original / "reviews.json", run)
        expect(page.locator("#caption .judge .value")).to_have_count(6)
        arbiter("disqualify", run, "pitch", "--reason", "It is a copy.")
        expect(page.locator("#missing")).to_contain_text("is no longer in these results")
        expect(page.locator("#viewer")).to_be_hidden()


@pytest.mark.parametrize(
    ("flags", "has_values"),
    [(["--public"], False), (["--for", "greedy"], False), (["--for", "pitch"], True)],
)
def test_only_the_bots_own_author_gets_them(reviewed, tmp_path, flags, has_values):
    arbiter("report", reviewed[0], *flags, "--out", tmp_path / "site")
    replays = all_text(tmp_path / "site" / "replays")
    assert '"steps"' in replays
    assert (VALUES in replays) == has_values


def one_file(run, position, folder, *flags):
    arbiter("replay", run, "--game", position["game"], "--html", folder / "game.html", *flags)
    return (folder / "game.html").read_text()


def test_a_file_for_the_other_seat_holds_none(reviewed, tmp_path):
    run, position = reviewed
    assert VALUES in one_file(run, position, tmp_path, "--seat", position["seat"])
    assert VALUES not in one_file(run, position, tmp_path, "--seat", 1 - position["seat"])


def test_the_values_of_a_game_that_went_another_way_are_not_shown(reviewed, tmp_path):
    run, position = reviewed
    other = short_run(tmp_path, BOTS, 2, DEAL.replace("QH", "AH"))
    shutil.copy(run / "reviews.json", other)
    assert VALUES not in one_file(other, position, tmp_path)
