import pytest

from tests.support import arbiter, export, run_match
from tests.web.runs import FAULTED_GAME, HOSTILE, MARKUP, SEED, talker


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
