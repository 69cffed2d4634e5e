"""The built-in bots as Python functions."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np

from arbiter.errors import suggest
from arbiter.sdk import View

Player = Callable[[View], str]
Opponent = str | os.PathLike[str] | Player


def builtin(name: str, *, guesses: int | None = None) -> Player:
    """A function from a view to the move that this built-in bot makes.

    `guesses` is the effort of `master`. With 0, it plays by its networks alone.
    """
    if name not in _MAKERS:
        raise ValueError(f"no built-in bot is named {name!r}; {suggest(str(name), _MAKERS)}")
    if guesses is None:
        return partial(_move, _MAKERS[name]())
    if name != "master":
        raise ValueError(f"only `master` takes guesses, and `{name}` does not")
    if not isinstance(guesses, int | np.integer) or guesses < 0:
        raise ValueError(f"guesses is a whole number from 0, not {guesses!r}")
    return partial(_move, _master(int(guesses)))


def needs_process(opponent: object) -> bool:
    """Whether it is a BOT of the command line, other than the plain name of a built-in."""
    return isinstance(opponent, str | os.PathLike) and opponent not in _MAKERS


def _move(player: Player, view: View) -> str:
    if not isinstance(view, View):
        raise TypeError(
            f"a built-in bot takes a View, as from `env.view()`, not a {type(view).__name__}"
        )
    if not view.options:
        raise ValueError(f"it is not the turn of seat {view.seat}")
    return player(view)


def _random() -> Player:
    from sample_bots.random_bot import choose

    return choose


def _greedy() -> Player:
    from sample_bots.greedy import bid, play

    return partial(_by_kind, bid, play)


def _expert() -> Player:
    from sample_bots.expert.player import Expert

    expert = Expert()
    return partial(_by_kind, expert.bid, expert.play)


def _master(guesses: int | None = None) -> Player:
    from sample_bots.master.player import DEFAULT_GUESSES, Master

    return Master(DEFAULT_GUESSES if guesses is None else guesses).choose


def _by_kind(bid: Player, play: Player, view: View) -> str:
    return bid(view) if view.kind == "bid" else play(view)


_MAKERS: dict[str, Callable[[], Player]] = {
    "random": _random,
    "greedy": _greedy,
    "expert": _expert,
    "master": _master,
}
