"""How a game ended, in words that agree with its scores."""

import random
import re
from collections import Counter

import pytest

from arbiter.report.story import ending_story, fault_story
from arbiter.rules.cards import DECK
from arbiter.rules.game import GameState
from arbiter.rules.options import make_rules
from arbiter.views.table import SeenGame
from tests.support import arbiter, run_match
from tests.web.runs import talker

SIDES = ["ann", "ben", "cat", "dan"]


def dealt(game, dice):
    cards = dice.sample(DECK, 6 * game.players)
    game.deal([cards[seat :: game.players] for seat in range(game.players)])
    return game


def play_hand(game, dice):
    while game.turn is not None:
        game.apply(dice.choice(game.options[:2] if game.kind == "bid" else game.options))
    return game


@pytest.mark.parametrize("win_by", ["points", "bid"])
def test_when_several_sides_reach_the_target_it_says_why_one_went_out(win_by):
    rules, dice, seen = make_rules(4, options={"win_by": win_by}), random.Random(1), Counter()
    for _ in range(1000):
        before = [dice.choice([5, 6]) for _ in SIDES]
        game = play_hand(dealt(GameState(rules, 4, before), dice), dice)
        if game.places is None:
            continue
        hand, winner, story = (
            game.hands[-1],
            game.places.index(1),
            ending_story(SeenGame(game), SIDES),
        )
        running, reached = list(before), {}
        for point, side in zip(["High", "Low", "Jack", "Game"], hand.points, strict=True):
            if side is not None and game.scores[side] >= 7:
                running[side] += 1
                if running[side] == 7:
                    reached[side] = point
        if len(reached) == 1:
            kind, words = "alone", f"with {game.scores[winner]} in hand 1."
        elif win_by == "bid":
            kind, words = "bid", "but only a side that makes its bid goes out."
        elif winner == hand.pitcher:
            kind, words = "pitcher", "but the pitcher's points are counted first."
        else:
            first, *later = reached.values()
            kind, words = (
                "points",
                f"{SIDES[winner]} did so with {first}, which is counted before {later[0]}",
            )
        assert words in story and ("also reached 7" in story) == (kind != "alone")
        seen[kind] += 1
    assert set(seen) == ({"alone", "bid"} if win_by == "bid" else {"alone", "pitcher", "points"})


def test_a_win_on_score_names_the_forfeit_of_a_higher_score():
    dice = random.Random(1)
    game = dealt(GameState(make_rules(4, options={"max_hands": 1}), 4, [-35, 61, -50, -50]), dice)
    game.fault(1, "crash", "forfeit")
    assert ending_story(play_hand(game, dice), SIDES) == (
        "ben forfeits and is placed last. "
        "Nobody went out in 1 hand, so ann wins on score among those that are left."
    )


def test_a_side_forfeits_only_once():
    game, seats = (
        dealt(GameState(make_rules(6, options={"sides": 3}), 6), random.Random(1)),
        "abcdef",
    )
    game.fault(0, "crash", "forfeit")
    game.fault(3, "crash", "forfeit")
    assert fault_story(SeenGame(game), 3, seats, SIDES[:3]).startswith("ann has already forfeited.")


@pytest.mark.slow
def test_the_terminal_tells_a_forfeit_and_keeps_the_lines_of_a_traceback(tmp_path):
    run, done = run_match(
        tmp_path, games=4, bots=["greedy", "random", "random", talker("alice", "x", dies_in=1)]
    )
    replay = arbiter("replay", run, "--game", 1).stdout
    for text in (done.stdout, replay):
        assert "\n    Traceback:\n      in line 3\n    last words x\n" in text
    assert replay.count("alice forfeits and is placed last.") == 2
    assert replay.rstrip().endswith(", forfeit)")
    assert "crash, forfeit" in arbiter("games", run, "--faults").stdout


def test_a_long_traceback_is_cut_between_lines_and_says_so(tmp_path):
    script = "read line; echo ready; read line; seq -f '  frame number %g' 1000 >&2"
    bots = ["greedy", {"name": "deep", "command": ["sh", "-c", script]}]
    _, done = run_match(tmp_path, players=2, games=1, duplicate=False, bots=bots)
    assert re.search(r"ended:\n    \.\.\.\n(      frame number \d+\n){50,}", done.stdout)


@pytest.mark.slow
def test_a_test_that_stopped_on_games_that_are_left_out_does_not_ask_for_more(tmp_path):
    bots = ["greedy", "random", {"name": "twin", "builtin": "greedy"}]
    sprt = {"elo0": 0, "elo1": 100}
    run, done = run_match(tmp_path, format="sprt", sprt=sprt, players=2, games=400, bots=bots)
    assert "The test found that greedy is stronger" in done.stdout
    shown = arbiter("standings", run, "--exclude", "random").stdout
    assert "that needs a new test without those that are left out." in shown
