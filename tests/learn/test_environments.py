"""Both environments, under their libraries' own checks and as a learner drives them."""

import pickle
import re
import subprocess
import sys
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import arbiter.learn
from arbiter.learn import LAYOUT, MOVES, builtin, encode, env, gym_env, vector_env
from arbiter.rules.options import PRESETS
from arbiter.sdk import Game
from sample_bots.master.player import Master
from tests.support import ROOT

PASS, SMUDGE = MOVES.index("pass"), MOVES.index("5")  # `auction` has no smudge
GREEDY = builtin("greedy")


def finish(table, choose=lambda view: MOVES.index(GREEDY(view))):
    """Each agent's reward and last info, and the agents that were asked to move."""
    rewards, infos, asked = {}, {}, []
    for agent in table.agent_iter():
        seen, reward, is_over, is_cut, infos[agent] = table.last()
        assert not is_cut
        assert is_over or reward == 0
        assert seen["observation"].any() == seen["action_mask"].any() != is_over
        rewards[agent] = reward
        asked += [] if is_over else [agent]
        table.step(None if is_over else choose(table.view()))
    return rewards, infos, asked


def test_the_public_names():
    names = "LAYOUT MOVES OBSERVATION_VERSION arrays builtin encode env gym_env run_policy"
    assert sorted(arbiter.learn.__all__) == [*names.split(), "vector_env"]
    assert all(hasattr(arbiter.learn, name) for name in arbiter.learn.__all__)


# Its advice is against any observation that is a dict, and against the zeros after the end.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@pytest.mark.filterwarnings("ignore:reset.. uses no options")
@pytest.mark.parametrize("players", [2, 4, 6])
@pytest.mark.parametrize("preset", PRESETS)
def test_pettingzoo_accepts_it(preset, players):
    rules = {"preset": preset, "max_hands": 3}  # so that the checks reach the end of a game
    api_test(env(rules, players), num_cycles=25)
    seed_test(lambda: env(rules, players), num_cycles=25)


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("preset", PRESETS)
def test_gymnasium_accepts_it(preset):
    check_env(gym_env(preset, render_mode="ansi"))


def test_pettingzoo_accepts_its_rendering():
    render_test(env)


@pytest.mark.parametrize("make", [env, gym_env])
def test_for_a_human_the_table_is_printed_at_each_step(make, capsys):
    shown, texts = make(render_mode="human"), make(render_mode="ansi")
    for call in (lambda each: each.reset(seed=1), lambda each: each.step(PASS)):
        call(shown), call(texts)
        assert capsys.readouterr().out == texts.render() + "\n"


def test_the_state_is_what_all_the_seats_observe():
    table = env(players=3)
    table.step(PASS)
    assert table.state() in table.state_space
    for agent, row in zip(table.agents, table.state().reshape(3, -1), strict=True):
        assert (row == table.observe(agent)["observation"]).all()
    finish(table)
    assert table.state() in table.state_space


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [env, gym_env, lambda: vector_env(2)])
def test_options_of_reset_get_a_warning(make):
    make().reset(options={})
    with pytest.warns(UserWarning, match="uses no options, so it ignores {'seat': 1}") as caught:
        make().reset(options={"seat": 1})
    assert caught[0].filename == __file__


def test_master_takes_the_guesses_that_it_is_given():
    views = [Game(players=2, seed=seed).view() for seed in range(12)]
    moves = [list(map(builtin("master", guesses=guesses), views)) for guesses in (0, 1)]
    assert moves[0] == list(map(Master().at_a_glance, views)) != moves[1]


def test_a_seed_settles_the_later_games_too():
    def hands(seed):
        table = env()
        table.reset(seed=seed)
        first = table.view().cards
        table.reset()
        return first, table.view().cards

    assert hands(1) == hands(np.int64(1))
    assert len({*hands(1), *hands(2)}) == 4


def test_each_agent_observes_its_own_cards_and_only_one_has_moves():
    table = env(players=3, render_mode="ansi")
    table.reset(seed=1)
    table.step(PASS)
    lines = table.render().splitlines()[2:]
    for agent, line in zip(table.agents, lines, strict=True):
        seen = table.observe(agent)
        cards = [MOVES[card] for card in seen["observation"][LAYOUT["hand"]].nonzero()[0]]
        assert cards == line.split()[-6:]
        assert seen["action_mask"].any() == (agent == "seat_1") == line.startswith(">")


def test_partners_share_the_reward_of_the_side_that_won():
    table = env({"sides": 2})
    for seed in range(4):
        table.reset(seed=seed)
        rewards, infos, _ = finish(table)
        winner = 0 if rewards["seat_0"] else 1
        assert rewards == {f"seat_{seat}": float(seat % 2 == winner) for seat in range(4)}
        assert infos["seat_0"]["scores"][winner] >= 7


def test_a_tie_splits_the_win():
    rewards, _, _ = finish(env({"max_hands": 1}), lambda view: PASS)
    assert list(rewards.values()) == [0.25] * 4


def test_an_illegal_action_forfeits():
    table = env(players=2)
    table.step(SMUDGE)
    rewards, infos, asked = finish(table)
    assert (rewards, asked) == ({"seat_0": 0, "seat_1": 1}, [])
    assert [infos[agent]["faulted"] for agent in table.possible_agents] == [True, False]


