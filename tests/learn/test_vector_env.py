"""`vector_env` plays by `master`'s bulk engine. Its games must be those of the one rules engine."""

from collections import defaultdict, deque
from unittest.mock import patch

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arbiter.learn import LAYOUT, MOVES, builtin, encode, vector_env
from arbiter.learn.episode import Episode
from arbiter.learn.vector.games import ManyGames
from arbiter.rules.options import make_rules
from arbiter.sdk import Game, IllegalMoveError
from tests.strategies import tables

PASS, SMUDGE = MOVES.index("pass"), MOVES.index("5")  # `auction` has no smudge
NETWORKS = builtin("master", guesses=0)


def first_legal(seen):
    return seen["action_mask"].argmax(axis=1)


def at_random(seen, random):
    """It bids low more often, so that bids are made and hands are thrown in."""
    liking = np.r_[np.ones(PASS), 6, 3, 3, 1, 1, 1]
    return (seen["action_mask"] * liking * random.uniform(0.1, 1, len(MOVES))).argmax(axis=-1)


def row_of(seen, row):
    return {name: values[row] for name, values in seen.items()}


def assert_same(seen, expected):
    assert seen.keys() == expected.keys()
    for name, where in LAYOUT.items():
        assert seen["observation"][where].tobytes() == expected["observation"][where].tobytes(), (
            name
        )
    assert seen["action_mask"].tobytes() == expected["action_mask"].tobytes()


class Replayed:
    """A vector environment, with each of its games played again as `gym_env` plays one."""

    def __init__(self, n, rules, players, opponents, seed):
        self.rules, self.players, self.opponents = rules, players, opponents
        self.random = np.random.default_rng(seed)
        policy = self.policy if opponents == "function" else opponents
        self.env = vector_env(n, rules, players, policy, seed)
        self.episodes, self.deals = {}, defaultdict(dict)
        self.moves, self.shown = defaultdict(deque), deque()

    def policy(self, seen):
        rows = [row_of(seen, row) for row in range(len(seen["observation"]))]
        self.shown += rows
        return [at_random(row, self.random) for row in rows]

    def note_deals(self, games, group):
        for game in group:
            cards = [[MOVES[card] for card in held] for held in games.dealt[..., game]]
            self.deals[game][games.hand_number[game]] = cards

    def play(self, steps, slips):
        """`slips` is how often the learner takes any action, whether it is legal or not."""
        move = ManyGames.move

        def noted_move(games, group, actions, random):
            self.note_deals(games, group)
            for game, action in zip(group, actions, strict=True):
                if games.seat[game] != self.env._seat[game]:
                    self.moves[game].append((MOVES[action], self.shown and self.shown.popleft()))
            move(games, group, actions, random)

        n, results = self.env.num_envs, []
        with patch.object(ManyGames, "move", noted_move):
            seen, info = self.env.reset()
            actions, rewards, ended = [None] * n, np.zeros(n), np.zeros(n, bool)
            for _ in range(steps):
                assert seen in self.env.observation_space
                self.note_deals(self.env._games, range(n))
                for game in range(n):
                    episode, seat = self.follow(game, actions[game], info["seat"][game])
                    assert_same(row_of(seen, game), episode.observe(seat))
                    assert rewards[game] == episode.reward(seat)
                    assert ended[game] == episode.is_over_for(seat)
                    own = {"scores": tuple(info["scores"][game]), "faulted": info["faulted"][game]}
                    assert own == episode.info(seat)
                    if ended[game]:
                        results.append(rewards[game])
                        del self.episodes[game], self.deals[game]
                actions = [
                    self.random.integers(len(MOVES))
                    if self.random.random() < slips
                    else at_random(row_of(seen, game), self.random)
                    for game in range(n)
                ]
                seen, rewards, ended, truncated, info = self.env.step(actions)
                assert not truncated.any()
        return results

    def follow(self, number, action, seat):
        is_new = number not in self.episodes
        episode = self.episodes.setdefault(number, Episode(self.rules, self.players, 0))
        dealt = Game(self.rules, self.players, deals=list(self.deals[number].values()))
        if is_new:
            episode.game = dealt
        else:
            episode.game._deals = dealt._deals
            episode.move(MOVES[action])
        while not episode.is_over_for(seat) and episode.game.turn != seat:
            (move, shown), view = self.moves[number].popleft(), episode.game.view()
            if self.opponents == "function":
                assert_same(shown, encode(view))
            if self.opponents == "master":
                assert move == NETWORKS(view)
            episode.game.apply(move)
        assert not self.moves[number]
        return episode, seat


