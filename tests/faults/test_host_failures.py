"""When the host can't start a bot, the run waits or stops, and no game is lost."""

import os
import resource
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import psutil
import pytest

from arbiter.entries.prepare import ready_program
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import HostError
from arbiter.match.model import Bot, Files, Identity, Terms
from arbiter.process import blame
from arbiter.workshop.subject import started
from tests.faults.harness import Played, linux_only, play, run_words, scripted, with_env
from tests.support import ARBITER, ROOT, arbiter, builtin, require_sandbox

pytestmark = [linux_only, pytest.mark.slow]

SCRIPT = "#!/bin/sh\n. ./part.sh\n"


@pytest.fixture
def program(tmp_path, sandbox, monkeypatch):
    """A program of two files that has passed its trial launch."""
    monkeypatch.setattr(blame, "_PAUSES", (0.01, 0.01))
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/part.sh").write_text("read -r line; echo ready; read -r line\n")
    (tmp_path / "bot/main").write_text(SCRIPT)
    (tmp_path / "bot/main").chmod(0o755)
    bot = Bot(
        Identity("bot"), Files(("./main",), dir=str(tmp_path / "bot")), Terms(sandbox=sandbox)
    )
    return ready_program(bot, Surroundings())


@pytest.fixture(autouse=True)
def reap_sandboxes():
    """A sandbox that is started from this process leaves its first process to us."""
    me = psutil.Process()
    before = set(me.children())
    yield
    while left := set(me.children()) - before:
        psutil.wait_procs(left)


