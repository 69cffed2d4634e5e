"""What the tests share: running the real command, and asking for outside programs."""

import json
import os
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest
import yaml

from arbiter.match.model import Bot, Files, Identity, Terms
from arbiter.views.audience import HOST
from arbiter.views.game import GameView
from arbiter.views.projection import Projection
from tests.warm_start import run_warm

ROOT = Path(__file__).resolve().parent.parent
ARBITER = [sys.executable, "-P", "-m", "arbiter"]

is_quick = False
"""Whether this is the quick tier. tiers.py sets it."""


def unavailable(reason):
    """Skip on a user's machine; in CI everything must be there."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def require(*programs):
    for program in programs:
        if is_quick:
            pytest.skip(f"the quick tier leaves out tests that need {program}")
        if shutil.which(program) is None:
            unavailable(f"{program} is not installed")


@cache
def _sandbox_works():
    trial = "bwrap --unshare-all --as-pid-1 --ro-bind / / --proc /proc true"
    return subprocess.run(trial.split(), capture_output=True, check=False).returncode == 0


def require_sandbox():
    if sys.platform != "linux":
        pytest.skip("only Linux has the sandbox")
    require("bwrap")
    if not _sandbox_works():
        unavailable("bubblewrap can't make a sandbox here")


def wait_until(condition, seconds=120, pause=0.01):
    """The condition's first true value. The margin is wide, for a busy machine."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return found


def arbiter_after(code):
    """The command, in a process that first runs some Python, such as to replace one name."""
    main = "import runpy; runpy.run_module('arbiter', run_name='__main__')"
    return [sys.executable, "-P", "-c", f"{code}\n{main}"]


def arbiter(*args, cwd=None, status=0, timeout=180, after=None, **options):
    """Run the command and check its exit status, unless that is None."""
    words = list(map(str, args))
    if options or after:
        options |= {"capture_output": True, "text": True, "check": False}
        program = arbiter_after(after) if after else ARBITER
        done = subprocess.run([*program, *words], cwd=cwd, timeout=timeout, **options)
    else:
        done = run_warm(words, cwd, timeout)
    assert "arbiter/cli/main.py" not in done.stderr, done.stderr  # a traceback of our own
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def write_match(folder, **settings):
    path = Path(folder) / "match.yaml"
    path.write_text(yaml.safe_dump({"seed": "a seed for the tests", **settings}))
    return path


def run_match(folder, *flags, status=0, **settings):
    """Play a match in `folder`/run, and return that folder and the finished command."""
    run = Path(folder) / "run"
    match = write_match(folder, **settings)
    return run, arbiter("run", match, "--out", run, *flags, cwd=folder, status=status)


def builtin(name, which="random", is_house=False, **terms):
    return Bot(Identity(name, is_house=is_house), Files(builtin=which), Terms(**terms))


def for_host(record):
    return GameView(record, Projection(HOST))


def export(path, *flags):
    return [json.loads(line) for line in arbiter("export", path, *flags).stdout.splitlines()]


def standings(run, *flags):
    return json.loads(arbiter("standings", run, "--format", "json", *flags).stdout)
