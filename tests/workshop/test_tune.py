"""`arbiter tune`, with real bots."""

import json
import re
import shutil
import signal
import subprocess

import pytest

from arbiter.errors import InputError
from arbiter.workshop.experiments import Setting, match_to_tune
from arbiter.workshop.parameters import read_parameters
from benchmarks.tuning import OPTIMUM, START, parameter_flags, write_bot
from tests.support import (
    ARBITER,
    arbiter,
    export,
    require,
    require_sandbox,
    standings,
    wait_until,
    write_match,
)
from tests.workshop.dial import BUILD, tune, words_to_tune, write_dial

pytestmark = pytest.mark.slow

JSON = ("--format", "json")


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """The folder of a finished run, and its answer."""
    folder = tmp_path_factory.mktemp("tuned")
    write_dial(folder, f"{BUILD} && echo once >> {folder}/builds")
    return folder, json.loads(tune(folder, *JSON).stdout)


def processes_of(run):
    """For each seat of each sitting: its bot, what the table gives it, and what it said it got."""
    stored, found = json.loads((run / "run.json").read_text()), []
    names = [bot["name"] for bot in stored["match"]["bots"]]
    for table in stored["tables"]:
        for sitting in range(table["first_sitting"], table["first_sitting"] + table["rotations"]):
            text = (run / f"transcripts/sitting-{sitting:06}.txt").read_text()
            seats = dict(re.findall(r"^# seat (\d) (\w+)", text, re.M))
            for seat, said in set(re.findall(r"^<(\d) .*info (.*)", text, re.M)):
                given = {name: value for b, name, value in table["env"] if names[b] == seats[seat]}
                found.append((seats[seat], given, dict(word.split("=") for word in said.split())))
    assert {bot for bot, _, _ in found} == set(names)
    return found


def test_a_planted_optimum_in_two_parameters_is_recovered_within_4000_games(tmp_path):
    require("cc")
    match = write_match(tmp_path, players=2, rules={"max_hands": 1}, clock={"move": "none"})
    words = ("tune", write_bot(tmp_path / "planted"), *parameter_flags(2), "--match", match, *JSON)
    answer = json.loads(arbiter(*words, "--games", 4000, cwd=tmp_path, timeout=600).stdout)

    def slips(values):
        """Its chance of a random move, which is all that costs it games, up to a factor."""
        return sum((value - best) ** 2 for value, best in zip(values, OPTIMUM, strict=True))

    assert slips(answer["best"].values()) <= slips(START) / 10
    assert 0 < answer["gain_ci"][0] < answer["gain"] < answer["gain_ci"][1]
    assert (answer["games"], answer["at_bound"]) == (4000, [])


def test_each_process_gets_the_values_of_its_table(tuned):
    folder, answer = tuned
    best = {name: str(value) for name, value in answer["best"].items()}
    for bot, given, got in processes_of(folder / "run"):
        expected = {"start": {"N": "30", "X": "0.5"}, "tuned": best}.get(bot, given)
        assert got == expected | {"BUILT": "30"}
        assert 0 <= int(got["N"]) <= 100
        assert -1 <= float(got["X"]) <= 1
    assert answer["start"] == {"N": 30, "X": 0.5}
    assert isinstance(answer["best"]["N"], int)
    assert answer["best"]["N"] > 50


def test_there_is_one_build(tuned):
    assert (tuned[0] / "builds").read_text() == "once\n"


def test_the_check_has_deals_that_no_trial_had(tuned):
    deals = {}
    for game in export(tuned[0] / "run"):
        deals.setdefault(frozenset(game["bots"]), []).append(str(game["hands"][0]["cards"]))
    trials, check = deals[frozenset(("plus", "minus"))], deals[frozenset(("tuned", "start"))]
    assert (len(trials), len(check)) == (80, 20)
    assert (len(set(trials)), len(set(check))) == (40, 10)  # each is played from both seats
    assert not set(trials) & set(check)


def test_rerun_gives_a_seat_the_values_that_it_had(tuned):
    folder, _ = tuned
    game = next(g for g in export(folder / "run") if g["hands"][0]["bids"][0][1] == "4"
                and g["bots"][g["hands"][0]["bids"][0][0]] == "minus")  # fmt: skip
    words = ("--game", game["game"], "--seat", game["bots"].index("minus"))
    assert "makes the same" in arbiter("rerun", "run", "dial", *words, cwd=folder).stdout
    other = arbiter("rerun", "run", "N=100 dial", *words, cwd=folder, status=None)
    assert "makes the same" not in other.stdout


