import json

from benchmarks.cheats import write_original
from tests.support import arbiter, run_match


def test_an_audit_asks_and_plays_on_a_cluster(tmp_path, cluster):
    for name, seed in (("ann", 1), ("bob", 1), ("cy", 2)):
        write_original(tmp_path / name, "python", seed, is_disguised=name == "bob")
    run, _ = run_match(tmp_path, bots=["ann", "bob", "cy"], players=2, games=4)
    cluster.start_scheduler()
    cluster.start_worker(threads=1)
    flags = ("--scheduler", cluster.address, "--games", 8, "--format", "json")
    found = json.loads(arbiter("audit", run, *flags, status=1).stdout)
    assert [each["bots"] for each in found["copies"]] == [["ann", "bob"]]
    assert found["notes"] == [] and 0 < found["fresh_games"] <= 8
