import os

import pytest
from hypothesis import HealthCheck, settings

from arbiter.cli.common import load_numpy
from tests.warm_start import run_warm

pytest_plugins = ["tests.tiers", "tests.web.browsers", "tests.web.windows"]

load_numpy()  # with more threads, the simulations take three times as long on a busy machine

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_store(tmp_path_factory):
    """Keeps the tests' snapshots out of the user's cache."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def warm_process():
    """Started before any test, so that none takes it for a process that was left behind."""
    run_warm(["--version"], None, 180)