def test_a_lost_transcript_is_played_again_with_the_same_values(tuned, tmp_path):
    run = shutil.copytree(tuned[0] / "run", tmp_path / "run")
    (run / "transcripts/sitting-000020.txt").unlink()
    assert standings(run)["tuning"]["path"]["N"] == tuned[1]["path"]["N"][:2]
    assert "warning" not in arbiter("resume", run).stderr
    assert export(run) == export(tuned[0] / "run")


def test_verify_finds_a_trial_whose_values_were_changed(tuned, tmp_path):
    run = shutil.copytree(tuned[0] / "run", tmp_path / "run")
    stored = json.loads((run / "run.json").read_text())
    stored["tables"][20]["env"][0][2] = "101"
    (run / "run.json").write_text(json.dumps(stored))
    done = arbiter("verify", run, status=1)
    assert "round 3" in done.stdout + done.stderr


def test_a_run_that_is_interrupted_and_then_killed_resumes_to_the_same_result(tuned, tmp_path):
    write_dial(tmp_path, GATE=tmp_path, HELD_IN=60)
    commands = {
        signal.SIGINT: words_to_tune(tmp_path),
        signal.SIGKILL: ["resume", "run"],
    }
    for ending, words in commands.items():
        command = [*ARBITER, *map(str, words)]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            try:
                wait_until((tmp_path / "held").exists)
            finally:
                process.send_signal(ending)
            assert ending == signal.SIGKILL or "arbiter resume run" in process.communicate()[1]
        (tmp_path / "held").unlink()
    assert "best values so far" in arbiter("standings", tmp_path / "run").stdout
    (tmp_path / "open").touch()
    arbiter("resume", tmp_path / "run")
    found, answer = standings(tmp_path / "run"), tuned[1]
    assert found["tuning"] == {
        key: answer[key] for key in ("best", "start", "at_bound", "ignored", "path")
    }
    assert found["lead"]["elo_ci"] == answer["gain_ci"]


def test_rebuild_gives_the_values_to_the_build_and_goes_on_after_a_broken_one(tmp_path):
    write_dial(tmp_path, f'test "$N" -lt 50 && {BUILD}')
    failed = tune(tmp_path, "--rebuild", players=3, status=2).stderr
    assert re.search(r"can't play with N=55 X=\S+: its build exited with status 1", failed)
    assert "--allow-changed" in failed
    write_dial(tmp_path)
    arbiter("resume", "run", "--allow-changed", cwd=tmp_path)
    for bot, given, got in processes_of(tmp_path / "run"):
        assert got["BUILT"] == got["N"] == ("30" if bot == "start" else given["N"])


def test_a_value_that_stays_at_its_bound_gets_a_warning_and_a_switch_gets_none(tmp_path):
    write_dial(tmp_path)
    done = tune(tmp_path, parameters=["N=100:0:100", "X=0:0:1"])
    assert re.search(r"^N  █+  100 -> 100 \(0 to 100\)$", done.stdout, re.M)
    assert "N is at or near its bound of 100" in done.stdout
    assert "warning: the best value of N is at or near a bound" in done.stderr
    assert "X is at" not in done.stdout + done.stderr


def test_confined_partners_get_their_values_and_are_told_if_they_ignore_them(tmp_path):
    require_sandbox()
    write_dial(tmp_path)
    terms = {"sandbox": True, "players": 4, "rules": {"preset": "partnership", "max_hands": 1}}
    done, run = tune(tmp_path, parameters=["X=0.0123456:0:1"], **terms), tmp_path / "run"
    assert all(
        bot["sandbox"] for bot in json.loads((run / "run.json").read_text())["match"]["bots"]
    )
    assert all(got["X"] == given.get("X", "0.0123456") for _, given, got in processes_of(run))
    assert "Every trial was a tie. Check that the bot reads X from" in done.stdout
    assert "0.0123456 -> 0.0123456" in done.stdout
    assert "bound" not in done.stdout + done.stderr


