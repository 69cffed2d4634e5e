"""Times `vector_env`, beside `gym_env` and OpenSpiel's Oh Hell, another game of bids and trumps.

Usage: python -m benchmarks.vector_speed
It needs `pip install open_spiel`. A step is one move of the learner, with its observation and mask,
and the opponents' moves up to its next turn. The learner takes a random legal action. The time is
processor time, with NumPy held to one thread, so other work on the machine counts for little.
Exits with 1 if `vector_env` makes under 30,000 steps a second against master at two seats.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # before NumPy loads

import sys
import time
from collections.abc import Iterator
from random import Random
from statistics import median

import numpy as np
import pyspiel
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

from arbiter.learn import builtin, gym_env, vector_env

GOAL, GAMES = 30_000, 1024
ROUNDS, SECONDS = 5, 1.0

Steps = Iterator[int]
"""Plays for ever, and yields how many steps it has just made."""


def in_bulk(players: int, opponents: str, games: int = GAMES) -> Steps:
    env, random = vector_env(games, "auction", players, opponents, 1), np.random.default_rng(1)
    seen, _ = env.reset()
    while True:
        masks = seen["action_mask"]
        seen = env.step((masks * (1 + random.random(masks.shape, np.float32))).argmax(axis=1))[0]
        yield int(masks.any(axis=1).sum())  # a step that only begins a new game does not count


def one_by_one(players: int, opponents: object) -> Steps:
    env, dice = gym_env("auction", players, opponents), Random(1)
    while True:
        (seen, _), is_over = env.reset(seed=dice.getrandbits(32)), False
        while not is_over:
            seen, _, is_over, _, _ = env.step(dice.choice(seen["action_mask"].nonzero()[0]))
            yield 1


def oh_hell(players: int) -> Steps:
    """Through OpenSpiel's bare interface. It needs three seats or more."""
    game = pyspiel.load_game("oh_hell", {"players": players, "num_tricks_fixed": 6})
    tensor, dice = make_observation(game, INFO_STATE_OBS_TYPE), Random(1)
    while True:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.current_player() == 0:
                tensor.set_from(state, 0)
                state.legal_actions_mask()
                yield 1
            state.apply_action(dice.choice(state.legal_actions()))  # this also deals the cards


def steps_a_second(steps: Steps) -> float:
    made, start = 0, time.process_time()
    while (seconds := time.process_time() - start) < SECONDS:
        made += sum(next(steps) for _ in range(20))
    return made / seconds


def main() -> int:
    networks = builtin("master", guesses=0)
    cases = [
        (f"vector_env({GAMES})", 2, "master's networks", in_bulk(2, "master")),
        (f"vector_env({GAMES})", 4, "master's networks", in_bulk(4, "master")),
        (f"vector_env({GAMES})", 4, "random", in_bulk(4, "random")),
        ("vector_env(16)", 2, "master's networks", in_bulk(2, "master", 16)),
        ("gym_env", 2, "master's networks", one_by_one(2, networks)),
        ("gym_env", 2, "greedy", one_by_one(2, "greedy")),
        ("gym_env", 4, "random", one_by_one(4, "random")),
        ("OpenSpiel oh_hell", 4, "random", oh_hell(4)),
    ]
    print("environment        seats  opponents          steps a second  slowest  fastest")
    medians = []
    for name, players, opponents, steps in cases:
        steps_a_second(steps)  # new games are all at the same turn, which is quicker
        rounds = [steps_a_second(steps) for _ in range(ROUNDS)]
        medians.append(median(rounds))
        figures = f"{medians[-1]:15,.0f} {min(rounds):8,.0f} {max(rounds):8,.0f}"
        print(f"{name:18} {players:5}  {opponents:17} {figures}", flush=True)
    return int(medians[0] < GOAL)


if __name__ == "__main__":
    sys.exit(main())
