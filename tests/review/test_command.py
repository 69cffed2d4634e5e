"""`arbiter review` as an author uses it."""

import html
import json
import re
import shlex
import shutil
from contextlib import closing

import pexpect
import pytest

from arbiter.runs.stored.side_files import Reviews
from tests.review.reviews import quick_review, review, review_with, short_run
from tests.support import ARBITER, arbiter, export
from tests.web.runs import talker

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return short_run(tmp_path_factory.mktemp("review"), ["random", "greedy"], 4, duplicate=False)


@pytest.fixture(scope="module")
def found(run):
    return review(run, "random", "--games", 2)


def test_the_json_has_its_keys(found):
    assert list(found) == [
        "bot", "games", "games_with_fault", "kinds", "total", "worst_habit", "habits", "positions",
    ]  # fmt: skip
    assert (found["bot"], found["games"], found["games_with_fault"]) == ("random", 2, 0)
    assert list(found["kinds"]) == ["bid", "pitch", "lead", "follow"]
    for each in (*found["kinds"].values(), *found["habits"].values(), found["total"]):
        assert list(each) == ["loss", "loss_ci", "decisions"]
        assert each["loss_ci"][0] <= each["loss"] <= each["loss_ci"][1]
    for parts in (found["kinds"], found["habits"]):
        total = sum(each["loss"] for each in parts.values())
        assert total == pytest.approx(found["total"]["loss"], abs=1e-3)
    assert list(found["positions"][0]) == [
        "game", "hand", "seat", "kind", "cards", "played", "better", "loss", "values", "command",
        "link",
    ]  # fmt: skip


def test_the_positions_are_the_bots_own_moves_and_their_commands_work(run, found):
    games, positions = export(run), found["positions"]
    assert [each["loss"] for each in positions] == sorted(e["loss"] for e in positions)[::-1]
    for each in positions:
        game = games[each["game"] - 1]
        hand = game["hands"][each["hand"] - 1]
        assert game["bots"][each["seat"]] == "random"
        assert [each["seat"], each["played"]] in hand["bids"] + hand["plays"]
        assert each["values"][each["better"]] > each["values"][each["played"]]
    shown = arbiter(*shlex.split(positions[0]["command"])[1:]).stdout
    assert all(card in shown for card in positions[0]["cards"])


def test_jobs_change_nothing(run, found):
    assert review(run, "random", "--games", 2, jobs=2) == found


def test_a_damaged_file_of_values_stops_nothing_and_is_replaced(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    (copy / "reviews.json").write_text("{")
    arbiter("report", copy)
    quick_review(copy, "greedy", "--games", 1)
    assert json.loads((copy / "reviews.json").read_text())["moves"]


@pytest.mark.parametrize("on_fault", ["forfeit", "autoplay"])
def test_faults_are_pointed_out_and_the_arbiters_moves_are_not_judged(tmp_path, on_fault):
    run = short_run(tmp_path, [talker("dies", "", dies_in=1), "greedy"], 2, on_fault=on_fault)
    (run / "reviews.json").mkdir()  # so nothing can be stored, as in a read-only folder
    done = arbiter("review", run, "--bot", "dies", "--games", 1, "--jobs", 1)
    rows = [line.split() for line in done.stdout.splitlines()]
    decisions = {row[0]: row[1] for row in rows if row[-1:] == ["-"]}
    assert decisions == {"bid": "1", "pitch": "0", "lead": "0", "follow": "0", "all": "1"}
    assert "all of one board" in done.stdout
    assert "It faulted in 1 game." in done.stdout
    assert "will not show the judge's values" in done.stderr
    assert "arbiter report" not in done.stderr


def test_partners_are_both_judged_and_one_board_has_no_interval(tmp_path):
    rules = {"preset": "partnership", "max_hands": 1}
    run = short_run(tmp_path, ["greedy", talker("timid", "")], 2, players=4, rules=rules)
    found = quick_review(run, "greedy", "--games", 1)
    assert found["kinds"]["bid"]["decisions"] == 2
    assert found["total"]["loss_ci"] is None


def test_a_terminal_shows_the_progress_of_both_stages(run):
    flags = ["review", str(run), "--bot", "random", "--games", "1", "--jobs", "1"]
    with closing(pexpect.spawn(ARBITER[0], [*ARBITER[1:], *flags], timeout=120)) as child:
        for words in ("Reviewing random", "0/1 games", "Checking the costliest", "to win"):
            child.expect_exact(words)
        child.expect(pexpect.EOF)


def test_it_works_while_other_runs_hold_every_core(run):
    assert review_with("free_cores = lambda: 0", run, "greedy", "--games", 1)["games"] == 1


def test_the_text_and_the_bots_own_page_lead_to_each_position(run, tmp_path):
    run = shutil.copytree(run, tmp_path / "run")
    text = arbiter("review", run, "--bot", "random", "--games", 1, "--jobs", 1).stdout
    links = re.findall(rf"{run.as_uri()}/report/(replay\S+)", text)

    def on_page(*flags):
        arbiter("report", run, *flags)
        page = html.unescape((run / "report/bot-1.html").read_text())
        return re.findall(r'"(replay\S+seat=\d)">Game', page)

    assert links and on_page() == on_page("--for", "random") == links
    assert on_page("--public") == on_page("--for", "greedy") == []


def test_reviews_of_version_1_still_open(tmp_path):
    move = {"game": 1, "step": 2, "checksum": 3, "values": {"pass": 0.5}}
    (tmp_path / "reviews.json").write_text(json.dumps({"version": 1, "moves": [move]}))
    assert Reviews.read(tmp_path).by_game()[1][2].values == {"pass": 0.5}