def test_the_search_leaves_values_that_crash_the_bot_and_names_them(tmp_path):
    write_dial(tmp_path, CRASHES_ABOVE=60)
    done = tune(tmp_path, parameters=["N=60:0:100"])
    assert "The bot faulted with N=85, in game 1." in done.stdout
    assert int(re.search(r"best values were N=(\d+)", done.stdout)[1]) < 60


def test_a_bot_that_cannot_start_is_reported_once(tmp_path):
    write_dial(tmp_path, CRASHES_ABOVE=0)
    error = tune(tmp_path, status=2).stderr
    assert "the bot can't play with its starting values" in error
    assert error.count("status 3") == 1
    assert "--skip-broken" not in error


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        (["X=1:2"], "`X=1:2`: write NAME=START:LOW:HIGH"),
        (["X=0,5:0:1"], "write NAME=START:LOW:HIGH"),
        (["X=nan:0:1"], "write NAME=START:LOW:HIGH"),
        (["X=0:1:2"], "`X=0:1:2`: START must be from LOW to HIGH"),
        (["X=1:1:1"], "LOW must be less than HIGH"),
        (["X=1:0:1e999"], "each number must be between"),
        (["X-Y=1:0:2"], "a name has only letters"),
        (["=1:0:2"], "a name has only letters"),
        (["X=1:0:2", "X=1:0:3"], "X is given twice"),
        ([f"X{n}=1:0:2" for n in range(501)], "from 1 to 500 parameters"),
    ],
)
def test_a_bad_parameter_is_explained(parameters, message):
    with pytest.raises(InputError, match=f"^--param.*{message}"):
        match_to_tune("greedy", read_parameters(parameters), False, Setting(None, {}))


def test_too_few_games_and_a_rebuild_without_a_build_are_refused():
    with pytest.raises(InputError, match="--games must be at least 100"):
        match_to_tune("greedy", read_parameters(["X=1:0:2"]), False, Setting(None, {"games": "99"}))
    with pytest.raises(InputError, match="--rebuild needs a bot with a build"):
        match_to_tune("greedy", read_parameters(["X=1:0:2"]), True, Setting(None, {}))


def test_only_three_whole_numbers_mean_an_integer():
    words = ["A=1:-2:+3", "B=1.0:0:2", "C=1:0:1e3", "D=0:\N{MINUS SIGN}1:1"]
    match = match_to_tune("greedy", read_parameters(words), False, Setting(None, {}))
    assert match.bots[0].files.env == {"A": "1", "B": "1.0", "C": "1.0", "D": "0"}


def test_against_a_field_both_sides_of_a_trial_get_the_same_boards(tmp_path):
    write_dial(tmp_path)
    flags = ("--field", "N=50 dial", "--field", "N=70 dial", *JSON)
    found = json.loads(tune(tmp_path, *flags, games=300).stdout)
    assert found["best"]["N"] > 50 and not found["ignored"]
    seats = {role: set() for role in ("plus", "minus", "tuned", "start")}
    for game in export(tmp_path / "run"):
        (own,) = seats.keys() & set(game["bots"])
        seats[own].add((game["board"], *(bot if bot != own else "" for bot in game["bots"])))
    assert seats["plus"] == seats["minus"] and seats["tuned"] == seats["start"] != set()
    assert "warning" not in arbiter("verify", tmp_path / "run").stderr


def test_500_parameters_from_a_file_that_the_bot_ignores_stop_it_early(tmp_path):
    write_dial(tmp_path)
    lines = ["# weights", "", *(f"WEIGHT_{at} = 0.5:0:1  # one" for at in range(500))]
    (tmp_path / "params.txt").write_text("\r\n".join(lines), "utf-8-sig")
    done = tune(tmp_path, "--params", "params.txt", parameters=(), games=2000)
    assert "no file of the bot names WEIGHT_0" in done.stderr
    assert "the search stopped early" in " ".join(done.stdout.split())
    found = standings(tmp_path / "run")
    assert found["complete"] and found["games"] < 400 and len(found["tuning"]["best"]) == 500
    (tmp_path / "params.txt").write_text("A=1:0:2\nB=1\n")
    assert "params.txt, line 2: `B=1`" in tune(tmp_path, "--params", "params.txt", status=2).stderr
