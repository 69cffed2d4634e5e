import shutil
import socket
import subprocess
import sys

import psutil
import pytest
from distributed import Security

from tests.cluster.gated import BOT, entrant, exported
from tests.support import (
    ARBITER,
    ROOT,
    arbiter,
    require_sandbox,
    run_match,
    standings,
    wait_until,
    write_match,
)


def test_a_run_that_loses_a_worker_exports_what_a_local_run_does(tmp_path, cluster):
    gate = tmp_path / "gate"
    gate.mkdir()
    bot = entrant(tmp_path, env={"GATE": str(gate)})
    bot["build"] += ' && echo "$PWD" >> "$GATE/builds"'
    settings = {"players": 3, "games": 24, "rules": {"max_hands": 6}, "clock": {"move": "none"}}
    match = write_match(tmp_path, bots=[bot, "greedy", "random"], compress=True, **settings)
    cluster.start_scheduler()
    doomed, survivor = cluster.start_worker(), cluster.start_worker(threads=2)

    command = [*ARBITER, "run", match, "--out", "far", "--scheduler", cluster.address]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_until(lambda: len(list(gate.glob("at.*"))) == 3)
            assert len(survivor.children()) == 2  # a child process for each thread's sitting
            orphans = doomed.children(recursive=True)
            doomed.kill()
            wait_until(lambda: not any(map(is_alive, orphans)))
        finally:
            (gate / "open").touch()
        assert run.wait(180) == 0, run.stderr.read()

    builds = (gate / "builds").read_text().splitlines()
    assert len(builds) == 2  # once on each worker
    assert all(place.startswith(str(cluster.folder)) for place in builds)
    assert not (tmp_path / "mine" / "built.sh").exists()
    assert "taken up again" in (tmp_path / "far" / "events.log").read_text()
    assert not survivor.children()
    assert not list(cluster.folder.glob("worker-2/**/built.sh"))
    assert {path.suffix for path in (tmp_path / "far" / "transcripts").iterdir()} == {".gz"}

    arbiter("run", match, "--out", "near", cwd=tmp_path)
    assert exported(tmp_path / "far") == exported(tmp_path / "near")
    assert standings(tmp_path / "far")["games"] == 24


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_run_moves_between_this_machine_and_a_cluster(tmp_path, cluster):
    cluster.start_scheduler()
    cluster.start_worker(threads=2)
    there = ("--scheduler", cluster.address)
    broken = {"name": "broken", "command": "false", "build": "echo no compiler; exit 3"}
    bots = [entrant(tmp_path), "greedy", broken]
    run, done = run_match(tmp_path, *there, "--skip-broken", bots=bots, players=2, games=12)
    assert "no compiler" in done.stderr
    whole = exported(run)

    transcript = min((run / "transcripts").iterdir())
    for where in (there, ()):
        transcript.write_bytes(transcript.read_bytes()[: transcript.stat().st_size // 2])
        assert exported(run) != whole
        arbiter("resume", run, *where)
        assert exported(run) == whole


def test_a_sequential_test_ends_at_the_same_board_as_here(tmp_path, cluster):
    cluster.start_scheduler()
    worker = cluster.start_worker(threads=2)
    match = write_match(tmp_path, format="sprt", players=2, bots=["greedy", "random"])
    arbiter("run", match, "--out", "far", "--scheduler", cluster.address, cwd=tmp_path)
    wait_until(lambda: not worker.children())
    arbiter("run", match, "--out", "near", cwd=tmp_path)
    assert exported(tmp_path / "far") == exported(tmp_path / "near")


def test_the_sandbox_holds_on_a_worker(tmp_path, cluster):
    require_sandbox()
    cluster.start_scheduler()
    cluster.start_worker(env={"WORKER_SECRET": "swordfish"})
    (tmp_path / "secret").write_text("swordfish\n")
    probe = f'echo "saw $WORKER_SECRET $(cat {tmp_path}/secret 2>/dev/null)." >&2\n'
    bot = entrant(tmp_path)
    (tmp_path / "mine" / "source.sh").write_text(probe + BOT)
    for sandbox, seen in ((False, "saw swordfish swordfish."), (True, "saw  .")):
        settings = {"bots": [bot, "random"], "players": 2, "games": 2, "sandbox": sandbox}
        run, _ = run_match(tmp_path, "--scheduler", cluster.address, **settings)
        assert seen in arbiter("replay", run).stdout
        shutil.rmtree(run)


def test_a_worker_with_another_version_is_named(tmp_path, cluster):
    other = tmp_path / "other"
    shutil.copytree(ROOT / "arbiter", other / "arbiter")
    (other / "arbiter" / "__init__.py").write_text('__version__ = "0.0.1"\n')
    cluster.start_scheduler()
    cluster.start_worker(env={"PYTHONPATH": str(other)})
    run, done = run_match(tmp_path, "--scheduler", cluster.address, bots=["random"], status=2)
    assert "tcp://127.0.0.1:" in done.stderr
    assert "version 0.0.1" in done.stderr
    assert not run.exists()


def test_tls_lets_in_only_those_with_a_certificate(tmp_path, cluster):
    def flags(name):
        made = Security.temporary()
        (tmp_path / f"{name}.crt").write_text(made.tls_client_cert)
        (tmp_path / f"{name}.key").write_text(made.tls_client_key)
        crt, key = (str(tmp_path / f"{name}.{end}") for end in ("crt", "key"))
        return ["--tls-ca-file", crt, "--tls-cert", crt, "--tls-key", key]

    cluster.tls = flags("ours")
    cluster.start_scheduler()
    cluster.start_worker()
    assert cluster.address.startswith("tls://")
    there, settings = ("--scheduler", cluster.address), {"bots": ["random"], "games": 4}
    _, refused = run_match(tmp_path, *there, *flags("foreign"), **settings, status=2)
    assert "can't reach" in refused.stderr
    run, _ = run_match(tmp_path, *there, *cluster.tls, **settings)
    assert standings(run)["complete"]


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_is_a_clear_error(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        run, done = run_match(tmp_path, "--scheduler", address, bots=["random"], status=2)
    assert f"can't reach a Dask scheduler at {address}" in done.stderr
    assert not run.exists()


def test_without_dask_the_extra_is_named(tmp_path):
    start = "import sys; sys.modules['distributed'] = None; import arbiter.__main__"
    command = [sys.executable, "-c", start, "run", "--bot", "random", "--scheduler", "127.0.0.1:1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "extra `cluster`" in done.stderr


def test_a_cluster_plays_the_same_snapshots(tmp_path, cluster):
    cluster.start_scheduler()
    cluster.start_worker()
    bots = [entrant(tmp_path, snapshot=True), "random"]
    run, _ = run_match(tmp_path, "--scheduler", cluster.address, bots=bots, players=2, games=4)
    whole = exported(run)
    assert not (tmp_path / "mine/built.sh").exists()
    shutil.rmtree(tmp_path / "mine")
    for where in (("--scheduler", cluster.address), ()):
        max((run / "transcripts").iterdir()).unlink()
        arbiter("resume", run, *where)
        assert exported(run) == whole
    assert all(start["machines"] for start in standings(run)["starts"])
