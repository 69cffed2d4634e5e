"""`rerun` compares a bot with a recorded seat, decision by decision."""

import re

import pytest

from tests.support import arbiter, export, run_match
from tests.workshop.benches import processes_marked, quirky


def recorded(folder, command):
    """A run, the last game of its longest sitting, and the seat of the bot under test."""
    field = [{"name": "mine", "command": command}, "greedy"]
    run, _ = run_match(folder, players=2, games=6, bots=field)
    game = export(run)[-1]
    seat = game["bots"].index("mine")
    return game, ("rerun", run, "--game", game["game"], "--seat", seat), seat


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("plain"), quirky())


def test_the_same_bot_makes_the_same_decisions(plain, tmp_path):
    game, command, seat = plain
    moves = sum(who == seat for hand in game["hands"] for who, _ in hand["bids"] + hand["plays"])
    assert f"makes the same {moves} decisions" in arbiter(*command, quirky(tmp_path)).stdout
    assert processes_marked(tmp_path) == []


def test_every_difference_is_shown_along_the_recorded_game(plain):
    game, command, seat = plain
    shown = arbiter(*command, quirky("last-card"), status=1).stdout
    pattern = (
        r"hand (\d+), trick (\d)\n(?:  .*\n)*?  Options +(.*)\n  Recorded +(..)\n  Now +(..)\n"
    )
    differences = re.findall(pattern, shown)
    assert len({hand for hand, *_ in differences}) > 1
    assert f"chooses differently in {len(differences)} of" in shown
    for hand, trick, options, was, now in differences:
        own_cards = [card for who, card in game["hands"][int(hand) - 1]["plays"] if who == seat]
        assert was == own_cards[int(trick) - 1]
        assert now == options.split()[-1] != was


def test_an_illegal_move_and_a_crash_are_explained(plain):
    _, command, _ = plain
    assert "which is illegal: " in arbiter(*command, quirky("revokes"), status=1).stdout
    shown = arbiter(*command, quirky("four-players"), status=1).stdout
    assert "a fault (crash): it exited with status 1" in shown
    assert "gave up: four-players" in shown


@pytest.mark.slow
def test_from_start_restores_what_a_bot_remembers(tmp_path):
    _, command, _ = recorded(tmp_path, bot := quirky("counts-games"))
    assert "this is my game 3" in arbiter(*command, bot, status=1).stdout
    assert "makes the same" in arbiter(*command, bot, "--from-start").stdout
    assert "in earlier games" in arbiter(*command, quirky(), "--from-start", status=1).stdout


def test_a_fixed_bot_differs_where_the_old_one_faulted(tmp_path):
    _, command, _ = recorded(tmp_path, quirky("no-id"))
    shown = arbiter(*command, quirky(), status=1).stdout
    assert "Recorded a fault (illegal)\n  Now      pass" in shown


def test_a_missing_seat_or_bot_is_bad_usage(plain):
    _, command, _ = plain
    assert "its seats are 0 to 1" in arbiter(*command[:-1], 2, "greedy", status=2).stderr
    assert "can't play" in arbiter(*command, "./absent", status=2).stderr
