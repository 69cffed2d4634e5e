"""Runs the command in a process that is forked from one with its modules already loaded.

The suite runs the command thousands of times, and loading it takes longer than most of them. Tests
of signals, streams and installation start it the usual way.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from arbiter.cli.common import load_numpy

load_numpy()  # first, so that it has one thread, as in the command

_PRELOADED = [
    __name__,
    "bs4",
    "rich.progress",
    "arbiter.cli.main",
    "arbiter.cli.playing",
    "arbiter.config.load",
    "arbiter.league.playing.play",
    "arbiter.report.standings_data",
    "arbiter.report.terminal.standings",
    "arbiter.report.web.site",
    "arbiter.results.archive",
    "arbiter.views.run",
    "arbiter.tournament.play",
    "tests.frozen",
]
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(_PRELOADED)


def run_warm(args, cwd, timeout):
    """As `subprocess.run` with its output captured as text."""
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("stdout", "stderr")]
        process = _context.Process(target=_command, args=(args, cwd, dict(os.environ), outputs))
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            process.join()
            raise subprocess.TimeoutExpired(args, timeout)
        texts = (each.read_text() for each in outputs)
        return subprocess.CompletedProcess(args, process.exitcode, *texts)


def _command(args, cwd, environment, outputs):
    from arbiter.cli.main import main

    for descriptor, path in enumerate(outputs, 1):
        with path.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    os.chdir(cwd or os.curdir)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["arbiter", *args]
    main()
