"""Scripted bots, and the means to watch a run from outside. Every bot ends by itself in time."""

import ctypes
import json
import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest
from click.testing import CliRunner

from arbiter.cli.main import cli
from tests import support
from tests.support import ARBITER, arbiter, write_match

LINUX = sys.platform == "linux"
PATIENCE = 90
SHORT_GAMES = {"players": 2, "games": 2, "rules": {"max_hands": 2}, "clock": {"move": "60s"}}

linux_only = pytest.mark.skipif(not LINUX, reason="this needs Linux")

_SET_CHILD_SUBREAPER = 36
_SCRIPT = """\
import os, signal, sys, time
signal.alarm(150)

def say(text, to=1):
    data = text if isinstance(text, bytes) else text.encode()
    while data:
        data = data[os.write(to, data):]

def mark(name):
    "Leave a file. True if it was not there before."
    try:
        open(name + ".tmp", "x").close()
    except FileExistsError:
        return False
    return True

def await_mark(name):
    while not os.path.exists(name + ".tmp"):
        time.sleep(0.01)

def child(work=lambda: time.sleep(150)):
    if os.fork() == 0:
        signal.alarm(150)
        work()
        os._exit(0)

def spin():
    while True:
        pass

asks = games = 0
{load}
for line in sys.stdin:
    word, *rest = line.split()
    if word == "hello":
        say("ready\\n")
    elif word == "game":
        game, seat, games = int(rest[0]), int(rest[1]), games + 1
    elif word == "ask":
        asks += 1
        ask, kind, options = rest[0], rest[1], rest[2].split(",")
        answer = f"move {{ask}} {{options[:2][-1]}}\\n"
{ask}
        say(answer)
{answered}
    elif word == "over":
{over}
    elif word == "quit":
{quit}
        break
"""


def scripted(folder, name, *, load="", ask="", answered="", over="", quit="", **settings):
    """A match file's entry for a bot that plays legally, but for the Python put into it."""

    def block(code, depth):
        return textwrap.indent(textwrap.dedent(code or "pass"), " " * depth)

    hooks = {"ask": ask, "answered": answered, "over": over, "quit": quit}
    source = _SCRIPT.format(load=block(load, 0), **{k: block(v, 8) for k, v in hooks.items()})
    (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / name / "bot.py").write_text(source)
    return {"name": name, "dir": name, "command": ["{python}", "-S", "bot.py"], **settings}


def run_words(folder, bots, *flags, **settings):
    """The arguments that play a short match in `folder`/run. One bot gets an honest rival."""
    bots = bots if isinstance(bots, list) else [bots, scripted(folder, "honest")]
    match = write_match(folder, bots=bots, **SHORT_GAMES | settings)
    return ["run", match, "--out", folder / "run", "--jobs", 1, *flags]


def read(*words):
    """The output of a command that only reads, run in this process to save its start."""
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


class Played:
    """A run, finished or not, that has passed `verify`."""

    def __init__(self, run, done=None):
        read("verify", run)
        self.run, self.done = run, done
        self.export = read("export", run)
        self.games = [json.loads(line) for line in self.export.splitlines()]
        self.faults = [
            fault | {"game": game["game"], "bot": game["bots"][fault["seat"]]}
            for game in self.games
            for fault in game["faults"]
        ]

    @property
    def transcripts(self):
        return [path.read_text() for path in sorted(self.run.glob("transcripts/*.txt"))]

    def assert_faults(self, kind, *phrases, bot="bad"):
        """That bot, and no other, had such a fault in every game."""
        found = [(fault["game"], fault["bot"], fault["kind"]) for fault in self.faults]
        assert found == [(game["game"], bot, kind) for game in self.games] != [], self.faults
        for fault in self.faults:
            for phrase in phrases:
                assert phrase in fault["detail"]


def play(folder, bots, *flags, status=0, **settings):
    done = arbiter(*run_words(folder, bots, *flags, **settings), cwd=folder, status=status)
    return Played(folder / "run", done)


def refused(folder, bots, *flags, env=None, **settings):
    """The message of a run that is refused before any game."""
    options = {"env": env} if env else {}  # any option costs the warm start
    done = arbiter(*run_words(folder, bots, *flags, **settings), cwd=folder, status=2, **options)
    assert not (folder / "run").exists()
    return done.stderr


wait_until = partial(support.wait_until, seconds=PATIENCE)


class Live(subprocess.Popen):
    def await_mark(self, path):
        wait_until(lambda: path.exists() or self.poll() is not None)
        assert path.exists(), self.communicate()

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)

    def finish(self, status=0):
        stdout, stderr = self.communicate(timeout=PATIENCE)
        assert "Traceback" not in stderr, stderr
        assert self.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(self.args, status, stdout, stderr)


@contextmanager
def started(*words):
    """The command, running in a process group of its own as under a shell."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with Live([*ARBITER, *map(str, words)], text=True, process_group=0, **pipes) as live:
        try:
            yield live
        finally:
            live.kill()


def await_end(processes):
    """Wait for the processes of a killed run to end by themselves."""
    assert psutil.wait_procs(processes, PATIENCE)[1] == []


@pytest.fixture(autouse=True)
def no_process_left():
    """Whatever a run leaves, even a zombie or in a new session, becomes our child and fails."""
    me = psutil.Process()
    before = set(me.children(recursive=True))
    _adopt_orphans(True)
    yield
    left = set(me.children(recursive=True)) - before
    described = [str(process) for process in left]
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(left, PATIENCE)
    _adopt_orphans(False)
    assert not described, f"left behind: {described}"


@pytest.fixture(params=[False, True], ids=["unconfined", "confined"])
def sandbox(request):
    """The value of the key `sandbox`, for a test that must hold both ways."""
    if request.param:
        support.require_sandbox()
    return request.param


def _adopt_orphans(adopt):
    if LINUX:
        assert ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, int(adopt), 0, 0, 0) == 0


def with_env(**more):
    return os.environ | {name: str(value) for name, value in more.items()}
