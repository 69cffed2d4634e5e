import json
import subprocess
import sys

import pytest

from arbiter.cli.main import COMMANDS
from tests.support import arbiter, export, run_match, standings, write_match


def test_flags_stand_in_for_a_match_file(tmp_path):
    done = arbiter(
        "run",
        "--bot",
        "greedy",
        "--bot",
        "random",
        "--games",
        3,
        "--players",
        2,
        "--rules",
        "hoyle",
        cwd=tmp_path,
    )
    (run,) = (tmp_path / "runs").iterdir()
    assert "greedy" in done.stdout
    assert f"arbiter replay runs/{run.name} --game 1" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    games = export(run)
    assert [(game["game"], game["board"]) for game in games] == [(1, 1), (2, 1), (3, 2), (4, 2)]
    assert games[0]["rules"]["low"] == "holder"
    assert len(json.loads((run / "run.json").read_text())["match"]["seed"]) == 32


@pytest.mark.slow
def test_the_same_seed_exports_the_same_bytes_and_another_seed_does_not(tmp_path):
    def exported(out, seed, jobs):
        flags = ("--games", 8, "--seed", seed, "--out", out, "--jobs", jobs)
        arbiter("run", "--bot", "greedy", "--bot", "random", *flags, cwd=tmp_path)
        return arbiter("export", tmp_path / out).stdout

    assert exported("a", 1, 1) == exported("b", 1, 2) != exported("c", 2, 2)


def test_duplicate_rotates_the_bots_through_the_same_cards(league):
    first = [game for game in export(league) if game["board"] == 1]
    assert len({str(game["hands"][0]["cards"]) for game in first}) == 1
    assert [len({game["bots"][seat] for game in first}) for seat in range(3)] == [3, 3, 3]


def test_no_process_is_dealt_a_board_twice(league):
    boards = {str(game["game"]): game["board"] for game in export(league)}
    heard = [path.read_text().splitlines() for path in league.parent.glob("first-heard.*")]
    dealt = [[boards[line.split()[1]] for line in own if line.startswith("game ")] for own in heard]
    assert sum(map(len, dealt)) == 12
    assert all(len(own) == len(set(own)) for own in dealt)


def test_without_duplicate_each_game_has_its_own_board(tmp_path):
    run, _ = run_match(tmp_path, bots=["greedy", "random"], players=2, games=5, duplicate=False)
    assert [game["board"] for game in export(run)] == [1, 2, 3, 4, 5]


def test_a_deals_file_fixes_its_boards_and_a_transcript_still_verifies_alone(tmp_path):
    (tmp_path / "deals.txt").write_text("# mine\n\n9C,4D,TH,2S,JS,AS 3C,KD,5H,6H,7H,7S\n")
    run, _ = run_match(tmp_path, bots=["greedy", "random"], players=2, games=4, deals="deals.txt")
    fixed = [
        game["hands"][0]["cards"][0] == ["9C", "4D", "TH", "2S", "JS", "AS"] for game in export(run)
    ]
    assert fixed == [True, True, False, False]
    alone = min((run / "transcripts").iterdir()).rename(tmp_path / "alone.txt")
    assert "Verified 2 games" in arbiter("verify", alone).stdout


def test_partners_are_separate_processes_of_one_bot(tmp_path):
    run, _ = run_match(tmp_path, bots=["greedy", "random"], rules="partnership", games=2)
    for game in export(run):
        assert game["sides"] == [0, 1, 0, 1]
        assert game["bots"][:2] == game["bots"][2:]
    assert [row["games"] for row in standings(run)["standings"]] == [2, 2]
    assert min((run / "transcripts").iterdir()).read_text().count(" hello 1\n") == 4


def test_a_run_is_never_written_over(league):
    before = arbiter("export", league).stdout
    assert "resume" in arbiter("run", "--bot", "random", "--out", league, status=2).stderr
    assert (
        "not an empty folder"
        in arbiter("run", "--bot", "random", "--out", league.parent, status=2).stderr
    )
    assert arbiter("export", league).stdout == before


def test_a_bot_that_cannot_start_leaves_no_run_folder(tmp_path):
    done = arbiter("run", "--bot", "gredy", "--bot", "random", cwd=tmp_path, status=2)
    assert "did you mean `greedy`?" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_users_modules_cannot_shadow_ours(tmp_path):
    for module in ("protocol", "random", "click", "sample_bots"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('shadowed')")
    command = [sys.executable, "-m", "arbiter", "run", "--bot", "random", "--games", "1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert standings(next((tmp_path / "runs").iterdir()))["standings"][0]["faults"] == 0


@pytest.mark.slow
def test_greedy_wins_four_in_five_against_random(tmp_path):
    run, _ = run_match(tmp_path, bots=["greedy", "random"], players=2, games=300)
    best = standings(run)["standings"][0]
    assert best["name"] == "greedy"
    assert best["win_rate_ci"][0] >= 0.8


@pytest.mark.slow
def test_a_dry_run_tells_what_the_run_then_does(tmp_path):
    bots = [{"name": name, "builtin": "random"} for name in "abc"]
    match = write_match(tmp_path, bots=bots, players=2, games=8)
    told = " ".join(arbiter("run", match, "--dry-run", cwd=tmp_path).stdout.split())
    assert list(tmp_path.iterdir()) == [match]
    arbiter("run", match, "--out", "run", cwd=tmp_path)
    transcripts = [path.read_text() for path in (tmp_path / "run" / "transcripts").iterdir()]
    assert f"games {len(export(tmp_path / 'run'))} in all" in told
    assert f"process starts {''.join(transcripts).count('hello 1')}," in told
    assert "at least 4 and at most 4 games" in told
    assert all(fact in told for fact in ("tables 3,", "disk about", "intervals about"))


@pytest.mark.parametrize("command", ["", *(command.name for command in COMMANDS)])
def test_every_help_has_an_example(command):
    shown = arbiter(*command.split(), "--help").stdout
    assert f"arbiter {command}" in shown.partition("Example:")[2]
