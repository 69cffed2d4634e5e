"""The compilers and runtimes of this machine: which a bot uses, and their versions."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache

from arbiter.inputs.document import PYTHON
from arbiter.match.model import Bot
from arbiter.process.cores import usable_cores
from arbiter.runs.stored.history import Machine
from arbiter.text import printable

_COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "cargo", "go", "javac")
_TOOLS = (*_COMPILERS, "make", "cmake", "java", "node", "python3", "ruby", "perl")
_VERSION_FLAGS = {"go": "version", "java": "-version", "javac": "-version"}
_USES_IN_TURN = {"make": ("cc", "c++"), "cmake": ("cc", "c++"), "cargo": ("rustc",)}


def describe_machine(bots: Sequence[Bot], python: str | None) -> Machine:
    lines = (f"{' '.join(bot.files.command)} {bot.files.build or ''}" for bot in bots)
    toolchains = _versions(" ".join(lines), python)
    if any(bot.files.builtin for bot in bots):
        toolchains["built-ins"] = _version(PYTHON, sys.executable)
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    return Machine(platform.node(), system, usable_cores(), toolchains)


def toolchains_of_build(build: str, python: str | None) -> list[object]:
    """Changes whenever a tool that the build may use changes.

    A script can run any compiler, so the files of all of them count. Those that the build names are
    also asked for their versions, since a version manager's program stays the same.
    """
    found = filter(None, map(shutil.which, _COMPILERS))
    files = [(os.path.realpath(path), os.stat(path).st_mtime_ns) for path in found]
    return [files, _versions(build, python), (python or sys.executable) if PYTHON in build else ""]


def _versions(line: str, python: str | None) -> dict[str, str]:
    named = set(re.findall(r"[\w+.-]+", line)).intersection(_TOOLS)
    named.update([other for tool in named for other in _USES_IN_TURN.get(tool, ())])
    programs = {tool: shutil.which(tool) for tool in sorted(named)}
    if PYTHON in line:
        programs[PYTHON] = python or sys.executable
    return {tool: _version(tool, program) for tool, program in programs.items() if program}


@cache
def _version(tool: str, program: str) -> str:
    if program == sys.executable:
        return f"Python {platform.python_version()}"
    asked = [program, _VERSION_FLAGS.get(tool, "--version")]
    try:
        done = subprocess.run(asked, input=b"", capture_output=True, cwd="/", timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return "unknown"
    lines = (done.stdout + done.stderr).decode(errors="replace").splitlines()
    return next((printable(line[:200]) for line in lines if re.search(r"\d\.\d", line)), "unknown")
