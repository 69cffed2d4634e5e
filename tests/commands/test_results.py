"""`standings`, `games` and `export`, checked against each other."""

import csv
import io
from collections import Counter

import pytest

from tests.support import arbiter, export, run_match, standings

NAME = "=SUM(A1)"


def test_the_standings_are_what_the_export_adds_up_to(league):
    games, results = export(league, "--times"), standings(league)
    assert (results["games"], results["complete"], results["sprt"]) == (12, True, None)
    assert sum(row["rating"] for row in results["standings"]) == pytest.approx(0, abs=0.01)
    for row in results["standings"]:
        wins, bids, points, ahead, times = 0, Counter(), Counter(), Counter(), []
        for game in games:
            seat, places = game["bots"].index(row["name"]), game["places"]
            wins += (places[seat] == 1) / places.count(1)
            ahead.update(
                bot for bot, p in zip(game["bots"], places, strict=True) if p > places[seat]
            )
            for hand in game["hands"]:
                moves = zip(
                    hand["bids"] + hand["plays"], hand["bid_ms"] + hand["play_ms"], strict=True
                )
                times += [ms for (mover, _), ms in moves if mover == seat]
                points.update(point for point, side in hand["points"].items() if side == seat)
                points["hands"] += hand["pitcher"] is not None
                if hand["pitcher"] == seat:
                    bid = dict(hand["bids"])[seat]
                    took = list(hand["points"].values()).count(seat)
                    bids[bid, "made" if took >= int(bid) else "set"] += 1
        assert (row["wins"], row["win_rate"]) == pytest.approx((wins, wins / 12))
        assert row["win_rate_ci"][0] <= row["win_rate"] <= row["win_rate_ci"][1]
        assert (
            +Counter({(b, k): n[k] for b, n in row["bids"].items() for k in ("made", "set")})
            == bids
        )
        shares = {point: points[point] / points["hands"] for point in row["point_shares"]}
        assert row["point_shares"] == pytest.approx(shares, abs=1e-6)
        assert +Counter({bot: met["ahead"] for bot, met in row["head_to_head"].items()}) == ahead
        assert row["worst_move_ms"] == max(times)
        assert row["mean_move_ms"] == pytest.approx(sum(times) / len(times), abs=1e-3)


def test_the_index_can_be_deleted(league):
    before = standings(league)
    (league / "index.sqlite").unlink()
    assert standings(league) == before


def test_a_name_stays_text_in_a_spreadsheet_and_a_table(league):
    rows = csv.DictReader(io.StringIO(arbiter("standings", league, "--format", "csv").stdout))
    assert {row["name"] for row in rows} == {"greedy", "random", "'" + NAME}
    table = arbiter("standings", league).stdout
    assert all(part in table for part in (NAME, "Head to head", "bid 4", "Jack", "worst time"))


@pytest.mark.slow
def test_copies_of_one_bot_tie_exactly_and_the_table_says_so(tmp_path):
    run, done = run_match(tmp_path, bots=["greedy"] * 4, players=3, games=18)
    rows = standings(run)["standings"]
    assert {(row["rank"], row["rating"], row["wins"]) for row in rows} == {
        (1, 0, rows[0]["games"] / 3)
    }
    assert all(row["rating_ci"][0] < -20 and row["rating_ci"][1] > 20 for row in rows)
    assert "could not be told apart" in done.stdout


@pytest.mark.slow
def test_exclude_leaves_out_every_game_of_a_bot(tmp_path):
    run, _ = run_match(tmp_path, bots=["greedy", "random", "random"], players=2, games=8)
    results = standings(run, "--exclude", "random-2")
    assert (results["games"], results["excluded"]) == (4, ["random-2"])
    assert {row["name"]: row["games"] for row in results["standings"]} == {"greedy": 4, "random": 4}
    assert standings(run, "--exclude", "greedy", "--exclude", "random")["games"] == 0
    assert "`greedy`" in arbiter("standings", run, "--exclude", "gredy", status=2).stderr


def test_games_lists_those_that_a_bot_lost(league):
    def listed(*flags):
        return [
            int(line.split()[1]) for line in arbiter("games", league, *flags).stdout.splitlines()
        ]

    lost = [g["game"] for g in export(league) if g["places"][g["bots"].index("random")] > 1]
    assert listed() == list(range(1, 13))
    assert listed("--bot", "random", "--lost") == lost != []
    assert listed("--faults") == []


@pytest.mark.parametrize("command", ["standings", "games", "export", "verify", "replay", "resume"])
def test_a_path_that_is_no_run_is_a_clear_error(command, tmp_path):
    assert "no such run" in arbiter(command, tmp_path / "nothing", status=2).stderr
    assert "not a run folder" in arbiter(command, tmp_path, status=2).stderr
