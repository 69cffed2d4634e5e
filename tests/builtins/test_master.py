import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest

from arbiter.config.load import load_match
from arbiter.learn import builtin
from arbiter.sdk import Game
from sample_bots.master import guesses, nets
from sample_bots.master.nets import Net, Nets
from sample_bots.master.player import Master
from tests.sdk.tables import position, random_game, random_turns
from tests.support import export, require_sandbox, run_match

CARDS = {code: card for card, code in guesses.CODES.items()}
OTHER = "3C 4C 8D 9D 7H 8H"


def bid(cards, moves, rules="auction", **settings):
    return Master().choose(position(cards, moves, rules, **settings).view())


def win_rate(player, rival, games):
    wins = 0
    for number in range(games):
        game, seat = Game("auction", 2, seed=number // 2), number % 2
        while game.turn is not None:
            game.apply((player if game.turn == seat else rival)(game.view()))
        wins += game.places[seat] == 1
    return wins / games


@pytest.mark.slow
def test_it_beats_greedy_even_with_few_guesses():
    assert win_rate(Master(40).choose, builtin("greedy"), 30) > 0.65


def test_it_plays_for_the_game_and_not_for_the_hand():
    assert bid([OTHER, "2C 7D 5H 6S 9S AS"], "pass", scores=[5, 6]) == "1"  # High is sure
    assert bid([OTHER, "2C 7D 5H 6S 9S KS"], "1", {"win_by": "bid"}, scores=[9, 9]) == "2"
    cards = [OTHER, "2C 7D 5H 6S 9S 4H"]
    assert bid(cards, "pass", {"max_hands": 1}, scores=[0, 1]) == "pass"
    assert bid(cards, "pass", {"max_hands": 1}, scores=[1, 0]) != "pass"


@pytest.mark.parametrize("seed", range(12))
def test_its_guesses_fit_the_play(seed):
    game, random = random_game(seed, max_hands=1), np.random.RandomState(seed)
    for _ in random_turns(game, seed):
        view = game.view()
        dealt = guesses.deal(view, 3, random)[:, :, 0].tolist()
        assert len({code for own in dealt for code in own}) == 6 * view.players
        held = [[CARDS[c] for c in own[len(view.played_by(s)) :]] for s, own in enumerate(dealt)]
        assert view.simulate(held).options == game.options


def test_a_guess_is_found_even_if_drawing_fails(monkeypatch):
    monkeypatch.setattr(guesses, "_REDRAWS", 0)
    view = position([OTHER, "2C 7D 5H 6S 9S KS"], "1 pass 8H").view()
    assert guesses.deal(view, 5, np.random.RandomState(0)).shape == (2, 6, 1)
    assert Master(5).choose(view) in view.options


def test_a_high_bid_makes_the_same_cards_worth_less():
    def chance(moves):
        view = position([OTHER, "2C 7D 5H 6S 9S QS", "5C 6C TD JD 9H TH"], moves).view()
        return Master().values(view, 600)["4"]

    assert chance("3") < chance("pass")


@pytest.mark.slow
def test_its_sums_are_exact_so_every_machine_makes_the_same_moves(monkeypatch):
    merits, questions = Net.merits, []

    def checked(net, question):
        found = merits(net, question)
        in_full = Net(*(weights.astype(np.float64) for weights in net))
        assert (found == merits(in_full, question))[question.legal].all()
        questions.append(net)
        return found

    monkeypatch.setattr(Net, "merits", checked)
    master = Master(50)
    for seed in range(6):
        game = random_game(seed, max_hands=2)
        for _ in random_turns(game, seed):
            master.choose(game.view())
    assert len(set(map(id, questions))) == len(fields(Nets))


def test_with_little_time_it_makes_few_guesses_and_with_almost_none_it_makes_none(monkeypatch):
    view, asked = Game(players=2).view(), []
    values = Master.values
    monkeypatch.setattr(Master, "values", lambda *a: asked.append(a[2]) or values(*a))
    Master().choose(view)
    Master().choose(type(view)(view._known._replace(move_ms=30, bank_ms=8)))
    Master().choose(type(view)(view._known._replace(move_ms=10, bank_ms=0)))
    assert asked == [400, 8]


def test_it_plays_the_same_games_confined_and_not(tmp_path):
    require_sandbox()
    settings = {"players": 2, "games": 2, "rules": {"max_hands": 1}, "clock": {"move": "60s"}}
    exports = []
    for sandbox in (True, False):
        (folder := tmp_path / str(sandbox)).mkdir()
        run, _ = run_match(folder, bots=["master", "greedy"], sandbox=sandbox, **settings)
        exports.append(export(run))
    assert exports[0] == exports[1]
    assert [game["faults"] for game in exports[0]] == [[], []]


def test_a_folder_or_a_command_named_master_keeps_its_meaning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_match(None, ["master"]).bots[0].files.builtin == "master"

    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/master").write_text("#!/bin/sh\n")
    (tmp_path / "bin/master").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert load_match(None, ["master"]).bots[0].files.command == ("master",)

    (tmp_path / "master").mkdir()
    (tmp_path / "master/bot.yaml").write_text("command: ./bot\n")
    (bot,) = load_match(None, ["master"]).bots
    assert (bot.files.builtin, bot.files.dir) == (None, str(tmp_path / "master"))


def test_the_training_script_writes_weights_that_play(tmp_path):
    out = tmp_path / "weights.json"
    command = [sys.executable, "-m", "sample_bots.master.train", "--steps", "2", "--out", out]
    subprocess.run(command, check=True, capture_output=True)
    trained, shipped = Nets.load(out), Nets.load(nets.WEIGHTS_FILE)
    for each in fields(Nets):
        shapes = ([w.shape for w in getattr(own, each.name)] for own in (trained, shipped))
        assert next(shapes) == next(shapes)
    assert Master(8, trained).choose(Game().view()) in Game().options
