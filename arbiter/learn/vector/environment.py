"""The Gymnasium vector environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arbiter.learn.encoding import MOVES, BatchPolicy, Observation
from arbiter.learn.episode import checked_table, observation_space, warn_of_options
from arbiter.learn.vector.encoding import encode_many
from arbiter.learn.vector.games import Array, ManyGames
from arbiter.learn.vector.opponents import checked_actions, opponent_of
from arbiter.rules.options import Rules

_NO_ACTION = -1


class ManySeatsEnv(VectorEnv[Any, Any, Any]):
    """One seat learns in each game. A game that has ended begins again at the next step."""

    def __init__(
        self,
        n: int,
        rules: str | Mapping[str, Any] | Rules,
        players: int,
        opponents: str | BatchPolicy,
        seed: int | None,
    ) -> None:
        if not isinstance(n, int | np.integer) or n < 1:
            raise ValueError(f"n is the number of games, a whole number from 1, not {n!r}")
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = int(n)
        self.single_observation_space = observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(MOVES))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._games = ManyGames(*checked_table(rules, players), self.num_envs)
        self._opponent = opponent_of(opponents)
        self._all = np.arange(self.num_envs)
        self._seat = np.zeros(self.num_envs, np.intp)
        self._faulted = np.zeros(self.num_envs, bool)
        self._is_under_way = False
        self._seed(seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        warn_of_options(options)
        self._seed(seed)
        self._begin(self._all)
        self._play(np.full(self.num_envs, _NO_ACTION))
        return self._observe(), self._info()

    def step(self, actions: Any) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        if not self._is_under_way:
            raise gymnasium.error.ResetNeeded("no games are under way; call reset()")
        games, had_ended = self._games, self._has_ended()
        actions = checked_actions(actions, self.num_envs, "the")
        self._faulted = ~games.legal[actions, self._all]
        # With more than two sides the game goes on, and the forced move may finish a hand.
        forced = games.legal[:, self._faulted].argmax(axis=0)
        actions[self._faulted] = forced if games.rules.sides > 2 else _NO_ACTION
        actions[had_ended] = _NO_ACTION
        self._begin(self._all[had_ended])
        self._play(actions)
        rewards = games.shares[self._seat % games.rules.sides, self._all] * ~self._faulted
        truncated = np.zeros(self.num_envs, bool)
        return self._observe(), rewards, self._has_ended(), truncated, self._info()

    def _seed(self, seed: Any) -> None:
        if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
            raise ValueError(f"seed is one whole number from 0, for all the games, not {seed!r}")
        super().reset(seed=None if seed is None else int(seed))

    def _begin(self, group: Array) -> None:
        self._seat[group] = self.np_random.integers(self._games.players, size=len(group))
        self._faulted[group] = False
        self._games.begin(group, self.np_random)

    def _has_ended(self) -> Array:
        return self._games.is_over | self._faulted

    def _play(self, actions: Array) -> None:
        """Make the learner's moves, and the others' until it is the learner's turn in every game.

        The earliest turn goes first, so that its games can join the group of the next one.
        """
        games, random = self._games, self.np_random
        self._is_under_way = False  # in case the opponents raise an exception
        while True:
            is_opponents = (games.seat != self._seat) & ~self._has_ended()
            due = np.flatnonzero(is_opponents | (actions != _NO_ACTION))
            if not len(due):
                break
            group = due[games.turn[due] == games.turn[due].min()]
            if len(theirs := group[is_opponents[group]]):
                actions[theirs] = self._opponent(games, theirs, random)
            games.move(group, actions[group], random)
            actions[group] = _NO_ACTION
        self._is_under_way = True

    def _observe(self) -> Observation:
        seen, has_ended = encode_many(self._games, self._all), self._has_ended()
        seen["observation"][has_ended] = seen["action_mask"][has_ended] = 0
        return seen

    def _info(self) -> dict[str, Any]:
        """Gymnasium wants a second key for each, which says what games have that value."""
        info = {"scores": self._games.scores.T, "faulted": self._faulted, "seat": self._seat}
        has_value = {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return {key: values.copy() for key, values in info.items()} | has_value
