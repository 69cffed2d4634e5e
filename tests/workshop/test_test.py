"""`arbiter test` from the command line: its verdicts, its statuses and the run that it keeps."""

import json
import os
import re
import signal
import subprocess

import pytest

from tests.support import (
    ARBITER,
    arbiter,
    export,
    require_sandbox,
    run_match,
    standings,
    wait_until,
)
from tests.workshop.repositories import FIRST_OPTION, LAST_OPTION, bot_in, commit, write

pytestmark = pytest.mark.slow

QUICK = ("--players", 2, "--jobs", 1, "--seed", "a seed", "--out", "run")
WIDE = (*QUICK, "--elo1", 400)


@pytest.fixture
def repository(tmp_path):
    """Its bot `mine` has become stronger since the last commit."""
    commit(tmp_path, bot_in("mine", LAST_OPTION) | bot_in("rival", FIRST_OPTION + "# a rival\n"))
    write(tmp_path, bot_in("mine"))
    return tmp_path


def answer(*words, **options):
    return json.loads(arbiter("test", *words, "--format", "json", **options).stdout)


def test_a_better_bot_passes_and_its_lead_is_the_gap_of_the_ratings(repository):
    shown = arbiter("test", "mine", *WIDE, cwd=repository).stdout
    assert "mine is stronger" in shown
    found = standings(repository / "run")
    ratings = {row["name"]: row["rating"] for row in found["standings"]}
    lead, (low, high) = found["lead"]["elo"], found["lead"]["elo_ci"]
    assert lead == pytest.approx(ratings["mine"] - ratings["mine@HEAD"], abs=0.01)
    assert 0 < low < lead < high
    assert f"over mine@HEAD was {lead:+.0f} Elo (95% range {low:+.0f} to {high:+.0f})" in shown


def test_any_run_of_two_bots_prints_the_lead_of_the_one_ahead(repository):
    bots = ("--bot", "random", "--bot", "greedy")
    shown = arbiter("run", *bots, "--games", 20, *QUICK, cwd=repository).stdout
    rating = int(re.search(r"random +20 +\S+ +\S+ +(-\d+)", shown)[1])
    lead = int(re.search(r"The lead of greedy over random was (\+\d+) Elo", shown)[1])
    assert abs(lead + 2 * rating) <= 1


@pytest.mark.parametrize("field", [(), ("--field", "greedy")], ids=["alone", "with a field"])
def test_two_copies_of_one_bot_fail_quickly(tmp_path, field):
    write(tmp_path, {"short.yaml": "rules: {max_hands: 1}\nbots: [greedy]\n"})
    flags = (*field, "--match", "short.yaml", *QUICK)
    found = answer("greedy", "greedy", *flags, cwd=tmp_path, status=1)
    assert (found["verdict"], found["lead"]) == ("not_stronger", 0)
    assert found["boards"] <= 100


def test_with_a_field_the_two_never_meet_and_get_the_same_boards(repository):
    field = ("--field", "rival", "--field", "random")
    found = answer("mine", *field, *WIDE, "--players", 3, cwd=repository)
    assert found["verdict"] == "stronger" and found["lead_ci"][0] > 0
    games = {"mine": [], "mine@HEAD": []}
    for game in export(repository / "run"):
        (own,) = (bot for bot in game["bots"] if bot in games)
        seats = ["tested" if bot == own else bot for bot in game["bots"]]
        games[own].append((game["board"], seats, game["hands"][0]["cards"]))
    assert sorted(games["mine"]) == sorted(games["mine@HEAD"])
    assert len(games["mine"]) == 3 * found["boards"]


@pytest.mark.parametrize(
    ("words", "status", "verdict", "sentence"),
    [
        (["mine"], 0, "no_worse", "mine is no worse"),
        (["git:HEAD:mine", "mine", "--field", "rival"], 1, "worse", "mine@HEAD failed the test"),
    ],
)
def test_no_worse_never_says_stronger(repository, words, status, verdict, sentence):
    flags = ("--no-worse", "--elo0", -400, *QUICK)
    assert answer(*words, *flags, cwd=repository, status=status)["verdict"] == verdict
    shown = arbiter("standings", "run", cwd=repository).stdout
    assert sentence in shown and "stronger" not in shown


def test_a_test_that_ran_out_of_games_goes_on_with_the_command_that_it_gives(repository):
    flags = ("--field", "rival", "--no-worse", "--games", 1, *QUICK)
    done = arbiter("test", "mine", *flags, cwd=repository, status=3)
    more = done.stderr.partition("To go on: arbiter ")[2].split()
    shown = arbiter(*more, "--jobs", 1, cwd=repository).stdout
    assert ": 8 games" in shown and "undecided whether mine has lost anything" in shown
    assert "stronger" not in done.stdout + shown