DAMAGES = {
    "main is gone": lambda folder: (folder / "main").unlink(),
    "main is empty": lambda folder: (folder / "main").write_text(""),
    "main is not executable": lambda folder: (folder / "main").chmod(0o644),
    "part.sh is gone": lambda folder: (folder / "part.sh").unlink(),
    "is gone": shutil.rmtree,
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_program_that_has_lost_a_file_is_the_hosts_failure(tmp_path, program, damage):
    DAMAGES[damage](tmp_path / "bot")
    with pytest.raises(HostError, match=damage):
        started(program)


def test_a_program_that_is_being_rebuilt_is_waited_for(tmp_path, program, monkeypatch):
    monkeypatch.setattr(blame, "_PAUSES", (0.05,) * 1000)
    with open(tmp_path / "bot/main", "w") as half_written:
        finish = threading.Timer(0.2, lambda: (half_written.write(SCRIPT), half_written.close()))
        finish.start()
        subject = started(program)
        finish.join()
    subject.close()
    assert subject.failure is None


@pytest.mark.parametrize("status", [1, 126, 127])
def test_no_status_and_no_output_of_a_bot_passes_for_the_hosts_failure(program, status):
    words = "bwrap: Creating new namespace failed: Resource temporarily unavailable"
    acting = ("sh", "-c", f"echo '{words}' >&2; exit {status}")
    failure = started(replace(program, argv=acting)).failure
    assert (failure.kind, failure.stderr) == ("start", words)


def test_a_run_stops_when_a_program_goes_and_resumes_when_it_is_back(tmp_path):
    # The rival stands in for the host, and moves the victim's script away.
    script, aside = tmp_path / "tool.py", tmp_path / "tool.tmp"
    victim = scripted(tmp_path, "victim")
    (tmp_path / "victim/bot.py").rename(script)
    victim["command"][-1] = str(script)
    host = scripted(tmp_path, "host", over=f"if mark('moved'): os.rename('{script}', '{aside}')")
    stopped = play(tmp_path, [victim, host], status=1)
    assert f"{script} is gone" in stopped.done.stderr
    assert "arbiter resume" in stopped.done.stderr
    assert (len(stopped.games), stopped.faults) == (1, [])
    aside.rename(script)
    arbiter("resume", stopped.run)
    resumed = Played(stopped.run)
    assert (len(resumed.games), resumed.faults) == (2, [])


def test_a_sandbox_that_can_no_longer_be_set_up_is_the_hosts_failure(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setattr(blame, "_PAUSES", (0.01,))
    program = ready_program(builtin("greedy", "greedy", sandbox=True), Surroundings())
    readable = (*program.confinement.readable, "/etc/a-folder-that-has-gone")
    with pytest.raises(HostError, match=r"set-up of its sandbox failed.*a-folder-that-has-gone"):
        started(replace(program, confinement=replace(program.confinement, readable=readable)))


def test_a_sandbox_that_fails_for_a_moment_in_mid_run_costs_no_game(tmp_path):
    require_sandbox()
    (tmp_path / "bin").mkdir()
    (tmp_path / "count").touch()
    (tmp_path / "count").chmod(0o666)
    # It fails once the run has begun, and counts how often it has.
    (tmp_path / "bin/bwrap").write_text(f"""#!/bin/sh
        if [ -e {tmp_path}/run/run.json ] && [ $(/usr/bin/wc -l < {tmp_path}/count) -lt 2 ]
        then echo >> {tmp_path}/count; echo "bwrap: Can't fork for pid 1" >&2; exit 1
        fi
        exec {shutil.which("bwrap")} "$@"
    """)
    (tmp_path / "bin/bwrap").chmod(0o755)
    bots = [scripted(tmp_path, "bot", sandbox=True), scripted(tmp_path, "rival")]
    env = with_env(PATH=f"{tmp_path}/bin:/usr/bin:/bin")
    arbiter(*run_words(tmp_path, bots), env=env)
    assert (tmp_path / "count").read_text() == "\n\n"
    played = Played(tmp_path / "run")
    assert (len(played.games), played.faults) == (2, [])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be a user with no other processes")
def test_a_bot_that_dies_because_the_host_has_no_processes_left_is_not_blamed(tmp_path):
    forks = scripted(tmp_path, "forks", ask="child(lambda: None); os.wait()")
    # The rival stands in for another program of the same user, and takes all that are left.
    take_all = """
        try:
            while asks == 1: child()
        except OSError:
            pass
    """
    words = run_words(tmp_path, [forks, scripted(tmp_path, "other", ask=take_all)])
    switch = [sys.executable, ROOT / "tests/sandbox/ordinary_user.py", tmp_path]
    done = subprocess.run(
        list(map(str, [*switch, *ARBITER, *words])),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (60, 60)),
        env=with_env(TEST_USER=54322),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1
    assert "the host has run out of processes" in done.stderr
    assert "# fault" not in "".join(p.read_text() for p in tmp_path.glob("run/transcripts/*"))


def test_a_copy_is_judged_by_its_own_files(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setattr(blame, "_PAUSES", ())
    for name in ("bot", "copy"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "main").write_text("#!/bin/sh\nread -r line; echo ready; read -r line\n")
        (tmp_path / name / "main").chmod(0o755)
    bot = Bot(Identity("bot"), Files(("./main",), dir=str(tmp_path / "bot")), Terms(sandbox=True))
    program = ready_program(bot, Surroundings())
    confinement = replace(program.confinement, copy=str(tmp_path / "copy"))
    program = replace(program, confinement=confinement)
    program = replace(program, trial=blame.trial_of(program, os.getpid(), ()))
    (tmp_path / "bot/main").unlink()
    (tmp_path / "copy/main").write_text("#!/bin/sh\nexit 3\n")
    assert "exited with status 3" in started(program).failure.reason
    (tmp_path / "copy/main").unlink()
    with pytest.raises(HostError, match="copy/main is gone"):
        started(program)


def test_odd_files_of_an_entrant_do_not_make_its_failure_the_hosts(tmp_path):
    require_sandbox()
    (tmp_path / "main").write_bytes(b"#!/bin/sh\0\nread -r line; echo ready; read -r line\n")
    (tmp_path / "main").chmod(0o755)
    for number in range(1200):
        (tmp_path / f"link{number}").symlink_to(f"link{number + 1}")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as passing:
        (tmp_path / "passing").symlink_to(f"/proc/{passing.pid}/exe")
        bot = Bot(
            Identity("bot"),
            Files(("./main", "link0", "passing"), dir=str(tmp_path)),
            Terms(sandbox=True),
        )
        program = ready_program(bot, Surroundings())
    (tmp_path / "main").write_bytes(b"#!/bin/sh\0\nexit 3\n")
    assert "exited with status 3" in started(replace(program, trial=None)).failure.reason
    assert "exited with status 3" in started(program).failure.reason
