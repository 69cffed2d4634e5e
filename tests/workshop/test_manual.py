"""The commands in the bot author's pages, run as they stand."""

import json
import os
import re
import shlex
import subprocess
from contextlib import closing
from textwrap import indent

import pexpect
import pytest

from tests.support import ARBITER, ROOT, arbiter, require

pytestmark = pytest.mark.slow


def blocks(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def block_with(words):
    (block,) = (each for each in blocks("writing-bots.md") if words in each)
    return block


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs a script in one folder, with `arbiter` on the PATH."""
    tools, folder = tmp_path_factory.mktemp("tools"), tmp_path_factory.mktemp("author")
    (tools / "arbiter").write_text(f'#!/bin/sh\nexec {shlex.join(ARBITER)} "$@"\n')
    (tools / "arbiter").chmod(0o755)
    env = {**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    (tools / "gitconfig").write_text("[user]\nname = An Author\nemail = author@example.com\n")
    env["GIT_CONFIG_GLOBAL"] = str(tools / "gitconfig")

    def run(script, status=0, program="sh", typed=""):
        done = subprocess.run(
            [program, "-ec", script], cwd=folder, env=env, input=typed, capture_output=True,
            text=True, timeout=300, check=False,
        )  # fmt: skip
        assert done.returncode == status, script + done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def tutorial(shell):
    """What the tutorial's commands print. Its `rerun` is meant to find a difference."""
    require("git")
    return "".join(shell(block, int("rerun" in block)) for block in blocks("tutorial.md"))


def test_the_tutorial_prints_what_it_says(tutorial):
    quoted = "".join(blocks("tutorial.md", "text")).splitlines()
    printed = tutorial.splitlines()
    assert len(quoted) > 10
    assert [line for line in quoted if line.strip() != "..." and line not in printed] == []


def test_the_tutorial_proves_an_improvement(tutorial, shell):
    assert '"verdict": "stronger"' in shell("arbiter standings runs/bolder --format json")
    assert shell("git -C mybot log -1 --format=%s") == "Bid more boldly\n"


def test_the_tutorials_bot_reads_the_value_that_is_tuned(tutorial, shell):
    assert "The best values were BOLD=" in tutorial
    rows = json.loads(shell("arbiter standings runs/tuned --format json"))["standings"]
    assert [row["faults"] for row in rows] == [0, 0]
    # With the starter's own value it plays as it did at first, and so `rerun` has status 0.
    shell('arbiter rerun runs/first --game 3 --seat 1 "BOLD=-1 mybot"')


def test_a_recorded_seat_feeds_a_bot_under_pdb(tutorial, shell, tmp_path):
    (stop,) = blocks("writing-bots.md", "python")
    arbiter("new", "python", tmp_path / "mybot")
    bot, first_line = tmp_path / "mybot" / "bot.py", "    suit = best_suit("
    bot.write_text(bot.read_text().replace(first_line, indent(stop, "    ") + first_line))
    (tmp_path / "seat.txt").write_text(shell(block_with("> seat.txt") + "cat seat.txt"))
    command = block_with("bot.py < seat.txt").replace("python3", shlex.quote(ARBITER[0]))
    with closing(pexpect.spawn("sh", ["-c", command], cwd=tmp_path, timeout=60)) as child:
        child.expect_exact("(Pdb) ")
        child.sendline("p state.hand")
        child.expect_exact("[5C, 5D, 4S, 7S, TS, AS]")
        child.sendline("continue")
        child.expect(r"move \d+ \w+")


def test_a_recorded_seat_feeds_a_bot_under_gdb(tutorial, shell):
    require("cc", "gdb")
    shell(block_with("> seat.txt"))
    shown = shell(f"arbiter new c cbot\n{block_with('gdb')}", typed="p state->hand_size * 111\n")
    assert "= 666" in shown


@pytest.mark.parametrize(
    ("typed", "offered"), [("che", ["check"]), ("new ja", ["java", "javascript"])]
)
def test_bash_completes_commands_and_arguments(shell, typed, offered):
    require("bash")
    script = (
        f"{block_with('bash_source')}COMP_WORDS=(arbiter {typed}); "
        'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _arbiter_completion arbiter; echo "${COMPREPLY[@]}"'
    )
    assert shell(script, program="bash").split() == offered
