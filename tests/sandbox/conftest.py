import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.faults.harness import LINUX, Played, no_process_left, run_words
from tests.support import ARBITER, require, unavailable

__all__ = ["no_process_left"]


@cache
def sandbox_works():
    trial = [
        "bwrap",
        "--unshare-all",
        "--as-pid-1",
        "--ro-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "true",
    ]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


@pytest.fixture
def bubblewrap():
    if not LINUX:
        pytest.skip("only Linux has the sandbox")
    require("bwrap")
    if not sandbox_works():
        unavailable("bubblewrap can't make a sandbox here")


@pytest.fixture(params=["root", "user"])
def play_as(request, tmp_path, bubblewrap):
    """Plays a confined match in `tmp_path`: once as root, and once as an ordinary user."""
    is_root = os.geteuid() == 0
    if request.param == "root" and not is_root:
        pytest.skip("the tests do not run as root")
    switch = [sys.executable, Path(__file__).with_name("ordinary_user.py"), tmp_path]
    prefix = switch if is_root and request.param == "user" else []

    def play(bots, *flags, env=None, **settings):
        words = run_words(tmp_path, bots, *flags, **{"sandbox": True} | settings)
        command = list(map(str, [*prefix, *ARBITER, *words]))
        done = subprocess.run(
            command, env=env, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stderr
        return Played(tmp_path / "run", done)

    return play