@pytest.mark.slow
@settings(max_examples=30)
@given(
    table=tables(),
    opponents=st.sampled_from(["function", "master", "random"]),
    slips=st.sampled_from([0, 0.05]),
    seed=st.integers(0, 2**32),
)
@example((2, make_rules(2)), "master", 0, 1)
@example((4, make_rules(4, "partnership", {"target": 33})), "function", 0, 1)
@example((3, make_rules(3, options={"max_hands": 2})), "random", 0.15, 1)
def test_every_observation_and_reward_is_that_of_the_rules_engine(table, opponents, slips, seed):
    players, rules = table
    Replayed(4, rules, players, opponents, seed).play(30, slips)


def test_games_are_won_lost_and_tied_as_in_the_rules_engine():
    rules = make_rules(2, options={"target": 3, "max_hands": 2})
    assert set(Replayed(24, rules, 2, "function", 1).play(30, 0)) == {0, 0.5, 1}


def test_cards_seats_and_random_moves_are_drawn_evenly():
    seen, info = vector_env(5200, players=2, opponents="random", seed=1).reset()
    assert np.bincount(info["seat"]) == pytest.approx([2600] * 2, rel=0.05)
    assert seen["observation"][:, LAYOUT["hand"]].sum(axis=0) == pytest.approx([600] * 52, rel=0.15)
    bids = seen["observation"][info["seat"] == 1, LAYOUT["bid"]].sum(axis=0)
    assert bids == pytest.approx([520] * 5 + [0], rel=0.15)


def test_a_seed_settles_all_the_games():
    def played(env, **seed):
        seen, _ = env.reset(**seed)
        for _ in range(10):
            seen = env.step(first_legal(seen))[0]
        return seen["observation"].tobytes()

    env = vector_env(3, players=2, opponents="random", seed=1)
    first, second = played(env), played(env)
    assert first != second
    assert played(env, seed=np.int64(1)) == first != played(env, seed=2)


def test_gymnasiums_wrappers_count_its_episodes():
    env = vector_env(3, {"max_hands": 1}, 2, first_legal)
    env = DictInfoToList(RecordEpisodeStatistics(env))
    env.reset()
    for _ in range(2):
        *_, infos = env.step(np.full(3, PASS))
        assert [(info["episode"]["r"], info["episode"]["l"]) for info in infos] == [(0.5, 1)] * 3
        seen, rewards, ended, _, _ = env.step(np.full(3, SMUDGE))  # ignored, as the games begin
        assert seen["action_mask"].any(axis=1).all() and not (ended.any() or rewards.any())
    env.close()


def test_what_it_is_given_and_what_it_has_returned_never_change():
    env, actions = vector_env(4, players=2, seed=1), np.array([SMUDGE, PASS, PASS, PASS])
    seen, info = env.reset()
    returned = [*seen.values(), *info.values(), actions]
    copies = [each.copy() for each in returned]
    seen = env.step(actions)[0]
    for _ in range(8):
        seen = env.step(first_legal(seen))[0]
    assert all(map(np.array_equal, returned, copies))


@pytest.mark.parametrize(
    "actions", [PASS, [PASS], [[PASS], [PASS]], [52.0, 52.0], [PASS, -1], [58, PASS], None]
)
def test_what_is_no_batch_of_actions_is_refused_and_changes_nothing(actions):
    env, twin = (vector_env(2, opponents="random", seed=1) for _ in range(2))
    env.reset(), twin.reset()
    with pytest.raises(ValueError, match="the actions must be"):
        env.step(actions)
    assert_same(*(row_of(each.step([PASS, PASS])[0], 0) for each in (env, twin)))


def test_an_opponents_illegal_action_raises_and_the_games_need_a_reset():
    env = vector_env(8, opponents=lambda seen: first_legal(seen) * 0 + SMUDGE, seed=1)
    with pytest.raises(IllegalMoveError, match=r"action 57 for row 0 .* only 52, 53, 54, 55, 56"):
        env.reset()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.full(8, PASS))


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (lambda: vector_env(0), "n is the number of games"),
        (lambda: vector_env("auction"), "n is the number of games"),
        (lambda: vector_env(2, "partnership", 3), "equal sides"),
        (lambda: vector_env(2, opponents="greedy"), "not 'greedy'; gym_env takes any bot"),
        (lambda: vector_env(2).reset(seed=[1, 2]), "seed is one whole number"),
        (lambda: vector_env(8, opponents=lambda seen: PASS, seed=1).reset(), "opponents' actions"),
        (lambda: vector_env(8, opponents=NETWORKS, seed=1).reset(), "takes a View"),
    ],
)
def test_mistakes_are_named(mistake, reason):
    with pytest.raises((ValueError, TypeError), match=reason):
        mistake()
