"""Finding slow moves, showing one hand, a bot's variables, and the seat that `rerun` takes."""

import re

import pytest

from arbiter.config.load import load_match
from tests.support import arbiter, export
from tests.workshop.repositories import FIRST_OPTION, bot_in, write

MOODY = FIRST_OPTION.replace(
    "  case",
    """\
  [ "$word$SLOW" = askyes ] && SLOW=no && sleep 0.3
  [ "$word$kind$CHEAT" = askbidyes ] && options=9
  case""",
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """In its run, `mine` is slow in its first move of each sitting, and `mine-2` bids 9."""
    folder = tmp_path_factory.mktemp("aids")
    write(folder, bot_in("mine", MOODY))
    bots = ("--bot", "SLOW=yes mine", "--bot", "CHEAT=yes mine", "--bot", "greedy")
    flags = ("--players", 3, "--games", 6, "--seed", "a seed", "--jobs", 1, "--out", "run")
    arbiter("run", *bots, *flags, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def games(folder):
    return export(folder / "run")


@pytest.mark.slow
def test_games_lists_the_slow_moves_and_replay_shows_their_times(folder):
    listed = arbiter("games", "run", "--slow", "250ms", "--bot", "mine", cwd=folder).stdout
    slow = re.findall(r"game (\d+) .* slowest: mine \(seat \d\) (.+) in hand 1", listed)
    assert len(slow) == len(listed.splitlines()) >= 3
    game, time = slow[0]
    assert f" ({time})" in arbiter("replay", "run", "--game", game, "--times", cwd=folder).stdout
    assert arbiter("games", "run", "--slow", "10min", cwd=folder).stdout == ""
    assert "needs a unit" in arbiter("games", "run", "--slow", 5, cwd=folder, status=2).stderr


@pytest.mark.slow
def test_replay_shows_one_hand_with_the_score_before_it(folder, games):
    game = next(each for each in games if len(each["hands"]) > 2)
    command = ("replay", "run", "--game", game["game"], "--hand")
    shown = arbiter(*command, 2, cwd=folder).stdout
    assert re.findall(r"Hand (\d+)", shown) == ["2"] and " ms)" not in shown
    before = ", ".join(map("{} {}".format, game["bots"], game["hands"][0]["scores"]))
    assert f"The score before it: {before}" in shown
    refusal = arbiter(*command, 999, cwd=folder, status=2).stderr
    assert f"its hands are 1 to {len(game['hands'])}" in refusal


@pytest.mark.slow
def test_rerun_finds_the_seat_and_knows_a_repeated_illegal_move(folder, games):
    seat = games[0]["bots"].index
    shown = arbiter("rerun", "run", "mine", cwd=folder).stdout
    assert f"as seat {seat('mine')} (mine) in game 1" in shown
    shown = arbiter("rerun", "run", "CHEAT=yes mine", cwd=folder, status=1).stdout
    assert f"repeats the illegal move of seat {seat('mine-2')} (mine-2)" in shown
    assert "chooses differently" not in shown
    refusal = arbiter("rerun", "run", "random", cwd=folder, status=2).stderr
    assert f"{seat('greedy')} (greedy)" in refusal


@pytest.mark.parametrize(
    ("word", "name", "env", "command"),
    [
        ("X=1 ./bot", "bot", {"X": "1"}, ("./bot",)),
        ("X= Y='a b' sh run.sh Z=1", "run", {"X": "", "Y": "a b"}, ("sh", "run.sh", "Z=1")),
        ("X=1 'my bot'", "my bot", {"X": "1"}, ("sh", "bot.sh")),
        ("X=1 greedy", "greedy", {"X": "1"}, ()),
        ("X=1 folder", "X=1 folder", {}, ("sh", "bot.sh")),
    ],
)
def test_variables_before_a_bot_are_set(tmp_path, monkeypatch, word, name, env, command):
    write(tmp_path, bot_in("my bot") | bot_in("X=1 folder"))
    monkeypatch.chdir(tmp_path)
    (bot,) = load_match(None, [word]).bots
    assert (bot.name, bot.files.env, bot.files.command) == (name, env, command)
