"""Trains a small network for two seats by playing against itself, with no teacher.

Usage: python examples/learn/reinforce.py FOLDER
FOLDER gets the bot. Try it with: arbiter run --bot FOLDER --bot greedy --players 2 --games 1000

The method is actor-critic. One hidden layer looks at each legal move. From it, the actor gives the
move a merit, and the critic guesses the rewards to come. Each round plays a few steps of many
games. A move then becomes likelier if things went better after it than the critic had guessed.
"""

import argparse
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from features import FEATURES, describe_options

from arbiter.learn import vector_env

RULES = {"max_hands": 30}  # two beginners seldom reach the target
STEPS_A_ROUND, HIDDEN = 14, 128
FIRST_RATE = 0.008
WIN_IN_POINTS = 4  # points come in every hand, so they teach faster than wins alone
DISCOUNT, TRACE = 0.97, 0.95  # how much of a later reward, and of a later surprise, counts now
CURIOSITY = 0.06  # a reward for being unsure, so that it keeps trying other moves
CRITICS_SHARE, MOST_CHANGE = 0.2, 0.2


class Options(NamedTuple):
    """The legal moves of a batch of observations."""

    masks: np.ndarray
    rows: np.ndarray
    actions: np.ndarray
    features: np.ndarray

    @classmethod
    def of(cls, seen):
        masks = seen["action_mask"]
        return cls(masks, *describe_options(seen["observation"], masks))

    def totals(self, values):
        """For each observation, the sum over its options."""
        return np.bincount(self.rows, values, len(self.masks))


class Step(NamedTuple):
    """One decision in every game, and what the network thought at the time."""

    options: Options
    chosen: np.ndarray
    chances: np.ndarray
    values: np.ndarray


class Network:
    """The actor and the critic. bot.py needs only the actor."""

    def __init__(self, random):
        self.random = random
        self.weights = {
            "inner": random.standard_normal((FEATURES, HIDDEN), np.float32) / 5,
            **{name: np.zeros(HIDDEN, np.float32) for name in ("bias", "outer", "critic")},
        }
        self.means, self.squares = ({k: 0 * w for k, w in self.weights.items()} for _ in range(2))

    def think(self, options):
        """The hidden layer and the chance of each option, and the value of each observation."""
        weights, rows = self.weights, options.rows
        hidden = np.maximum(options.features @ weights["inner"] + weights["bias"], 0)
        odds = np.exp((hidden @ weights["outer"]).astype(float))
        chances = odds / options.totals(odds)[rows]
        return hidden, chances, options.totals(chances * (hidden @ weights["critic"]))

    def decide(self, seen):
        options = Options.of(seen)
        _, chances, values = self.think(options)
        draws = np.zeros(options.masks.shape)
        # The largest of these draws is each option as often as its chance says.
        draws[options.rows, options.actions] = chances / self.random.exponential(size=len(chances))
        return Step(options, draws.argmax(1), chances, values)

    def learn(self, step, surprises, rate):
        """`surprises` is how much better each game went than `step.values` had said."""
        options, rows = step.options, step.options.rows
        hidden, chances, values = self.think(options)
        is_chosen = options.actions == step.chosen[rows]
        # As in PPO: a move that has already changed enough in this round is left alone.
        change = options.totals(is_chosen * chances / step.chances)
        push = surprises * change * (np.sign(surprises) * (change - 1) < MOST_CHANGE)
        doubt = -np.log(chances)
        for_merit = push[rows] * (is_chosen - chances)
        for_merit += CURIOSITY * chances * (doubt - options.totals(chances * doubt)[rows])
        for_value = CRITICS_SHARE * chances * (step.values + surprises - values)[rows]

        wanted = np.array([for_merit, for_value], np.float32)
        back = wanted.T @ [self.weights["outer"], self.weights["critic"]] * (hidden > 0)
        outer, critic = wanted @ hidden
        self.follow(
            rate, inner=options.features.T @ back, bias=back.sum(0), outer=outer, critic=critic
        )

    def follow(self, rate, **slopes):
        """One step of Adam."""
        for name, slope in slopes.items():
            self.means[name] += 0.1 * (slope - self.means[name])
            self.squares[name] += 0.01 * (slope**2 - self.squares[name])
            self.weights[name] += rate * self.means[name] / (np.sqrt(self.squares[name]) + 1e-3)


def lead_in_points(info):
    first, second = info["scores"].T
    return np.where(info["seat"] == 0, first - second, second - first)


def train(rounds, games, seed):
    network = Network(np.random.default_rng(seed))
    env = vector_env(games, RULES, 2, lambda seen: network.decide(seen).chosen, seed)
    seen, info = env.reset()
    step = network.decide(seen)
    for number in range(rounds):
        history = []
        for _ in range(STEPS_A_ROUND):
            before, lead = step, lead_in_points(info)
            seen, won, ended, _, info = env.step(step.chosen)
            step = network.decide(seen)  # a game that has ended has no options, and the value 0
            rewards = lead_in_points(info) - lead + WIN_IN_POINTS * (won - 0.5) * ended
            history.append((before, rewards + DISCOUNT * step.values - before.values, ended))

        surprises = 0
        for past, surprise, ended in reversed(history):
            surprises = surprise + DISCOUNT * TRACE * surprises * ~ended
            network.learn(past, surprises, FIRST_RATE * (1 - number / rounds))
        if (number + 1) % 25 == 0:
            print(f"Round {number + 1} of {rounds}", flush=True)
    return network.weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder for the bot")
    parser.add_argument("--rounds", type=int, default=300, help="how long to train")
    parser.add_argument("--games", type=int, default=1024, help="games to play at once")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} exists already")

    args.folder.mkdir(parents=True)
    for name in ("bot.py", "bot.yaml", "features.py"):
        shutil.copy(Path(__file__).with_name(name), args.folder)
    np.savez(args.folder / "weights.npz", **train(args.rounds, args.games, args.seed))
    print(f"The bot is in {args.folder}")


if __name__ == "__main__":
    main()
