"""The functions that make environments. Only they need PettingZoo and Gymnasium."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from arbiter.learn.builtins import Opponent
from arbiter.learn.encoding import BatchPolicy
from arbiter.rules.options import Rules

if TYPE_CHECKING:
    from arbiter.learn.one_seat import SeatEnv
    from arbiter.learn.vector.environment import ManySeatsEnv
    from arbiter.learn.whole_table import TableEnv


def env(
    rules: str | Mapping[str, Any] | Rules = "auction",
    players: int = 4,
    render_mode: str | None = None,
) -> "TableEnv":
    """A PettingZoo AEC environment, with an agent for each seat. An episode is one game."""
    with _needing_the_extra():
        from arbiter.learn.whole_table import TableEnv
    return TableEnv(rules, players, render_mode)


def gym_env(
    rules: str | Mapping[str, Any] | Rules = "auction",
    players: int = 4,
    opponents: Opponent | Sequence[Opponent] = "greedy",
    seat: int | None = None,
    render_mode: str | None = None,
) -> "SeatEnv":
    """A Gymnasium environment for one seat; by default a random one in each game.

    `opponents` are names of built-in bots, functions from a view to a move, or any other BOT of the
    command line, which plays as a process until `close()`. They fill the other seats in turn, a
    partner's too, from the seat after the learner.
    """
    with _needing_the_extra():
        from arbiter.learn.one_seat import SeatEnv
    return SeatEnv(rules, players, opponents, seat, render_mode)


def vector_env(
    n: int,
    rules: str | Mapping[str, Any] | Rules = "auction",
    players: int = 4,
    opponents: str | BatchPolicy = "master",
    seed: int | None = None,
) -> "ManySeatsEnv":
    """A Gymnasium vector environment of `n` games, each as in `gym_env`.

    `opponents` plays all the other seats. It is "random", "master" for that bot's networks with no
    search, or a function from a batch of observations to their actions.
    """
    with _needing_the_extra():
        from arbiter.learn.vector.environment import ManySeatsEnv
    return ManySeatsEnv(n, rules, players, opponents, seed)


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"the environments need {error.name}: install pitch-arbiter with its extra `learn`, "
            "as in `pip install '.[learn]'`",
            name=error.name,
        ) from None
