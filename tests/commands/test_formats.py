"""The formats through the real command."""

import subprocess

import pytest

from benchmarks.kill_and_resume import finished_games
from tests.support import ARBITER, arbiter, export, run_match, standings, wait_until, write_match

pytestmark = pytest.mark.slow

# Shell bots start at once. Each bids its own number when it can, and plays its first option.
BOT = """\
while read -r word id kind options rest; do
  case $word in
    hello) echo ready ;;
    ask)   case ,$options, in *,$1,*) echo "move $id $1" ;;
                              *) echo "move $id ${options%%,*}" ;; esac ;;
  esac
done
"""


def field(folder, size):
    (folder / "bot.sh").write_text(BOT)
    return [{"name": f"b{n}", "command": f"sh bot.sh {n % 5}"} for n in range(size)]


@pytest.mark.parametrize(
    "settings",
    [
        {"format": "round-robin", "players": 3, "games": 12},
        {"format": "gauntlet", "players": 4, "games": 24},
        {"format": "sprt", "players": 2, "games": 300, "sprt": {"elo0": 0, "elo1": 80}},
        {"format": "swiss", "players": 4, "games": 4, "rounds": 3, "rules": "partnership"},
        {"format": "knockout", "players": 2, "games": 4},
        {"format": "adaptive", "players": 3, "games": 40, "top": 2},
    ],
    ids=lambda settings: settings["format"],
)
def test_a_format_gives_the_same_games_after_a_kill_and_with_any_jobs(tmp_path, settings):
    rules = {"preset": settings.get("rules", "auction"), "max_hands": 8}
    match = write_match(tmp_path, bots=field(tmp_path, 5), **settings | {"rules": rules})
    arbiter("run", match, "--out", "whole", "--jobs", 1, cwd=tmp_path)

    command = [*ARBITER, "run", match, "--out", "killed", "--jobs", "2"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as run:
        wait_until(lambda: len(finished_games(tmp_path / "killed")) > 3)
        run.kill()
    arbiter("resume", "killed", "--jobs", 2, cwd=tmp_path)

    whole, killed = tmp_path / "whole", tmp_path / "killed"
    assert arbiter("export", killed).stdout == arbiter("export", whole).stdout != ""
    assert untimed(standings(killed)) == untimed(standings(whole))
    assert standings(whole)["complete"]
    assert standings(whole)["games"] == len(export(whole))


def untimed(results):
    for row in results["standings"]:
        del row["mean_move_ms"], row["worst_move_ms"]
    del results["starts"]
    return results


@pytest.mark.parametrize(
    ("bots", "verdict", "words"),
    [
        (["greedy", "random"], "stronger", "greedy is stronger"),
        (["random", "greedy"], "not_stronger", "random is not stronger"),
    ],
)
def test_games_past_the_deciding_board_are_left_out(tmp_path, bots, verdict, words):
    run, done = run_match(tmp_path, format="sprt", bots=bots, players=2)
    results = standings(run)
    test = results["sprt"]
    assert (test["verdict"], results["complete"]) == (verdict, True)
    assert abs(test["llr"]) >= 2.944
    assert words in done.stdout
    played = sum(path.read_text().count("\n# end ") for path in (run / "transcripts").iterdir())
    listed = len(arbiter("games", run).stdout.splitlines())
    assert played > results["games"] == 2 * test["boards"] == len(export(run)) == listed
    arbiter("replay", run, "--game", results["games"] + 1, status=2)


def test_an_undecided_test_can_be_extended_to_its_verdict(tmp_path):
    run, done = run_match(tmp_path, format="sprt", bots=["greedy", "random"], players=2, games=4)
    assert "undecided" in done.stdout
    arbiter("resume", run, "--games", 2000)
    assert standings(run)["sprt"]["verdict"] == "stronger"


@pytest.mark.parametrize("shape", ["round-robin", "gauntlet"])
def test_resume_extends_a_run_and_keeps_its_games(tmp_path, shape):
    run, _ = run_match(tmp_path, format=shape, bots=field(tmp_path, 3), players=2, games=4)
    before = arbiter("export", run).stdout
    arbiter("resume", run, "--games", 12)
    assert arbiter("export", run).stdout.startswith(before)
    assert {row["name"]: row["games"] for row in standings(run)["standings"]}["b0"] == 12
    assert "already has 12" in arbiter("resume", run, "--games", 8, status=2).stderr


def test_a_knockout_ranks_by_round_reached_and_cannot_be_extended(tmp_path):
    bots = ["random", "random", "greedy"]
    run, done = run_match(tmp_path, format="knockout", bots=bots, players=2, games=20)
    assert [row["name"] for row in standings(run)["standings"]] == ["greedy", "random", "random-2"]
    assert "greedy won the knockout" in done.stdout
    assert "round 1: a bye for random" in arbiter("standings", run).stdout
    assert "knockout cannot be extended" in arbiter("resume", run, "--games", 50, status=2).stderr


def test_standings_can_be_read_while_a_run_is_going(tmp_path):
    match = write_match(tmp_path, bots=["greedy", "random"], players=2, games=100_000)
    command = [*ARBITER, "run", match, "--out", "run", "--jobs", "1"]
    with subprocess.Popen(command, cwd=tmp_path) as run:
        try:
            wait_until(lambda: any(p.stat().st_size for p in tmp_path.glob("run/transcripts/*")))
            results = standings(tmp_path / "run")
        finally:
            run.terminate()
    assert not results["complete"]
    assert 0 < results["games"] <= standings(tmp_path / "run")["games"]
