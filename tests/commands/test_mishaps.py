"""Slips that must not pass for a result."""

import shutil
import subprocess

import pytest

from tests.support import ARBITER, arbiter, export, require_sandbox, run_match

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("shape", ["sprt", "gauntlet"])
@pytest.mark.parametrize("bot_file", ["comand: true", "command: 'false'"])
def test_a_broken_challenger_is_never_replaced_by_the_next_bot(tmp_path, shape, bot_file):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/bot.yaml").write_text(bot_file)
    bots = ["new", "greedy", "random"]
    _, done = run_match(tmp_path, "--skip-broken", format=shape, bots=bots, status=2)
    assert "challenger can't be skipped" in done.stderr


CRASHES = "import sys\nprint('ready', flush=True)\nsys.stdin.readline()\nraise OSError({!r})\n"


def crashing(folder, message="boom", **settings):
    (folder / "mine").mkdir(parents=True)
    (folder / "mine/bot.py").write_text(CRASHES.format(message))
    (folder / "mine/bot.yaml").write_text("command: {python} bot.py")
    return run_match(folder, bots=["mine", "random"], players=2, games=2, **settings)[0]


def test_a_crash_exports_the_same_wherever_the_bots_folder_is(tmp_path):
    here, there = export(crashing(tmp_path / "a")), export(crashing(tmp_path / "far" / "away"))
    assert here == there
    assert "OSError: boom" in here[0]["faults"][0]["detail"]


def test_a_read_that_would_block_is_a_crash_and_no_limit(tmp_path):
    require_sandbox()
    run = crashing(
        tmp_path / "my-fork", "EAGAIN: Resource temporarily unavailable, read", sandbox=True
    )
    assert [game["faults"][0]["kind"] for game in export(run)] == ["crash", "crash"]


def test_resume_names_a_new_command_that_fails_and_a_folder_that_is_gone(tmp_path):
    run = crashing(tmp_path)
    (tmp_path / "mine/bot.yaml").write_text("command: other")
    done = arbiter("resume", run, "--games", 4, "--allow-changed", status=2)
    assert "Its command is `other`" in done.stderr
    (tmp_path / "mine").rename(tmp_path / "moved")
    assert "is gone" in arbiter("resume", run, status=2).stderr


def test_an_editors_backup_of_the_match_file_is_hidden_too(tmp_path):
    require_sandbox()
    names = ["match.yaml~", ".match.yaml.swp", "notes.txt"]
    for name in names:
        (tmp_path / name).write_text(f"inside {name}\n")
    bot = {"command": ["sh", "-c", f"cat {' '.join(names)} >&2; exit 1"]}
    _, done = run_match(tmp_path, bots=[bot], sandbox=True, status=2)
    assert [name for name in names if f"inside {name}" in done.stderr] == ["notes.txt"]


@pytest.fixture
def damaged(league, tmp_path):
    run = shutil.copytree(league, tmp_path / "run")
    first = min((run / "transcripts").iterdir())
    first.write_text(first.read_text().replace("rules", "ru\0es", 1))
    return run


def test_a_zero_byte_that_hides_games_fails_verify(damaged):
    lines = min((damaged / "transcripts").iterdir()).read_text().split("\n")
    at = next(number for number, line in enumerate(lines, 1) if "\0" in line)
    assert (
        f"sitting-000001.txt:{at}: there is a zero byte"
        in arbiter("verify", damaged, status=1).stdout
    )


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_verify_keeps_its_status_when_nobody_reads(damaged, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with subprocess.Popen([*ARBITER, "verify", damaged], stdout=subprocess.PIPE) as verify:
        verify.stdout.close()
    assert verify.returncode == 1


def test_a_sitting_stopped_before_its_first_game_is_no_damage(league, tmp_path):
    run = shutil.copytree(league, tmp_path / "run")
    max((run / "transcripts").iterdir()).write_text("")
    warnings = arbiter("verify", run).stderr
    assert "not complete" in warnings
    assert "cut off" not in warnings
