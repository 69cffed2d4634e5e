"""A bot's children and threads are all seen, frozen and killed, however they are arranged."""

import subprocess

import psutil
import pytest

from arbiter.process.usage import measure
from tests.faults.harness import Played, linux_only, play, run_words, scripted, started, wait_until
from tests.support import require

pytestmark = linux_only


def test_a_confined_bot_can_signal_the_groups_that_it_starts(tmp_path, bubblewrap):
    require("timeout")
    ask = """
        if asks == 1:
            import subprocess
            assert subprocess.run(["timeout", "0.02", "sleep", "100"]).returncode == 124
            helper = subprocess.Popen(["sleep", "100"], start_new_session=True)
            os.killpg(helper.pid, signal.SIGKILL)
            helper.wait()
    """
    bot = scripted(tmp_path, "bot", ask=ask)
    bot["command"] = ["timeout", "150", *bot["command"]]
    assert play(tmp_path, bot, sandbox=True).faults == []


@pytest.mark.slow
def test_children_in_new_groups_are_frozen_thawed_and_killed(tmp_path, sandbox):
    # At every move, it waits for each child, so one that stayed frozen would make it time out.
    ask = """
        def echo(leave, pipe):
            leave()
            while os.write(back[1], os.read(pipe, 1)):
                pass
        if asks == 1:
            back, pipes = os.pipe(), [os.pipe(), os.pipe()]
            for leave, pipe in zip((os.setsid, os.setpgrp), pipes):
                child(lambda: echo(leave, pipe[0]))
        for pipe in pipes:
            os.write(pipe[1], b".")
            os.read(back[0], 1)
    """
    bot = scripted(tmp_path, "bot", ask=ask, sandbox=sandbox)
    bot["command"].append("marked")
    rival = scripted(tmp_path, "rival", ask="if asks == 3: mark('thinking'); await_mark('go')")
    with started(*run_words(tmp_path, [bot, rival], pause=True)) as live:
        live.await_mark(tmp_path / "rival/thinking.tmp")
        own = [p for p in live.descendants() if "marked" in p.cmdline() and p.name() != "bwrap"]
        assert len(own) == 3
        wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in own))
        (tmp_path / "rival/go.tmp").touch()
        live.finish()
    assert Played(tmp_path / "run").faults == []
    assert not any(each.is_running() for each in own)


def test_memory_counts_after_the_main_thread_has_ended(tmp_path, bubblewrap):
    ask = """
        import ctypes, threading
        def hold():
            while open("/proc/self/stat").read().split()[2] != "Z":
                time.sleep(0.01)
            held = b"x" * (200 * 2**20)
            time.sleep(100)
        threading.Thread(target=hold).start()
        ctypes.CDLL(None).syscall({"x86_64": 60, "aarch64": 93}[os.uname().machine], 0)
    """
    bot = scripted(tmp_path, "bad", ask=ask, limits={"memory": "64MiB"})
    play(tmp_path, bot, sandbox=True).assert_faults("limit", "memory limit of 64 MiB")


def test_more_children_than_fit_on_a_page_of_proc_are_all_seen():
    count = 1200
    script = f"exec 3<&0; for i in $(seq {count}); do read -r line <&3 & done; echo; wait"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", script], **pipes) as shell:
        shell.stdout.readline()
        assert len(measure(shell.pid).cpu) == count + 1
