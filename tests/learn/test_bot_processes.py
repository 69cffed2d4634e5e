"""Any BOT of the command line as an opponent in `gym_env`."""

import gc
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import gymnasium
import psutil
import pytest

from arbiter.learn import MOVES, builtin, gym_env
from arbiter.process import orphans
from arbiter.sdk import IllegalMoveError
from tests.support import run_match

SMUDGE = MOVES.index("5")  # `auction` has no smudge
FIRST_OPTION = """
while read -r line; do
  echo "$line" >> "${HEARD:-/dev/null}"
  set -- $line
  case $1 in
    hello) echo ready ;;
    ask) ANSWER ;;
    quit) exit ;;
  esac
done
"""


def shell_bot(path, answer='echo "move $2 ${4%%,*}"'):
    path.write_text(FIRST_OPTION.replace("ANSWER", answer))
    return path


def first_option(view):
    return view.options[0]


def played(seat, games=2):
    """All that the learner sees, if it always takes its last option."""
    steps = []
    with seat:
        for seed in range(games):
            (seen, _), is_over = seat.reset(seed=seed), False
            while not is_over:
                seen, reward, is_over, _, info = seat.step(seen["action_mask"].nonzero()[0][-1])
                steps.append((seen["observation"].tobytes(), reward, info))
    return steps


def children():
    return set(psutil.Process().children())


def test_processes_play_as_the_same_bots_do_as_functions():
    rules = {"sides": 2, "max_hands": 3}
    processes = ["X=1 random", "greedy", "PITCH_MASTER_GUESSES=0 master"]
    functions = ["random", "greedy", builtin("master", guesses=0)]
    assert played(gym_env(rules, 6, processes)) == played(gym_env(rules, 6, functions))


@pytest.mark.parametrize("kind", ["folder", "path", "zip", "file", "command"])
def test_every_kind_of_bot_plays_and_is_built_first(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()
    shell_bot(Path("mine/source.sh"))
    Path("mine/bot.yaml").write_text("build: cp source.sh built.sh\ncommand: sh built.sh\n")
    bot = {
        "folder": "mine",
        "path": Path("mine"),
        "zip": shutil.make_archive("mine", "zip", "mine"),
        "file": "mine/source.sh",
        "command": "sh mine/source.sh",
    }[kind]
    rules = {"max_hands": 2}
    assert played(gym_env(rules, 3, bot)) == played(gym_env(rules, 3, first_option))


def test_parallel_environments_share_one_build(tmp_path):
    (bot := tmp_path / "mine").mkdir()
    shell_bot(bot / "source.sh")
    build = f"echo built >> {tmp_path}/builds; cp source.sh built.sh"
    (bot / "bot.yaml").write_text(f"build: {build}\ncommand: sh built.sh\n")
    with closing(gymnasium.vector.AsyncVectorEnv([lambda: gym_env(opponents=bot)] * 2)) as both:
        seen, _ = both.reset(seed=1)
        assert both.step(seen["action_mask"].argmax(axis=1))[0]["action_mask"].any(axis=1).all()
    assert (tmp_path / "builds").read_text() == "built\n"


def test_a_build_may_use_files_outside_its_folder(tmp_path):
    (bot := tmp_path / "mine").mkdir()
    shell_bot(tmp_path / "shared.sh")
    (bot / "bot.yaml").write_text("build: cp ../shared.sh built.sh\ncommand: sh built.sh\n")
    rules = {"max_hands": 1}
    assert played(gym_env(rules, 2, bot)) == played(gym_env(rules, 2, first_option))


def test_a_bot_hears_the_lines_of_a_contest(tmp_path):
    def keywords(path):
        return [line.split()[0] for line in path.read_text().splitlines()]

    script, rules = shell_bot(tmp_path / "bot.sh"), {"all_pass": "stuck", "max_hands": 2}
    played(gym_env(rules, 2, f"HEARD={tmp_path}/training sh {script}", seat=1), games=1)
    bots = [f"HEARD={tmp_path}/contest sh {script}", f"sh {script}"]
    run_match(tmp_path, bots=bots, players=2, games=1, duplicate=False, rules=rules)
    training, contest = (keywords(tmp_path / name) for name in ("training", "contest"))
    assert training[:6] == [
        "hello",
        "quit",
        "hello",
        "game",
        "rules",
        "hand",
    ]  # a trial comes first
    assert sorted(training[3:]) == sorted(contest[contest.index("game") :])


@pytest.mark.parametrize("players", [2, 3])
def test_an_unfinished_game_is_over_for_a_bot_too(players, tmp_path):
    bot = f"HEARD={tmp_path}/heard sh {shell_bot(tmp_path / 'bot.sh')}"
    with gym_env(players=players, opponents=[bot, "greedy"][: players - 1], seat=0) as seat:
        seat.reset()
        seat.reset()
        assert seat.step(SMUDGE)[2]
    heard = [line.split()[0] for line in (tmp_path / "heard").read_text().splitlines()]
    game = ["game", "rules", "hand", *["fault"] * (players - 1), "over"]
    assert heard[2:] == ["hello", *game, *game, "quit"]


def test_its_processes_last_from_the_first_game_until_it_is_closed_or_dropped(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(orphans, "_is_adopting", False)  # an earlier test may have hosted a run
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as users_own:
        before = children()
        seat = gym_env(opponents=shell_bot(tmp_path / "bot.sh"))
        seat.reset()
        bots = children() - before
        seat.reset()
        assert len(bots) == 3 and children() == before | bots
        seat.close()
        seat.close()
        assert children() == before
        with pytest.raises(gymnasium.error.ResetNeeded):
            seat.step(SMUDGE)
        seat.reset()
        assert len(children() - before) == 3
        del seat
        gc.collect()
        assert children() == before and users_own.poll() is None


@pytest.mark.parametrize(
    ("fault", "error", "reason"),
    [
        ("echo no idea >&2; exit 3", RuntimeError, r"(?s)bot.sh` exited with status 3.*no idea"),
        ('echo "move $2 5"', IllegalMoveError, "'5' is not legal"),
    ],
)
def test_a_bots_fault_raises_and_the_next_game_has_a_new_process(fault, error, reason, tmp_path):
    once = (
        f'if [ -e {tmp_path}/was ]; then echo "move $2 pass"; else : > {tmp_path}/was; {fault}; fi'
    )
    with gym_env(players=2, opponents=shell_bot(tmp_path / "bot.sh", once), seat=1) as seat:
        with pytest.raises(error, match=reason):
            seat.reset()
        with pytest.raises(gymnasium.error.ResetNeeded):
            seat.step(SMUDGE)
        seat.reset()
        assert seat.view().bids == ((0, "pass"),)


def test_a_bot_that_does_not_build_is_refused_with_its_output(tmp_path):
    (tmp_path / "bot.yaml").write_text("build: echo line 7 is wrong; false\ncommand: ./bot\n")
    with pytest.raises(ValueError, match=r"(?s)can't play: its build.*line 7 is wrong"):
        gym_env(opponents=tmp_path)
