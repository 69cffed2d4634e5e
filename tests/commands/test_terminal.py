"""The real command on a real terminal."""

import os

import pexpect
import pytest

from tests.support import ARBITER, write_match

pytestmark = pytest.mark.slow


def terminal(*words, cwd=None):
    env = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {
        "TERM": "xterm",
        "LC_ALL": "C.UTF-8",
    }
    command = [*ARBITER[1:], *map(str, words)]
    return pexpect.spawn(ARBITER[0], command, cwd=cwd, env=env, encoding="utf-8", timeout=120)


def status_of(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_a_run_shows_a_bar_with_time_left_then_a_table_then_what_to_try(tmp_path):
    match = write_match(tmp_path, name="[red]Cup", bots=["greedy", "random"], players=2, games=600)
    child = terminal("run", match, "--out", "run", cwd=tmp_path)
    child.expect(r"\[red\]Cup [^\r]*━[^\r]* [1-9]\d*/600 games [^\r]*\d\d:\d\d[^\r]* left")
    child.expect("win rate")
    child.expect("greedy came first")
    child.expect_exact("arbiter replay run --game 1")
    assert status_of(child) == 0


def test_a_sequential_test_shows_its_ratio_between_the_bounds(tmp_path):
    match = write_match(tmp_path, format="sprt", bots=["greedy", "random"], players=2)
    child = terminal("run", match, cwd=tmp_path)
    child.expect(r"LLR \+[1-9]\.\d\d  -2\.94 -{7,}o-* 2\.94")
    child.expect(r"greedy\s+is\s+stronger")
    assert status_of(child) == 0


def test_ctrl_c_gives_the_cursor_back_and_says_how_to_resume(tmp_path):
    match = write_match(tmp_path, bots=["greedy", "random"], games=100_000)
    child = terminal("run", match, "--out", "run", cwd=tmp_path)
    child.expect(r" [1-9]\d*/100,000 games")
    child.sendintr()
    child.expect_exact("\x1b[?25h")
    child.expect_exact("arbiter resume run")
    assert status_of(child) == 130


def test_step_waits_for_a_key_after_each_part(league):
    child = terminal("replay", league, "--step")
    child.expect_exact("[Enter: next")
    assert "Hand 1" in child.before
    assert "Bids" not in child.before
    assert "♠" in child.before
    child.send("\r")
    child.expect_exact("[Enter: next")
    assert "Bids" in child.before
    assert "Trick" not in child.before
    child.send("q")
    assert status_of(child) == 0
    assert "Places" not in child.before


def test_step_goes_through_to_the_end(league):
    child = terminal("replay", league, "--step")
    pauses = 0
    while child.expect_exact(["[Enter: next", "Places: "]) == 0:
        pauses += 1
        child.send(" ")
    assert pauses > 7
    assert status_of(child) == 0
