"""Which tests `make quick` runs, and the order in which `make test` hands out the files.

`--quick` leaves out a test that is marked `slow`, and one that needs an outside program or a
cluster. Nobody marks the second kind: it is known by its fixtures, or by its call of `require`.
"""

import gc
from collections import Counter

import pytest

from tests import support

SLOW_FIXTURES = {"browser", "bubblewrap", "cluster", "firefox", "window"}
SLOW_FILES = {"tests/league/test_course.py", "tests/league/test_playing.py"}


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="only quick tests that need no outside program"
    )


def pytest_configure(config):
    support.is_quick = config.getoption("quick")


def pytest_itemcollected(item):
    if SLOW_FIXTURES.intersection(item.fixturenames) or item.location[0] in SLOW_FILES:
        item.add_marker("slow")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    slow = [item for item in items if item.get_closest_marker("slow")]
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    elif hasattr(config, "workerinput"):
        # The quick files go last, so that no worker is left alone with a long one at the end.
        counts = Counter(item.path for item in slow)
        items.sort(key=lambda item: -counts[item.path])


def pytest_collection_finish():
    gc.freeze()  # or each search for cycles goes through all the tests and their libraries
