"""The search starters pass `check`, keep to the clock, repeat their moves, and beat `greedy`."""

import os
import random
import shlex
import shutil
import subprocess

import pytest
import yaml

from arbiter.sdk import Game
from tests.starters.dialogue import Ask, commas, script, with_noise
from tests.starters.libraries import position_lines, random_table
from tests.starters.test_new import SEARCHING
from tests.starters.test_starters import assert_git_sees_only_the_sources, build, write
from tests.support import ROOT, require_sandbox, run_match, standings, write_match
from tests.workshop.benches import checked, with_status

COMPILED = ["c", "cpp", "rust"]
NO_LIMIT = "1000000000 1000000000"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A function from a language to its bot's folder and command. It builds each bot once."""
    bots = {}

    def bot(language):
        if language not in bots:
            bots[language] = build(write(language, tmp_path_factory.mktemp(language), "--search"))
        return bots[language][:2]

    return bot


def answers(bot, lines, **env):
    folder, command = bot
    text = "\n".join(lines) + "\n"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | env, input=text, capture_output=True, text=True,
        timeout=120,
    )  # fmt: skip
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def asked(view, clock=NO_LIMIT):
    return [*position_lines(view), f"ask 1 {view.kind} {commas(view.options)} {clock}"]


@pytest.mark.slow
@pytest.mark.parametrize("is_confined", [False, True], ids=["free", "confined"])
@pytest.mark.parametrize("language", SEARCHING)
def test_passes_every_check(language, is_confined, built, tmp_path):
    flags = []
    if is_confined:
        require_sandbox()
        flags = [
            "--match",
            write_match(tmp_path, sandbox=True, players=2, bots=["greedy", "random"]),
        ]
    folder = shutil.copytree(built(language)[0], tmp_path / "built")
    command = yaml.safe_load((folder / "bot.yaml").read_text())["command"]
    (folder / "bot.yaml").write_text(yaml.safe_dump({"command": command, "env": {"PLAY_OUTS": 1}}))
    found = checked(folder, *flags)
    assert set(with_status(found, "skip")) <= {"thrown-in"}  # on one guess, any cards may get a bid
    assert found["warnings"] == []


@pytest.mark.parametrize("language", SEARCHING)
def test_git_ignores_what_is_built_and_played(language, built):
    source = ROOT / "sample_bots" / "search_starters" / language
    assert_git_sees_only_the_sources(built(language)[0], source)


@pytest.mark.parametrize("language", COMPILED)
def test_skips_what_a_later_protocol_may_add(language, built):
    def moves(lines):
        texts = [line.line if isinstance(line, Ask) else line for line in lines]
        return answers(built(language), texts, PLAY_OUTS="20")

    assert moves(with_noise(script())) == moves(script())


# The SDK has other random numbers, so for Python only the policy can be compared.
@pytest.mark.parametrize(("language", "cap"), [("cpp", "200"), ("rust", "200"), ("python", "0")])
def test_makes_the_same_moves_as_the_c_starter(language, cap, built):
    dice, lines = random.Random(3), []
    for seed in range(40):
        players, rules = random_table(dice)
        game = Game(rules._replace(max_hands=2), players, seed)
        while game.turn is not None:
            lines += asked(game.view()) if dice.random() < 0.25 else []
            game.apply(dice.choice(game.options))
    moves = answers(built(language), lines, PLAY_OUTS=cap)
    assert len(moves) > 500
    assert moves == answers(built("c"), lines, PLAY_OUTS=cap)


@pytest.mark.parametrize("language", SEARCHING)
def test_only_the_clock_ends_a_search_with_no_cap(language, built):
    view = Game(players=2).view()
    lines = [line for clock in ("10 0", "0 500", "0 0") for line in asked(view, clock)]
    said = answers(built(language), lines, PLAY_OUTS="1e15")
    assert [line.split()[0] for line in said] == ["info", "move"] * 3
    assert said[-2] == "info 0 play-outs"
    assert said[-1].split()[-1] in view.options


@pytest.mark.parametrize("language", SEARCHING)
def test_only_the_cap_ends_a_search_with_no_clock(language, built):
    said = answers(built(language), asked(Game(players=2).view()), PLAY_OUTS="35")
    assert said[0] == "info 35 play-outs"


@pytest.mark.parametrize("language", SEARCHING)
def test_a_cap_that_is_no_number_stops_the_bot_before_ready(language, built):
    folder, command = built(language)
    env = os.environ | {"PLAY_OUTS": "many"}
    done = subprocess.run(command, cwd=folder, env=env, input=b"hello 1\n", capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"many" in done.stderr


# C++ and Rust make the same moves as C. With no clock, the games are the same on every machine.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "env", "games", "least"),
    [("c", {}, 100, 0.7), ("python", {"PLAY_OUTS": 40}, 30, 0.55)],
)
def test_beats_greedy_at_two_seats(language, env, games, least, built, tmp_path):
    folder, command = built(language)
    bot = {"name": "search", "dir": str(folder), "command": shlex.join(command), "env": env}
    settings = {"players": 2, "games": games, "clock": {"move": "none"}, "bots": [bot, "greedy"]}
    run, _ = run_match(tmp_path, "--jobs", 1, **settings)
    row = next(row for row in standings(run)["standings"] if row["name"] == "search")
    assert (row["games"], row["faults"]) == (games, 0)
    assert row["win_rate"] >= least
