"""The starters, as `new` writes them, pass `check` and play each other in the sandbox."""

import pytest

from tests.starters.test_starters import TOOLCHAINS
from tests.support import arbiter, require, require_sandbox, run_match, standings
from tests.workshop.benches import checked, with_status

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("language", TOOLCHAINS)
def test_a_starter_passes_every_check(language, tmp_path):
    require(*TOOLCHAINS[language])
    arbiter("new", language, tmp_path)
    found = checked(".", cwd=tmp_path)
    assert with_status(found, "skip") == []
    assert found["warnings"] == []


def test_all_build_and_play_one_confined_match(tmp_path):
    require_sandbox()
    require(*(tool for tools in TOOLCHAINS.values() for tool in tools))
    for language in TOOLCHAINS:
        arbiter("new", language, tmp_path / "submissions" / language)
    field = [{"each": "submissions/*"}]
    run, _ = run_match(tmp_path, sandbox=True, games=4, duplicate=False, bots=field)
    rows = standings(run)["standings"]
    assert sorted(row["name"] for row in rows) == sorted(TOOLCHAINS)
    assert all(row["games"] >= 4 and row["faults"] == 0 for row in rows)
