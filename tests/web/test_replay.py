"""The replay's words, keys and addresses."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import arbiter, export
from tests.web.runs import listed_games, open_seats, reported, step_of, talker, visit


@pytest.fixture(scope="module")
def two_faults(tmp_path_factory):
    bots = ["greedy", "random", talker("alice", "a", dies_in=1), talker("bob", "b", dies_in=1)]
    run, site = reported(tmp_path_factory.mktemp("faults"), games=4, bots=bots)
    return site, export(run)


def test_each_fault_has_its_own_link_and_its_forfeit_is_told(page, two_faults):
    site, games = two_faults
    first, second = (games[0]["bots"][fault["seat"]] for fault in games[0]["faults"])
    caption = page.locator("#caption")
    visit(page, f"{site}/replay.html#game=1&step=fault")
    expect(caption).to_contain_text(f"{first} forfeits and is placed last. The arbiter makes")
    expect(page.locator("#scores li:has-text('forfeit') .name")).to_have_text([first])
    for start, link in [
        ("index.html", f"#faults li:has-text('{second}') a:text('game 1')"),
        (f"bot-{3 if second == 'alice' else 4}.html", "#faults a:text('game 1')"),
        ("games.html", f"#game-1 li:has-text('{second}') a:text('crash, forfeit')"),
        ("replay.html#game=2", f"#rotation-1 li:has-text('{second}') a.tag"),
    ]:
        visit(page, f"{site}/{start}")
        page.click(link)
        expect(caption).to_contain_text(f"{second} forfeits and is placed last, with {first}.")
    assert "\nTraceback:\n  in line 3\n" in page.inner_text("#log pre >> nth=-1")
    page.keyboard.press("End")
    expect(caption).to_contain_text(re.compile("(alice and bob|bob and alice) forfeit and are"))


def test_under_autoplay_nobody_forfeits(page, tmp_path):
    bots = ["greedy", talker("alice", "a", dies_in=1)]
    _, site = reported(tmp_path, players=2, games=2, bots=bots, on_fault="autoplay")
    visit(page, f"{site}/replay.html#game=1&step=fault")
    expect(page.locator("#caption")).to_contain_text("rest of the game, and the result counts.")
    page.keyboard.press("End")
    expect(page.locator("#caption")).to_contain_text("The arbiter played on for alice")
    assert "forfeit" not in page.inner_text("main")


@pytest.mark.parametrize(
    ("address", "words", "seats"),
    [
        ("seat=4", "no seat “4”, so no cards are open", []),
        ("seat=-1", "no seat “-1”", []),
        ("seat=length", "no seat “length”", []),
        ("seat=1x", "no seat “1x”", []),
        ("seat=", "no seat “”", []),
        ("saet=1", "“saet”, which means nothing", []),
        ("step=4,seat=2", "No cards are open", []),
        ("seat=1&by=2", "“by” is not used", [1]),
        ("seat=1&hand=1&step=3", "the step is not used", [1]),
        ("seat=1&hand=0", "no hand “0”, so this is its start", [1]),
        ("seat=1&step=soon", "no step “soon”", [1]),
        ("seat=1&step=99999", "no step 99999, so this is its end", []),
        ("seat=1&step=fault", "has no fault, so", [1]),
    ],
)
def test_a_wrong_address_is_named_and_opens_no_cards(page, site, address, words, seats):
    visit(page, f"{site}/replay.html#game=1&{address}")
    expect(page.locator("#notice")).to_contain_text(words)
    assert open_seats(page) == seats
    page.keyboard.press("Home")
    expect(page.locator("#notice")).to_be_hidden()
    page.reload()
    page.wait_for_selector("#seat-0")
    assert open_seats(page) == ([1] if address.startswith("seat=1&") else [])


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("bot=99", "no bot “99”"),
        ("fault=fire", "no fault “fire”"),
        ("board=x", "no board “x”"),
        ("result=won", "needs a bot"),
        ("page=5", "no page 5"),
        ("colour=red", "“colour”, which means nothing"),
    ],
)
def test_a_wrong_filter_is_named(page, site, games, address, words):
    visit(page, f"{site}/games.html#{address}")
    expect(page.locator("#notice")).to_contain_text(words)
    assert len(listed_games(page)) == len(games)
    page.select_option("[name=fault]", "any")
    expect(page.locator("#notice")).to_be_hidden()


def test_a_name_comes_before_a_number_and_a_hand_can_be_thrown_in(page, tmp_path):
    passes = "while read -r word id _; do case $word in hello) echo ready;; "
    passes += "ask) echo move $id pass;; esac; done"
    bots = [{"name": name, "command": ["sh", "-c", passes]} for name in ("2", "bob")]
    rules = {"max_hands": 1, "all_pass": "redeal"}
    _, site = reported(tmp_path, players=2, games=2, bots=bots, rules=rules)
    visit(page, f"{site}/games.html#bot=2")
    expect(page.locator("#games .chosen .name")).to_have_text(["2", "2"])
    page.goto(f"{site}/bot-2.html")
    page.click("text=its games")
    expect(page.locator("#games .chosen .name")).to_have_text(["bob", "bob"])
    visit(page, f"{site}/replay.html#game=1&step=1")
    expect(page.locator("#trump")).to_have_text("bidding")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#trump")).to_have_text("thrown in")


def test_a_game_that_is_not_there_is_named(page_with_outages, site):
    for text, words in [("99", "has no game 99."), ("1x", "has no game “1x”.")]:
        page_with_outages.goto(f"{site}/replay.html#game={text}")
        expect(page_with_outages.locator("#missing")).to_contain_text(words)


def test_a_link_to_a_rotation_that_ended_earlier_says_so(page, site, games):
    short, *_, long = sorted(games[:4], key=lambda game: len(game["hands"]))
    last, hand = len(short["hands"]), len(long["hands"])
    assert last < hand
    visit(page, f"{site}/replay.html#game={long['game']}&hand={hand}")
    rotation = page.locator(f"#rotation-{short['game']}")
    expect(rotation).to_contain_text(f"This game ended in hand {last}.")
    rotation.locator(".outcome a").click()
    expect(page.locator("#notice")).to_contain_text(f"in hand {last}, so it has no hand {hand}")


def test_the_rotations_show_where_the_bots_parted(page, site, games):
    suits = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
    ours = games[4]["hands"][1]
    for game in games[5:]:
        visit(page, f"{site}/replay.html#game=5&hand=2")
        hand, rotation = game["hands"][1], page.locator(f"#rotation-{game['game']}")
        bids = [bid if bid == "pass" else f"bid {bid}" for _, bid in sorted(hand["bids"])]
        expect(rotation.locator(".bid")).to_have_text(bids)
        names = rotation.locator("li .name").evaluate_all("all => all.map(each => each.title)")
        assert names == game["bots"]
        was_set = hand["scores"][hand["pitcher"]] < game["hands"][0]["scores"][hand["pitcher"]]
        outcome = f"in {suits[hand['trump']]} {'set' if was_set else 'made'}"
        expect(rotation.locator(".outcome")).to_contain_text(outcome)

        moves = zip(ours["bids"] + ours["plays"], hand["bids"] + hand["plays"], strict=False)
        same = next(at for at, (one, other) in enumerate(moves) if one != other)
        rotation.locator(".parting a").first.click()
        expect(page.locator("h1")).to_have_text(f"Game {game['game']}")
        expect(page.locator("#log-heading")).to_contain_text("Hand 2 of")
        expect(page.locator("#log > li")).to_have_count(1 + same + 1)


def test_no_control_keeps_the_keys(page, site):
    visit(page, f"{site}/replay.html#game=1")
    for menu, choice in [("#view", "1"), ("#speed", "1600")]:
        for key, step in [("ArrowRight", 1), ("Home", 0)]:
            page.focus(menu)
            page.select_option(menu, choice)
            page.keyboard.press(key)
            assert (step_of(page), page.input_value(menu), open_seats(page)) == (step, choice, [1])
    page.click("[data-action=next-hand]")
    page.keyboard.press(" ")
    expect(page.locator("#autoplay")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Home")
    page.focus("[data-action=next-move]")  # as with Tab
    page.keyboard.press(" ")
    assert (step_of(page), page.get_attribute("#autoplay", "aria-pressed")) == (1, "false")


def test_the_address_keeps_up_and_the_link_is_copied(page, site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, f"{site}/replay.html#game=1&seat=2")
    for step in range(1, 31):
        page.keyboard.press("ArrowRight")
        assert page.evaluate("location.hash") == f"#game=1&step={step}&seat=2"
    # More changes than a browser allows.
    page.evaluate("""() => { for (let n = 0; n < 201; n++)
        document.querySelector(`[data-action=${n % 2 ? "previous" : "next"}-move]`).click(); }""")
    link = f"{site}/replay.html#game=1&step=31&seat=2"
    expect(page).to_have_url(link)
    page.click("#link")
    expect(page.locator("#link-note")).to_have_text("Link copied.")
    assert page.evaluate("navigator.clipboard.readText()") == link


def test_a_page_can_go_to_standard_output_and_holds_only_its_game(page, league, tmp_path):
    done = arbiter("replay", league, "--seat", 1, "--html", "-", cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    arbiter("replay", league, "--seat", 1, "--html", "./-", cwd=tmp_path)
    assert (tmp_path / "-").read_text() == done.stdout
    file = (tmp_path / "-").rename(tmp_path / "game.html")
    visit(page, f"{file.as_uri()}#game=2&seat=0")
    notice = "This file holds only game 1. This file holds only what seat 1 saw."
    expect(page.locator("#notice")).to_have_text(notice)
