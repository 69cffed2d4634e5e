"""The Gymnasium environment."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arbiter.learn.builtins import Opponent, builtin, needs_process
from arbiter.learn.encoding import MOVES, Observation, move_of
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
from arbiter.sdk.game import as_option

if TYPE_CHECKING:
    from arbiter.learn.bot_processes import BotProcesses


class SeatEnv(gymnasium.Env[Any, Any]):
    """One seat learns, and the others play by themselves."""

    metadata = METADATA

    def __init__(
        self,
        rules: str | Mapping[str, Any] | Rules,
        players: int,
        opponents: Opponent | Sequence[Opponent],
        seat: int | None,
        render_mode: str | None,
    ) -> None:
        self._rules, players = checked_table(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        given: Sequence[Any] = opponents if isinstance(opponents, list | tuple) else [opponents]
        if not 0 < len(given) < players:
            raise ValueError(f"give from 1 to {players - 1} opponents, not {len(given)}")
        if seat is not None and not (isinstance(seat, Integral) and seat in range(players)):
            raise ValueError(f"the seats are 0 to {players - 1}, not {seat!r}")
        by_place = {place: given[place % len(given)] for place in range(players - 1)}
        bots = {place: each for place, each in by_place.items() if needs_process(each)}
        self._functions = {
            place: each if callable(each) else builtin(each)
            for place, each in by_place.items()
            if place not in bots
        }
        self._processes: BotProcesses | None = None
        if bots:
            from arbiter.learn import bot_processes  # slow to import

            self._processes = bot_processes.BotProcesses(bots)
        self._players, self._fixed_seat, self._seat = players, seat, 0
        self._episode: Episode | None = None
        self.observation_space = observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        warn_of_options(options)
        super().reset(seed=seed)
        seat = int(self.np_random.integers(self._players))
        self._seat = seat if self._fixed_seat is None else int(self._fixed_seat)
        game_seed = int(self.np_random.integers(2**63))
        episode, self._episode = Episode(self._rules, self._players, game_seed), None
        if self._processes:
            self._processes.begin_game(episode.game, game_seed, self._seat)
        self._episode = episode
        self._play_others(episode)
        return episode.observe(self._seat), episode.info(self._seat)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, seat = self._under_way(), self._seat
        episode.move(move := move_of(action))
        if self._processes and not episode.faulted:
            self._processes.hear(move)
        self._play_others(episode)
        is_over = episode.is_over_for(seat)
        return episode.observe(seat), episode.reward(seat), is_over, False, episode.info(seat)

    def view(self) -> View:
        """What the learner's seat knows, for a built-in bot or one of the SDK."""
        return self._under_way().game.view(self._seat)

    def _under_way(self) -> Episode:
        """An opponent that raised an exception has left the game at its own turn."""
        episode = self._episode
        if episode is None or episode.game.turn != self._seat:
            raise gymnasium.error.ResetNeeded("no game is under way; call reset()")
        return episode

    def _play_others(self, episode: Episode) -> None:
        game, processes = episode.game, self._processes
        while not episode.faulted and (turn := game.turn) is not None and turn != self._seat:
            place = (turn - self._seat - 1) % self._players
            if processes and place not in self._functions:
                move = processes.ask()
            else:
                move = self._functions[place](game.view())
            # An opponent's illegal move is a bug, so it raises, with the rule that it breaks.
            game.apply(move)
            if processes:
                processes.hear(as_option(move))
        if self.render_mode == "human":
            self.render()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that masking libraries look for."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("no game is under way; call reset()")
        return self._episode.observe(self._seat)["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._episode.render(self.render_mode) if self._episode else None

    def close(self) -> None:
        """End the opponents' processes, and their game. A later `reset` starts them again."""
        if self._processes:
            self._processes.close()
            self._episode = None
