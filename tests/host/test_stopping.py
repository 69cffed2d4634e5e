"""A run that is interrupted, killed, suspended or out of room."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.faults.harness import (
    Played,
    await_end,
    linux_only,
    play,
    read,
    run_words,
    scripted,
    started,
    wait_until,
    with_env,
)
from tests.support import ARBITER, ROOT, arbiter, require, unavailable

pytestmark = pytest.mark.slow

GAMES = 8


def stalling(folder):
    """A bot that waits in game 5, with a child in a new session, until it is let go."""
    ask = """
        if game == 5 and not os.path.exists("go.tmp"):
            if sys.platform == "linux":
                child(lambda: (os.setsid(), time.sleep(150)))
            mark("waiting")
            await_mark("go")
    """
    return scripted(folder, "bot", ask=ask, clock={"move": "none"})


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return play(folder, scripted(folder, "bot"), games=GAMES).export


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_the_games_and_says_how_to_resume(tmp_path, unbroken, number):
    folder = tmp_path / "a league"
    with started(*run_words(folder, stalling(folder), games=GAMES)) as live:
        live.await_mark(folder / "bot/waiting.tmp")
        os.killpg(live.pid, number)
        said = live.finish(128 + number).stderr
    assert [game["game"] for game in Played(folder / "run").games] == [1, 3]
    (folder / "bot/go.tmp").touch()
    arbiter(*shlex.split(said.splitlines()[-1])[1:])
    assert Played(folder / "run").export == unbroken


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_is_not_lost_in_a_finalizer(number):
    a_command_that_waits = f"""if True:
        import os, time, weakref, arbiter.cli.main as main
        def signalled():
            os.kill(os.getpid(), {number})
            time.sleep(10)
        @main.cli.command()
        def wait():
            weakref.finalize(set(), signalled)
            time.sleep(10)
    """
    said = arbiter("wait", after=a_command_that_waits, status=128 + number).stderr
    assert said == f"Stopped by {number.name}.\n"


def test_an_interrupt_during_a_build_leaves_nothing(tmp_path):
    bot = scripted(tmp_path, "bot", build="sleep 150 & touch building.tmp; sleep 150")
    with started(*run_words(tmp_path, bot)) as live:
        live.await_mark(tmp_path / "bot/building.tmp")
        os.killpg(live.pid, signal.SIGINT)
        assert "resume" not in live.finish(130).stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("is_suspended", [False, True])
def test_sigkill_takes_the_bots_along_and_resume_drops_half_a_game(
    tmp_path, unbroken, is_suspended
):
    with started(*run_words(tmp_path, stalling(tmp_path), games=GAMES, pause=True)) as live:
        live.await_mark(tmp_path / "bot/waiting.tmp")
        tree = live.descendants()
        if is_suspended:
            suspend(live)
        live.kill()
        live.finish(-signal.SIGKILL)
    await_end(tree)
    (transcript,) = tmp_path.glob("run/transcripts/*")
    text = transcript.read_text()
    assert re.findall(r"^# end (\d+)", text, re.M) == ["1", "3"]
    transcript.write_text(text[:-300])  # as if the kill had come during the write of game 3
    (tmp_path / "bot/go.tmp").touch()
    arbiter("resume", tmp_path / "run")
    assert Played(tmp_path / "run").export == unbroken


@linux_only
def test_kills_at_random_instants_end_with_the_unbroken_export():
    script = [sys.executable, ROOT / "benchmarks/kill_and_resume.py", "--kills", "3"]
    done = subprocess.run(script, capture_output=True, text=True, timeout=400, check=False)
    assert done.returncode == 0, done.stderr
    assert "are the same" in done.stdout


def test_a_sitting_whose_worker_dies_is_taken_up_again(tmp_path, unbroken):
    ask = "if game == 5 and mark('once'): child(); os.kill(os.getppid(), signal.SIGKILL)"
    played = play(tmp_path, scripted(tmp_path, "bot", ask=ask), games=GAMES)
    assert played.export == unbroken
    for text in (played.done.stderr, (played.run / "events.log").read_text()):
        assert re.search("worker of sitting 1 died .*SIGKILL.* taken up again", text)


def test_a_second_death_stops_the_run_and_names_the_table(tmp_path):
    bot = scripted(tmp_path, "killer", ask="if game == 3: os.kill(os.getppid(), signal.SIGKILL)")
    played = play(tmp_path, bot, games=GAMES, status=1)
    assert re.search("a second time.* are (killer, honest|honest, killer)", played.done.stderr)
    assert "arbiter resume" in played.done.stderr
    assert played.games[0]["game"] == 1


def suspend(live):
    main = psutil.Process(live.pid)
    os.killpg(live.pid, signal.SIGTSTP)
    stopped = [main, *main.children()]
    wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in stopped))


def test_time_under_ctrl_z_is_not_charged_even_to_a_bot_that_computes_on(tmp_path, unbroken):
    ask = """
        if game == 5 and mark("once"):
            time.sleep(0.1)
            mark("waiting")
            while time.process_time() < 2.5:
                pass
            mark("overdue")
            while not os.path.exists("go.tmp"):
                pass
    """
    bot = scripted(tmp_path, "bot", ask=ask, clock={"move": "2s", "bank": "0s"})
    with started(*run_words(tmp_path, bot, games=GAMES)) as live:
        live.await_mark(tmp_path / "bot/waiting.tmp")
        suspend(live)
        live.await_mark(tmp_path / "bot/overdue.tmp")
        os.killpg(live.pid, signal.SIGCONT)
        time.sleep(0.2)  # so that the answer is not simply there at the first look
        (tmp_path / "bot/go.tmp").touch()
        live.finish()
    assert Played(tmp_path / "run").export == unbroken


def test_an_answer_that_came_while_the_worker_was_starved_counts(tmp_path, unbroken):
    ask = """
        if game == 5 and mark("once"):
            os.kill(os.getppid(), signal.SIGSTOP)
            say(answer)
            time.sleep(2)
            os.kill(os.getppid(), signal.SIGCONT)
    """
    bot = scripted(tmp_path, "bot", ask=ask, clock={"move": "1s", "bank": "0s"})
    assert play(tmp_path, bot, games=GAMES).export == unbroken


@linux_only
@pytest.mark.parametrize("compress", [False, True])
def test_a_full_disk_stops_the_run_and_it_can_be_resumed(tmp_path, unbroken, compress):
    require("unshare", "mount")
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], check=False).returncode:
        unavailable("there are no user namespaces here")
    (tmp_path / "run").mkdir()
    noisy = scripted(tmp_path, "bot", ask="say(os.urandom(1500).hex() + '\\n', 2)")
    words = run_words(tmp_path, noisy, games=GAMES, compress=compress)
    command = shlex.join(ARBITER)
    # A plain remount repeats an ordinary user's `uid=`, which the namespace does not know.
    script = f"""
        mount -t tmpfs -o size=220k small run || exit
        {command} {shlex.join(map(str, words))} > /dev/null; echo "status $?" >&2
        mount --options-mode ignore -o remount,size=10m run || exit
        {command} resume run > /dev/null && {command} export run
    """
    done = subprocess.run(
        [*private, "sh", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    stop = r"^error: can't write .*No space left.*\n.*\n  arbiter resume .*\nstatus 1$"
    assert re.search(stop, done.stderr, re.M), done.stderr
    assert done.stdout == unbroken


@linux_only
@pytest.mark.parametrize("compress", [False, True])
def test_a_finished_sitting_is_synced_and_then_its_folder(tmp_path, compress):
    (tmp_path / "sitecustomize.py").write_text(
        "import os\n"
        "def fsync(descriptor, real=os.fsync):\n"
        "    real(descriptor)\n"
        "    status = os.fstat(descriptor)\n"
        "    with open(os.environ['SYNCED'], 'a') as log:\n"
        "        log.write(f'{status.st_ino} {status.st_size}\\n')\n"
        "os.fsync = fsync\n"
    )
    env = with_env(PYTHONPATH=tmp_path, SYNCED=tmp_path / "synced")
    arbiter(*run_words(tmp_path, scripted(tmp_path, "bot"), compress=compress), env=env)
    lines = (tmp_path / "synced").read_text().splitlines()
    synced = [tuple(map(int, line.split())) for line in lines]
    files = [tmp_path / "run/run.json", *tmp_path.glob("run/transcripts/*")]
    assert len(files) == 3
    for path in files:
        at = synced.index((path.stat().st_ino, path.stat().st_size))
        assert synced[at + 1][0] == path.parent.stat().st_ino


def test_output_into_a_closed_pipe_ends_quietly(tmp_path):
    run = tmp_path / "run"
    commands = [run_words(tmp_path, scripted(tmp_path, "bot"))]
    commands += [[name, run] for name in ("export", "standings", "games", "replay", "verify")]
    for words in commands:
        with started(*words) as live:
            live.stdout.close()
            assert (live.stderr.read(), live.wait()) == ("", 0), words
    assert len(read("export", run).splitlines()) == 2
