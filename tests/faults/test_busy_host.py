"""On a busy core, a bot pays for what it uses and for its sleep, and not for waiting its turn."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.faults.harness import Played, linux_only, run_words, scripted
from tests.support import arbiter

pytestmark = [linux_only, pytest.mark.slow]

THINK = """
    def think(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until:
            pass
"""
ONE_HAND = {"rules": {"max_hands": 1}, "duplicate": False}


def play_on_one_core(folder, bots, spinners, **settings):
    core = min(os.sched_getaffinity(0))
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, [core])}
    # The load waits for the run folder, so that the start of the command is not slowed down.
    spin = f"import os, time\nwhile not os.path.exists('{folder}/run/run.json'): time.sleep(0.02)"
    spin += "\nuntil = time.time() + 120\nwhile time.time() < until: pass"
    with ExitStack() as stack:
        for _ in range(spinners):
            # With a session of its own, each gets as large a share of the core as a bot does.
            command = [sys.executable, "-S", "-c", spin]
            spinner = subprocess.Popen(command, start_new_session=True, **pinned)
            stack.enter_context(spinner)
            stack.callback(spinner.kill)
        arbiter(*run_words(folder, bots, **ONE_HAND | settings), **pinned)
    return Played(folder / "run")


def test_honest_bots_do_not_time_out_on_a_busy_core(tmp_path, sandbox):
    threaded = "(t := threading.Thread(target=think, args=[0.01])).start(); t.join()"
    ways = {
        "brief": ("think(0.002)", "8ms"),  # its whole clock is shorter than a lap
        "boundary": ("think(0.008)", "20ms"),
        "long": ("think(0.024)", "60ms"),
        "sleeper": ("time.sleep(0.01)", "25ms"),
        "threaded": (f"import threading; {threaded}", "35ms"),
        "forker": ("child(lambda: think(0.01)); os.wait()", "50ms"),
    }
    bots = [
        scripted(tmp_path, name, load=THINK, ask=ask, clock={"move": move, "bank": "0s"})
        for name, (ask, move) in ways.items()
    ]
    played = play_on_one_core(tmp_path, bots, 5, players=6, games=1, sandbox=sandbox)
    assert (len(played.games), played.faults) == (1, [])


@pytest.mark.parametrize("spinners", [0, 3])
def test_a_bot_that_is_slow_by_its_own_doing_times_out(tmp_path, spinners):
    # The hash releases Python's lock, so these threads really compete for the core.
    hashing = "hashlib.pbkdf2_hmac, args=['sha256', b'', b'', 10**9], daemon=True"
    ways = {
        "sleeps": "time.sleep(2)",
        "naps": "for _ in range(1000): time.sleep(0.002)",
        "spins": "think(0.2)",
        "threads": f"""
            import hashlib, threading
            for _ in range(8): threading.Thread(target={hashing}).start()
            think(0.04)
        """,
        "children": "for _ in range(8): child(spin)\nthink(0.04)",
        "brief children": "for _ in range(50): child(lambda: think(0.004)); os.wait()",
        "unseen children": """
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            reading, writing = os.pipe()
            for _ in range(25):
                child(lambda: (think(0.012), os.write(writing, b".")))
                os.read(reading, 1)
        """,
    }
    clock = {"move": "60ms", "bank": "0s"}
    bots = [scripted(tmp_path, name, load=THINK, ask=ask) for name, ask in ways.items()]
    settings = {"players": 7, "games": 1, "clock": clock, "on_fault": "autoplay"}
    played = play_on_one_core(tmp_path, bots, spinners, **settings)
    assert {(f["bot"], f["kind"]) for f in played.faults} == {(name, "timeout") for name in ways}
