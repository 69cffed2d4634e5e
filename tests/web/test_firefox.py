"""The main paths in a second browser: opening from disk, the keys and the addresses."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from tests.support import arbiter, standings, wait_until
from tests.web.browsers import find, says, texts
from tests.web.runs import FAULTED_GAME, watching


def press(firefox, *keys):
    ActionChains(firefox).send_keys(*keys).perform()


def test_the_report_opens_from_disk_and_its_links_lead_to_a_fault(firefox, site, league):
    firefox.get(f"{site}/index.html")
    names = [row["name"] for row in standings(league)["standings"]]
    assert texts(firefox, "#standings tbody th") == names
    find(firefox, "#row-2 a.name").click()
    find(firefox, "#fault-tile a").click()
    find(firefox, "#faults h3 a").click()
    find(firefox, "#games a.tag").click()
    says(firefox, "#caption", "alice forfeits and is placed last.")
    assert texts(firefox, "h1") == [f"Game {FAULTED_GAME}"]
    wait_until(lambda: len(texts(firefox, ".parting")) == 3)


def test_the_keys_step_and_the_address_follows(firefox, site):
    firefox.get(f"{site}/replay.html#game=1")
    says(firefox, "h1", "Game 1")
    press(firefox, *[Keys.RIGHT] * 6, Keys.LEFT)
    assert firefox.current_url.endswith("#game=1&step=5")
    Select(menu := find(firefox, "#view")).select_by_value("1")
    menu.send_keys(Keys.RIGHT)
    assert firefox.current_url.endswith("#game=1&step=6&seat=1")
    assert menu.get_attribute("value") == "1"
    find(firefox, "#link").click()
    says(firefox, "#link-note", "Link copied.")
    press(firefox, "n")
    says(firefox, "#log-heading", "Hand 2 of")
    find(firefox, "[data-action=previous-hand]").click()
    press(firefox, " ")
    assert find(firefox, "#autoplay").get_attribute("aria-pressed") == "true"
    press(firefox, Keys.END)
    says(firefox, "#caption", "wins")


def test_addresses_are_followed_or_named_as_wrong(firefox, site, league, games, tmp_path):
    firefox.get(f"{site}/replay.html#game=3&hand=2&seat=2")
    says(firefox, "h1", "Game 3")
    cards = firefox.find_elements("css selector", ".seat [data-card]")
    assert [card.get_attribute("data-card") for card in cards] == games[2]["hands"][1]["cards"][2]
    firefox.get(f"{site}/replay.html#game=3&seat=9")
    says(firefox, "#notice", "has no seat “9”")
    assert texts(firefox, ".seat [data-card]") == []
    firefox.get(f"{site}/replay.html#game=99")
    says(firefox, "#missing", "has no game 99.")
    firefox.get(f"{site}/games.html#bot=2&fault=crash")
    wait_until(lambda: texts(firefox, "#games th") == [str(FAULTED_GAME)])
    arbiter("replay", league, "--html", tmp_path / "game.html")
    firefox.get(f"{tmp_path.as_uri()}/game.html#hand=2")
    says(firefox, "#caption", "deals hand 2")


def test_a_live_page_notices_that_its_server_is_gone(firefox, league):
    with watching(league) as (_, url):
        firefox.get(url)
        says(firefox, "#live", "Finished")
    says(firefox, "#live", "Unreachable")
