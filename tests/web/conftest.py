import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import arbiter, export, require, run_match
from tests.web.runs import FAULTED_GAME, HOSTILE, MARKUP, SEED, talker

PATIENCE_MS = 90_000


@pytest.fixture(scope="session")
def league(tmp_path_factory):
    """Two boards of four bots, with a crash, hostile markup and a dropped bot; and its report."""
    bots = [
        "greedy",
        talker("alice", "secret-of-alice", dies_in=FAULTED_GAME),
        talker("bob", "secret-of-bob"),
        talker(HOSTILE, MARKUP),
        {"name": "broken", "command": "./secret-program"},
    ]
    folder = tmp_path_factory.mktemp("league")
    run, _ = run_match(folder, "--skip-broken", name=MARKUP, seed=SEED, games=8, bots=bots)
    arbiter("report", run)
    return run


@pytest.fixture(scope="session")
def games(league):
    return export(league)


@pytest.fixture(scope="session")
def site(league):
    return (league / "report").as_uri()


# Playwright keeps an event loop running in this thread, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    """One window of Chromium. A test gets a tab of it, which costs much less than a window."""
    require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        window = browser.new_context()
        window.new_page()  # a window closes with its last tab
        yield window
        browser.close()


@pytest.fixture
def page(browser):
    """A page that fails its test on a console error, a dialog or an outside request."""
    yield from _checked_page(browser, ())


@pytest.fixture
def page_with_outages(browser):
    """The same, for a test in which a request is meant to fail."""
    yield from _checked_page(browser, "Failed to load resource")


def _checked_page(browser, allowed):
    problems = []

    def check_request(request):
        if not request.url.startswith(("file:", "data:", "http://127.0.0.1:")):
            problems.append(request.url)

    def check_message(message):
        if message.type == "error" and not message.text.startswith(allowed):
            problems.append(message.text)

    page = browser.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("console", check_message)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", check_request)
    yield page
    page.close()
    browser.clear_permissions()
    assert problems == []
