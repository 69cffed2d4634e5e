"""One interface to both browsers, and the sweep of a page through every width."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from selenium.webdriver import ActionChains, Keys

from tests.support import ROOT
from tests.web.browsers import find

LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text()
_STYLES = "".join(path.read_text() for path in ROOT.glob("arbiter/**/assets/*.css"))
# A layout is most crowded at the first width that has it.
_FIRST_WIDTHS = {int(px) + 1 for px in re.findall(r"@media \(max-width: (\d+)px", _STYLES)}
WIDTHS = sorted({320, 360, 1280} | _FIRST_WIDTHS)
# The rule "region" is slow, and nothing that it finds is serious.
_AXE_OPTIONS = {
    "preload": False,
    "resultTypes": ["violations"],
    "rules": {"region": {"enabled": False}},
}


class Window:
    runs_axe = False
    """The markup and the colours are the same in each browser, so one is enough."""

    def layout_faults(self, widths, height=720):
        """Each overlap, broken word and sideways scroll, with the widths that have it."""
        found = {}
        for width in widths:
            self.resize(width, height)
            shown, faults = self.run(f"return [innerWidth, (() => {{ {LAYOUT_FAULTS} }})()]")
            assert shown == width
            for fault in faults:
                found.setdefault(fault, []).append(width)
        return found

    def faults(self, widths=WIDTHS, colours="light"):
        """The same, and what axe finds serious at the last width."""
        return self.layout_faults(widths) | (self.barriers(colours) if self.runs_axe else {})


class ChromiumWindow(Window):
    runs_axe = True

    def __init__(self, page):
        self._page = page
        page.emulate_media(reduced_motion="reduce")

    def leave(self):
        self._page.goto("about:blank")

    def open(self, url, ready):
        self._page.goto(url)
        self._page.wait_for_selector(ready)

    def step_on(self, times):
        for _ in range(times):
            self._page.keyboard.press("ArrowRight")

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def run(self, body):
        return self._page.evaluate(f"() => {{ {body} }}")

    def barriers(self, colours):
        self._page.emulate_media(color_scheme=colours)
        if not self.run("return 'axe' in window"):
            self._page.evaluate(Axe().axe_script)
        found = self._page.evaluate("async (how) => (await axe.run(how)).violations", _AXE_OPTIONS)
        return {
            each["id"]: [node["html"] for node in each["nodes"]]
            for each in found
            if each["impact"] in ("serious", "critical")
        }


class FirefoxWindow(Window):
    def __init__(self, driver):
        self._driver = driver

    def leave(self):
        self._driver.get("about:blank")

    def open(self, url, ready):
        self._driver.get(url)
        find(self._driver, ready)

    def step_on(self, times):
        ActionChains(self._driver).send_keys(Keys.RIGHT * times).perform()

    def resize(self, width, height):
        self._driver.browsing_context.set_viewport(
            context=self._driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def run(self, body):
        return self._driver.execute_script(body)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser_name(request):
    return request.param


@pytest.fixture
def window(request, browser_name):
    if browser_name == "chromium":
        return ChromiumWindow(request.getfixturevalue("page"))
    return FirefoxWindow(request.getfixturevalue("firefox"))