def test_after_a_forfeit_the_other_sides_play_on():
    table = env(players=3)
    table.reset(seed=1)
    table.step(SMUDGE)
    rewards, _, asked = finish(table)
    assert set(asked) == {"seat_1", "seat_2"}
    assert rewards["seat_0"] == 0 and sum(rewards.values()) == 1


@pytest.mark.parametrize("players", [2, 3])
def test_an_illegal_action_ends_the_episode_of_one_seat(players):
    seat = gym_env(players=players)
    seat.reset(seed=1)
    seen, reward, is_over, is_cut, info = seat.step(SMUDGE)
    assert (reward, is_over, is_cut, info["faulted"]) == (0, True, False, True)
    assert not seen["observation"].any()
    with pytest.raises(gymnasium.error.ResetNeeded):
        seat.step(PASS)


def test_one_seat_is_rewarded_when_it_wins():
    seat, totals = gym_env({"max_hands": 6}, 2, "random"), []
    for choose in (GREEDY, lambda view: view.options[-1]):
        totals.append(0)
        for seed in range(10):
            (seen, _), is_over = seat.reset(seed=seed), False
            while not is_over:
                assert (seen["observation"] == encode(seat.view())["observation"]).all()
                assert (seat.action_masks() == seen["action_mask"]).all()
                seen, reward, is_over, _, _ = seat.step(MOVES.index(choose(seat.view())))
                totals[-1] += reward
    assert totals[0] >= 9 and totals[1] <= 4


def test_opponents_fill_the_seats_after_the_learner_in_turn():
    seats = {}

    def player(name):
        return lambda view: seats.setdefault(view.seat, name) and "pass"

    seat = gym_env(opponents=[player("a"), player("b")], seat=2)
    seat.reset()
    seat.step(PASS)
    assert seats == {3: "a", 0: "b", 1: "a"}


def test_the_learner_gets_every_seat_unless_it_names_one():
    def seats(seat):
        return {seat.reset(seed=seed) and seat.view().seat for seed in range(20)}

    assert seats(gym_env(players=3)) == {0, 1, 2}
    assert seats(gym_env(players=np.int64(3), seat=np.int64(1))) == {1}


def test_an_opponents_illegal_move_raises_and_the_learner_never_moves_for_it():
    seat = gym_env(opponents=lambda view: "5", seat=1)
    with pytest.raises(ValueError, match="'5' is not legal"):
        seat.reset()
    with pytest.raises(gymnasium.error.ResetNeeded):
        seat.step(PASS)


def test_a_pickled_environment_plays_on_alike():
    seat, dice = gym_env(players=2), Random(1)
    seen, _ = seat.reset(seed=1)
    twin = pickle.loads(pickle.dumps(seat))
    for _ in range(10):
        action = dice.choice(seen["action_mask"].nonzero()[0])
        seen = seat.step(action)[0]
        assert (twin.step(action)[0]["observation"] == seen["observation"]).all()


@pytest.mark.parametrize("action", [-1, 58, "pass", None, 52.0, np.array([52]), np.array([1, 2])])
def test_what_is_no_action_is_refused_and_changes_nothing(action):
    table = env()
    before = table.view()
    with pytest.raises(ValueError, match="an action is a whole number from 0 to 57"):
        table.step(action)
    assert table.view() == before


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (lambda: env(4), "rules is the name of a preset"),
        (lambda: env("hoyl"), "the presets are auction"),
        (lambda: env(players=2.0), "players is a whole number"),
        (lambda: env("partnership", 3), "equal sides"),
        (lambda: env(render_mode="rgb_array"), "None, 'ansi' or 'human'"),
        (lambda: gym_env(opponents="gredy"), "did you mean `greedy`"),
        (lambda: gym_env(opponents=None), "no built-in bot is named None"),
        (lambda: gym_env(opponents=["greedy"] * 4), "from 1 to 3 opponents"),
        (lambda: gym_env(seat=1.0), "the seats are 0 to 3"),
        (lambda: gym_env(seat=4), "the seats are 0 to 3"),
        (lambda: GREEDY(env().last()[0]), "takes a View"),
        (lambda: builtin("greedy", guesses=0), "only `master` takes guesses"),
        (lambda: builtin("master", guesses=-1), "guesses is a whole number from 0"),
    ],
)
def test_mistakes_are_named(mistake, reason):
    with pytest.raises((ValueError, TypeError), match=reason):
        mistake()


def test_only_the_environments_need_the_extra():
    script = """
import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
from arbiter import learn, sdk
print(learn.encode(sdk.Game().view())["action_mask"].sum())
for make in (learn.env, learn.gym_env, lambda: learn.vector_env(2)):
    try:
        make()
    except ImportError as error:
        print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    options, *errors = done.stdout.splitlines()
    assert options == "5"
    assert ["extra `learn`" in error for error in errors] == [True, True, True]


def test_the_manuals_code_runs(capsys):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/learning.md").read_text(), re.S)
    names = {"__name__": "manual"}
    for block in blocks:
        exec(block, names)
    assert capsys.readouterr().out.count("seat_") == 3
    assert names["policy"](env().last()[0]) == PASS
