"""What holds for every built-in, and for the two simple ones."""

from collections import Counter
from types import SimpleNamespace

import pytest

from arbiter.sdk import Game
from sample_bots import greedy, random_bot
from sample_bots.expert.player import Expert
from sample_bots.master.player import Master
from tests.sdk.tables import decide, position, random_game, random_turns
from tests.support import export, run_match

RANDOM = SimpleNamespace(bid=random_bot.choose, play=random_bot.choose)
MASTER = SimpleNamespace(bid=(choose := Master(8).choose), play=choose)
BOTS = {"random": RANDOM, "greedy": greedy, "expert": Expert(6), "master": MASTER}


def win_rate(bot, rival, games, rules="auction", players=2):
    wins = 0
    for number in range(games):
        game, side = Game(rules, players, seed=number // 2), number % 2
        while game.turn is not None:
            view = game.view()
            game.apply(decide(bot if view.side == side else rival, view))
        wins += (game.places[side] == 1) / game.places.count(1)
    return wins / games


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("seed", range(24))
def test_a_legal_move_in_any_position_under_any_options(name, seed):
    game = random_game(seed, max_hands=2)
    for turn, _ in enumerate(random_turns(game, seed, fault_rate=0.02)):
        move = decide(BOTS[name], game.view())
        assert move in game.options
        if turn % 8 == 0:
            assert decide(BOTS[name], game.view()) == move


@pytest.mark.slow
def test_they_play_through_the_arbiter_and_the_same_seed_gives_the_same_games(tmp_path):
    expert = {"name": "expert", "builtin": "expert", "env": {"PITCH_EXPERT_SIMULATIONS": 12}}
    settings = {"players": 3, "games": 3, "rules": {"max_hands": 2}, "clock": {"move": "60s"}}
    exports = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        run, _ = run_match(tmp_path / name, bots=[expert, "greedy", "random"], **settings)
        exports.append(export(run))
    assert exports[0] == exports[1]
    assert [game["faults"] for game in exports[0]] == [[], [], []]


def test_random_is_uniform():
    bids = Counter(random_bot.choose(Game(seed=seed).view()) for seed in range(2000))
    assert len(bids) == 5
    assert all(330 < count < 470 for count in bids.values())


@pytest.mark.parametrize(
    ("rules", "players", "games"), [("auction", 2, 200), ("partnership", 4, 20)]
)
def test_greedy_wins_four_games_in_five_against_random(rules, players, games):
    assert win_rate(greedy, RANDOM, games, rules, players) >= 0.8


@pytest.mark.slow
def test_expert_beats_greedy_even_with_little_effort():
    assert win_rate(Expert(40), greedy, 60) > 0.55


TABLE = ["9C 4D TH 2S 3S AS", "3C KD 5H 6H 7S 8S", "AC 2D 3D KH JS 4S", "5C 7D 8H 9H 5S 6S"]


@pytest.mark.parametrize(
    ("rules", "moves", "move"),
    [
        ("auction", "", "2"),
        ("auction", "2", "pass"),
        ("auction", "2 pass pass pass", "AS"),
        ("auction", "2 pass pass pass AS 7S", "4S"),
        ("partnership", "2 pass pass pass AS 7S", "JS"),
        ("partnership", "2 pass", "pass"),
        ("partnership", "pass pass pass", "2"),
    ],
)
def test_greedy_follows_the_rules_of_thumb(rules, moves, move):
    assert decide(greedy, position(TABLE, moves, rules).view()) == move
