"""Chromium and Firefox, as fixtures for any test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

from tests.support import require, wait_until

PATIENCE_MS = 90_000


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
    yield from checked_page(browser, ())


@pytest.fixture
def page_with_outages(browser):
    """The same, for a test in which a request is meant to fail."""
    yield from checked_page(browser, "Failed to load resource")


def checked_page(browser, allowed):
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
    browser.clear_cookies()
    assert problems == []


@pytest.fixture(scope="module")
def firefox():
    program = "firefox" if shutil.which("firefox") else "firefox-esr"
    require(program, "geckodriver")
    options = FirefoxOptions()
    options.binary_location = shutil.which(program)
    options.add_argument("-headless")
    options.enable_bidi = True  # only that can make a page as narrow as a phone
    with Firefox(options, FirefoxService(shutil.which("geckodriver"))) as driver:
        yield driver


def texts(firefox, query):
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
    return firefox.execute_script(script, query) or []  # None while it goes to another page


def find(firefox, query):
    return wait_until(lambda: firefox.find_elements("css selector", query))[0]


def says(firefox, query, words):
    wait_until(lambda: words in "".join(texts(firefox, query)))
