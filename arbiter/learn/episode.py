"""One game as `env` and `gym_env` play it."""

import warnings
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces

from arbiter.learn.encoding import MOVES, SIZE, Observation, encode
from arbiter.rules.options import Rules
from arbiter.sdk import Game

METADATA: dict[str, Any] = {
    "name": "auction_pitch_v1",
    "render_modes": ["ansi", "human"],
    "render_fps": 1,
}


def observation_space() -> spaces.Dict:
    sizes = {"observation": SIZE, "action_mask": len(MOVES)}
    return spaces.Dict({name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()})


def checked_table(rules: str | Mapping[str, Any] | Rules, players: Any) -> tuple[Rules, int]:
    """NumPy's integers count as whole numbers too."""
    if not isinstance(rules, str | Mapping | Rules):
        raise TypeError(f"rules is the name of a preset, or a mapping of options, not {rules!r}")
    if not isinstance(players, Integral):
        raise TypeError(f"players is a whole number, not {players!r}")
    return Game(rules, int(players)).rules, int(players)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *METADATA["render_modes"]):
        raise ValueError(f"render_mode is None, 'ansi' or 'human', not {mode!r}")
    return mode


def warn_of_options(options: Mapping[Any, Any] | None) -> None:
    if options:
        warnings.warn(
            f"reset() uses no options, so it ignores {options!r}; "
            "give the rules and the players when you make the environment",
            stacklevel=3,
        )


class Episode:
    """An illegal move is a fault, as under the arbiter: that side forfeits."""

    def __init__(self, rules: str | Mapping[str, Any] | Rules, players: int, seed: int) -> None:
        self.game = Game(rules, players, seed)
        self.faulted: set[int] = set()

    def move(self, move: str) -> None:
        game = self.game
        if move in game.options:
            game.apply(move)
        else:
            assert game.turn is not None
            self.faulted.add(game.turn)
            game.fault()
        while game.turn in self.faulted:
            game.apply(game.options[0])

    def is_over_for(self, seat: int) -> bool:
        """After its own fault, a seat has nothing more to do or to win."""
        return self.game.turn is None or seat in self.faulted

    def observe(self, seat: int) -> Observation:
        """All zeros once the game is over for that seat."""
        if not self.is_over_for(seat):
            return encode(self.game.view(seat))
        return {
            "observation": np.zeros(SIZE, np.int8),
            "action_mask": np.zeros(len(MOVES), np.int8),
        }

    def reward(self, seat: int) -> float:
        """Its side's share of the win."""
        places = self.game.places
        return (places[seat % len(places)] == 1) / places.count(1) if places else 0.0

    def info(self, seat: int) -> dict[str, Any]:
        return {"scores": self.game.scores, "faulted": seat in self.faulted}

    def render(self, mode: str | None) -> str | None:
        if mode == "human":
            print(self._text())
        return self._text() if mode == "ansi" else None

    def _text(self) -> str:
        """The table with all cards open."""
        game = self.game
        lines = [f"Hand {game.hand_number}, scores {game.scores}"]
        if game.turn is None:
            return f"{lines[0]}, places {game.places}"
        view = game.view()
        lines.append(f"Bids {view.bids}, trump {view.trump}, trick {view.trick}")
        for seat in range(game.players):
            lines.append(
                f"{'>' if seat == game.turn else ' '} seat {seat}: {' '.join(game.cards(seat))}"
            )
        return "\n".join(lines)
