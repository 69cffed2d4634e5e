"""The PettingZoo environment."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arbiter.learn.encoding import MOVES, SIZE, Observation, move_of
from arbiter.learn.episode import (
    METADATA,
    Episode,
    checked_render_mode,
    checked_table,
    observation_space,
    warn_of_options,
)
from arbiter.rules.options import Rules
from arbiter.sdk import View


class TableEnv(AECEnv[str, Observation, Any]):  # type: ignore[misc]
    """The agents are seat_0, seat_1 and so on."""

    metadata = METADATA | {"is_parallelizable": False}

    def __init__(
        self, rules: str | Mapping[str, Any] | Rules, players: int, render_mode: str | None
    ) -> None:
        super().__init__()
        self._rules, players = checked_table(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        self._seats = {f"seat_{seat}": seat for seat in range(players)}
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(len(MOVES)) for agent in self._seats}
        self.state_space = spaces.Box(0, 1, (players * SIZE,), np.int8)
        self._seeds = Random()
        self._begin_game()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        space: spaces.Space[Any] = self.observation_spaces[agent]
        return space

    def action_space(self, agent: str) -> spaces.Space[Any]:
        space: spaces.Space[Any] = self.action_spaces[agent]
        return space

    def reset(self, seed: int | None = None, options: dict[Any, Any] | None = None) -> None:
        """A seed settles this game and all later ones."""
        warn_of_options(options)
        if seed is not None:
            self._seeds.seed(int(seed))
        self._begin_game()
        self._show()

    def _begin_game(self) -> None:
        self._episode = Episode(self._rules, len(self._seats), self._seeds.getrandbits(64))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._renew_infos()
        self.agent_selection = self.agents[self._episode.game.turn or 0]

    def _renew_infos(self) -> None:
        self.infos = {agent: self._episode.info(seat) for agent, seat in self._seats.items()}

    def observe(self, agent: str) -> Observation:
        return self._episode.observe(self._seats[agent])

    def state(self) -> NDArray[np.int8]:
        """Every seat's observation, one after another. Together they show all the cards."""
        return np.concatenate([self.observe(agent)["observation"] for agent in self._seats])

    def view(self) -> View:
        """What the seat to move knows, for a built-in bot or one of the SDK."""
        return self._episode.game.view()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("the game is over; call reset()")
        episode, game = self._episode, self._episode.game
        if game.turn is None:
            self._was_dead_step(action)
            return
        hand = game.hand_number
        episode.move(move_of(action))
        self._show()
        if game.hand_number != hand or episode.faulted or game.turn is None:
            self._renew_infos()
        if game.turn is not None:
            self.agent_selection = self.possible_agents[game.turn]
            return
        self.rewards = {agent: episode.reward(seat) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def render(self) -> str | None:
        return self._episode.render(self.render_mode)

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def close(self) -> None:
        pass
