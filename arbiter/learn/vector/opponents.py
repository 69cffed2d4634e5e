"""The opponents of `vector_env`. Each chooses for a group of games that are all at one turn."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from arbiter.learn.encoding import MOVES, BatchPolicy
from arbiter.learn.vector.encoding import encode_many
from arbiter.learn.vector.games import CODE_OF_ACTION, PASS, Array, ManyGames, actions_in
from arbiter.rules.game import IllegalMoveError
from sample_bots.master.auction import best_suit
from sample_bots.master.nets import Nets

_Chooser = Callable[[ManyGames, Array, np.random.Generator], Array]


def opponent_of(given: str | BatchPolicy) -> _Chooser:
    if callable(given):
        return partial(_by_policy, given)
    if given == "random":
        return _at_random
    if given == "master":
        return partial(_by_networks, Nets.load())
    raise ValueError(
        "the opponents of vector_env are 'random', 'master', or a function from a batch of "
        f"observations to actions, not {given!r}; gym_env takes any bot"
    )


def checked_actions(given: Any, count: int, whose: str) -> Array:
    actions = np.asarray(given)
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise ValueError(
            f"{whose} actions must be whole numbers in the shape {(count,)}, one for each "
            f"observation, not {actions.dtype} in the shape {actions.shape}"
        )
    for wrong in actions[(actions < 0) | (actions >= len(MOVES))]:
        raise ValueError(f"{whose} actions must be from 0 to {len(MOVES) - 1}, not {wrong}")
    return actions.astype(np.intp)


def _by_policy(
    policy: BatchPolicy, games: ManyGames, group: Array, _: np.random.Generator
) -> Array:
    actions = checked_actions(policy(encode_many(games, group)), len(group), "the opponents'")
    for row in np.flatnonzero(~games.legal[actions, group]):
        options = ", ".join(map(str, np.flatnonzero(games.legal[:, group[row]])))
        raise IllegalMoveError(
            f"the opponents chose action {actions[row]} for row {row} of their batch, but its "
            f"`action_mask` allows only {options}"
        )
    return actions


def _at_random(games: ManyGames, group: Array, random: np.random.Generator) -> Array:
    so_far = games.legal[:, group].cumsum(axis=0)
    actions: Array = (so_far <= random.integers(so_far[-1])).sum(axis=0)
    return actions


def _by_networks(nets: Nets, games: ManyGames, group: Array, _: np.random.Generator) -> Array:
    """The moves of `Master.at_a_glance`, which takes the first of equally good options."""
    turn, players = games.turn[group[0]], games.players
    if turn > players:
        tricks = games.tricks(group)
    else:
        cards = CODE_OF_ACTION[games.held(group)]
        trump = best_suit(nets, games.rules, players, cards)
        if turn < players:
            bids: Array = nets.bid.merits(games.auction(group).question(cards, trump)).argmax(0)
            return PASS + bids
        tricks = games.pitched(group, trump)
    actions = actions_in(tricks)
    if tricks.has_choice:
        merits = nets.card.merits(tricks.question())
        actions = np.where(merits == merits.max(axis=0), actions, len(MOVES))
    first: Array = actions.min(axis=0)
    return first
