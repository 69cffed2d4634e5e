"""`format: adaptive`, played by real bots."""

import csv
import json
import shutil

import pytest

from arbiter.config.load import load_match
from arbiter.errors import InputError
from arbiter.report.terminal.progress import figures
from arbiter.tournament.forecast import Forecast
from tests.faults.harness import Played, play, read, scripted
from tests.support import arbiter, write_match

SETTINGS = {"format": "adaptive", "top": 1, "games": 40, "rules": {"max_hands": 2}}


def field(folder):
    return ["greedy", *(scripted(folder, f"plain{number}") for number in range(3))]


def results(run, *flags):
    return json.loads(read("standings", run, "--format", "json", *flags))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adaptive")
    return play(folder, field(folder), **SETTINGS)


@pytest.mark.slow
def test_the_table_gives_each_chance_of_being_in_the_top(played):
    found = results(played.run)
    assert (found["complete"], found["games"], found["adaptive"]["top"]) == (True, 80, 1)
    chances = {row["name"]: row["top_chance"] for row in found["standings"]}
    assert sum(chances.values()) == pytest.approx(1, abs=1e-3)
    assert max(chances, key=chances.get) == found["standings"][0]["name"]
    rows = csv.DictReader(read("standings", played.run, "--format", "csv").splitlines())
    assert {row["name"]: float(row["top_chance"]) for row in rows} == chances
    assert "top 1" in played.done.stdout
    left = results(played.run, "--exclude", "greedy")["standings"]
    assert sum(row["top_chance"] for row in left) == pytest.approx(1, abs=1e-3)


@pytest.mark.slow
def test_the_report_has_that_column(played, tmp_path):
    arbiter("report", played.run, "--out", tmp_path / "site")
    page = (tmp_path / "site/index.html").read_text()
    assert "“Top 1” is the chance that a bot is the best" in page


@pytest.mark.slow
def test_timing_changes_no_round(played, tmp_path):
    assert play(tmp_path, field(tmp_path), "--jobs", 2, **SETTINGS).export == played.export


@pytest.mark.slow
def test_it_resumes_to_the_same_games(played, tmp_path):
    run = shutil.copytree(played.run, tmp_path / "run")
    for path in sorted(run.glob("transcripts/*"))[3::2]:
        path.unlink()
    assert "has lost games" in arbiter("standings", run).stderr
    arbiter("resume", run)
    assert Played(run).export == played.export
    assert not list(run.glob("replaced-*"))


@pytest.mark.slow
def test_a_very_short_run_is_extended_twice_and_keeps_its_games(tmp_path):
    before = play(tmp_path, field(tmp_path), **SETTINGS | {"games": 6})
    for games in (27, 50):
        assert "warning" not in arbiter("resume", before.run, "--games", games).stderr
        assert "warning" not in arbiter("verify", before.run).stderr
        after = Played(before.run)
        assert after.games[: len(before.games)] == before.games
        assert len(after.games) == 4 * -(-games // 2)
        assert min(row["games"] for row in results(after.run)["standings"]) >= 20
        before = after


@pytest.mark.slow
def test_it_stops_early_only_when_asked(tmp_path):
    bots = [
        "greedy",
        *(scripted(tmp_path, name, ask="answer = f'move {ask} x\\n'") for name in "ab"),
    ]
    settings = SETTINGS | {"games": 150}
    spent = play(tmp_path, bots, **settings)
    assert len(spent.games) == 226
    shutil.rmtree(spent.run)
    settled = play(tmp_path, bots, until="settled", **settings)
    assert len(settled.games) < 100
    assert "Settled: the best bot was greedy." in settled.done.stdout
    assert results(settled.run)["complete"]
    assert "warning" not in arbiter("standings", settled.run).stderr
    assert "nothing to play" in arbiter("resume", settled.run).stderr


def test_a_top_that_takes_in_every_bot_is_not_called_an_answer(tmp_path):
    bots = [scripted(tmp_path, name) for name in "ab"]
    shown = play(tmp_path, bots, **SETTINGS | {"top": 3, "games": 2}).done.stdout
    assert "There were only 2 bots, so all were among the best 3." in shown


def test_one_bot_is_too_few(tmp_path):
    with pytest.raises(InputError, match="an adaptive match needs at least 2 bots"):
        load_match(write_match(tmp_path, format="adaptive", bots=["greedy"]))


@pytest.mark.parametrize(
    ("room", "expected"),
    [
        (80, "41/20,000 games 164/80,000 starts 14:43 left at most"),
        (45, "41/20,000 games 164 starts 14:43 left at most"),
        (42, "41/20,000 games 164 starts <14:43 left"),
        (35, "41/20,000 games 14:43 left at most"),
        (30, "41/20,000 games <14:43 left"),
    ],
)
def test_the_progress_of_a_run_that_may_stop_early_fits_its_line(room, expected):
    assert figures(Forecast(41, 20_000, 164, 80_000, 883), True, room) == expected
