"""From an invitation to a replay, in two browsers and through a real proxy."""

import os
import socket
import subprocess
from contextlib import contextmanager

import pytest
import urllib3
from playwright.sync_api import expect

from tests.server.contests import BROKEN, Contest, bot
from tests.support import ROOT, require, wait_until
from tests.web.browsers import find, says

HOSTILE = "<img src=x onerror=alert(1)>.sh"


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / HOSTILE).write_text("echo '<script>alert(2)</script>' >&2\n" + BROKEN)
    (folder / "good.sh").write_text(bot("mine"))
    with Contest(folder, deadline="2098-01-01T12:00Z").serving() as contest:
        yield contest


@contextmanager
def behind_caddy(contest, folder):
    """With the Caddyfile of the docs, but on the loopback and without HTTPS."""
    require("caddy")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"http://127.0.0.1:{probe.getsockname()[1]}"
    text = (ROOT / "docs/serving.md").read_text().partition("```caddy\n")[2].partition("```")[0]
    text = text.replace("contest.example.org", address).replace("127.0.0.1:8643", contest.url[7:-1])
    (folder / "Caddyfile").write_text("{\nadmin off\ndefault_bind 127.0.0.1\n}\n" + text)
    home = os.environ | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))

    def answers():
        with socket.socket() as line:
            return line.connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))) == 0

    with subprocess.Popen(
        ["caddy", "run"], cwd=folder, env=home, stderr=subprocess.DEVNULL
    ) as caddy:
        try:
            wait_until(lambda: answers() or caddy.poll() is not None)
            yield f"{address}/pitch/"
        finally:
            caddy.terminate()


def test_in_chromium_on_a_phone_through_a_proxy(contest, page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    with behind_caddy(contest, tmp_path) as url:
        assert urllib3.request("GET", url[:-1]).url.endswith("/pitch/")
        page.goto(contest.link("Amy").replace(contest.url, url))
        expect(page.locator("#outcome")).to_contain_text("You have handed in nothing yet")
        assert page.url == f"{url}me.html" and page.context.cookies()[0]["path"] == "/pitch"
        expect(page.locator("#glance time")).to_contain_text("2098")
        for file, outcome in ((HOSTILE, f"{HOSTILE} is rejected"), ("good.sh", "is version 1")):
            page.set_input_files("#upload input", contest.folder / file)
            page.click("#upload button")
            expect(page.locator("#upload output")).to_contain_text("Your receipt is")
            expect(page.locator("#outcome")).to_contain_text(outcome)
            expect(page.locator("main")).to_contain_text("<script>alert(2)</script>")
        expect(page.locator("#strength")).to_contain_text("Version 1 is rated")
        page.fill("#practice input", "2")
        page.click("#practice button")
        expect(page.locator("#practices")).to_contain_text("replays")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.locator("#games a").first.click()
        page.wait_for_selector("#seat-0")
        page.keyboard.press("End")
        expect(page.locator("main")).to_contain_text("mine-")
        page.goto("about:blank")


def test_in_firefox(contest, firefox):
    firefox.get(contest.link("Cy"))
    says(firefox, "#outcome", "You have handed in nothing yet")
    for file, outcome in ((HOSTILE, "is rejected"), ("good.sh", "is version 1")):
        find(firefox, "#upload input").send_keys(str(contest.folder / file))
        find(firefox, "#upload button").click()
        says(firefox, "#outcome", outcome)
    says(firefox, "#strength", "Version 1 is rated")
    firefox.get(find(firefox, "#games a").get_attribute("href") + "&step=20")
    says(firefox, "main", "mine-")


def test_joining_and_the_staffs_page(contest, page):
    contest.invite("--open")
    contest.invite("--staff", "Kim")
    page.goto(contest.link(""))
    page.fill("#join input", "<b>Owls</b>")
    page.click("#join button")
    page.click("#join output a")
    expect(page.locator("h1")).to_have_text("<b>Owls</b>")
    page.goto(contest.link("Kim"))
    expect(page.locator("#entrants")).to_contain_text("<b>Owls</b>")
    page.select_option("#to-extend", "Di Dunn")
    page.fill("#extend input", "2099-03-04T05:06")
    page.click("#extend button")
    expect(page.locator("#log")).to_contain_text("Kim moved the deadline of Di Dunn to 2099-03-0")
    page.click("#entrants a >> text=Di Dunn")
    expect(page.locator("#glance time")).to_contain_text("2099")
    expect(page.locator("#upload")).to_have_count(0)


@pytest.fixture(scope="module")
def full_pages(contest):
    """An entrant with two versions, a rejected entry and games; and staff."""
    contest.invite("--staff", "Lee")
    for source in (bot("one"), bot("two"), BROKEN):
        contest.upload("Di", source, "my-final-submission.sh")
    contest.first_game("Di")


def test_the_pages_at_every_width(contest, full_pages, window):
    for url, ready in [
        (f"{contest.url}signin.html", "#signing"),
        (contest.link("Lee"), "#entrants"),
        (contest.link("Di"), "#games li"),
    ]:
        window.open(url, ready)
        assert window.faults() == {}, ready
    window.open(window.run("return document.querySelector('#versions a').href"), "#versions")
    assert window.faults() == {}
    assert window.run("scrollTo(0, 999); return scrollY > 48 && live.getBoundingClientRect().y > 0")
    window.leave()