def test_an_edit_and_an_interruption_change_nothing(repository):
    gate = f"[ $word = over ] && touch {repository}/waiting && "
    gate += f"until [ -e {repository}/go ]; do sleep 1; done\n"
    write(repository, bot_in("mine", FIRST_OPTION.replace("  case", gate + "case")))
    write(repository, {"terms.yaml": "clock: {move: 10min}\nbots: [greedy]\n"})
    command = [*ARBITER, "test", "mine", "--match", "terms.yaml", *map(str, WIDE)]
    with subprocess.Popen(command, cwd=repository, stderr=subprocess.PIPE, text=True) as running:
        wait_until((repository / "waiting").exists)
        commit(repository, bot_in("mine", "exit 1\n"))
        running.send_signal(signal.SIGINT)
        assert "arbiter resume run" in running.communicate()[1]
    assert running.returncode == 130
    (repository / "go").touch()
    shown = arbiter("resume", "run", "--jobs", 1, cwd=repository).stdout
    assert "mine is stronger" in shown and "had a fault" not in shown


def test_a_built_bot_and_a_program_play_confined_from_a_commit(tmp_path):
    require_sandbox()
    recipe = "build: cp source bot.sh\ncommand: sh bot.sh\n"
    write(tmp_path, {"other/start": "#!/bin/sh\n. other/rest\n", "other/rest": FIRST_OPTION})
    (tmp_path / "other/start").chmod(0o755)
    commit(tmp_path, {"mine/bot.yaml": recipe, "mine/source": LAST_OPTION})
    contest = "sandbox: true\nbots: [{each: inbox/*}]\n"
    write(tmp_path, {"mine/source": FIRST_OPTION, "contest.yaml": contest})
    flags = ("--field", "git:HEAD:other/start", "--match", "contest.yaml", *WIDE)
    found = answer("mine", *flags, cwd=tmp_path)
    assert found["faults"] == {"mine": 0, "mine@HEAD": 0, "start@HEAD": 0}
    assert not (tmp_path / "mine/bot.sh").exists()


def test_a_bot_that_cannot_start_is_bad_input(repository):
    write(repository, bot_in("mine", "exit 1\n"))
    assert "mine can't play" in arbiter("test", "mine", *QUICK, cwd=repository, status=2).stderr


def test_a_failure_of_the_host_has_a_status_of_its_own(repository):
    no_cache = os.environ | {"XDG_CACHE_HOME": str(repository / "mine/bot.sh")}
    said = arbiter("test", "mine", *QUICK, cwd=repository, env=no_cache, status=4).stderr
    assert "can't write to the store of snapshots" in said
    said = arbiter("test", "mine", "--out", "mine/bot.sh/run", cwd=repository, status=4).stderr
    assert "can't write mine/bot.sh/run" in said


def test_a_pass_that_rests_on_faults_is_no_pass_unless_it_is_allowed(tmp_path):
    needs_weights = FIRST_OPTION.replace("ask)   ", "ask)   [ -e weights.bin ] || exit 3; ")
    commit(tmp_path, bot_in("mine", needs_weights) | {".gitignore": "*.bin\n"})
    write(tmp_path, {"mine/weights.bin": "1"})
    found = answer("mine", *WIDE, cwd=tmp_path, status=2)
    assert (found["verdict"], found["rests_on_faults"]) == ("faults", True)
    for flags, status in [
        ([], 0),
        (["--exit-as-test"], 2),
        (["--exit-as-test", "--allow-faults"], 0),
    ]:
        assert "rests on faults" in " ".join(
            arbiter("resume", "run", *flags, cwd=tmp_path, status=status).stdout.split()
        )
    again = answer("mine", *WIDE, "--out", "again", "--allow-faults", cwd=tmp_path)
    assert (again["verdict"], again["rests_on_faults"]) == ("stronger", True)


def test_the_results_say_when_the_clock_cut_a_search_short(tmp_path):
    bots = [
        {"name": "hurried", "builtin": "master", "clock": {"move": "15ms", "bank": "0s"}},
        {"name": "rushed", "builtin": "expert", "clock": {"move": "14ms", "bank": "0s"}},
        {"name": "nets", "builtin": "master", "env": {"PITCH_MASTER_GUESSES": "0"}},
    ]
    run, done = run_match(
        tmp_path, bots=bots, players=3, games=3, rules={"max_hands": 1}, on_fault="autoplay"
    )
    counts = {row["name"]: row["searches_cut_short"] for row in standings(run)["standings"]}
    assert counts["hurried"] and counts["rushed"] and not counts["nets"]
    assert f"cut the search of hurried short in {counts['hurried']} of" in " ".join(
        done.stdout.split()
    )
    (run / "index.sqlite").unlink()
    assert counts == {row["name"]: row["searches_cut_short"] for row in standings(run)["standings"]}
    assert "not the run of a test" in arbiter("resume", run, "--exit-as-test", status=2).stderr
