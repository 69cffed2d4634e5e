"""Recorded games as arrays, to learn from the moves of a bot."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arbiter.errors import InputError, suggest
from arbiter.learn.encoding import MOVES, SIZE, action_of, encode
from arbiter.rules.cards import cards_in
from arbiter.sdk import Game, View

if TYPE_CHECKING:
    from arbiter.transcript.record import GameRecord


def arrays(path: str | os.PathLike[str], bot: str | None = None) -> dict[str, NDArray[Any]]:
    """A row for each decision in a run, league or transcript; or only for those of one bot.

    Moves without an alternative are left out, and so are those that the arbiter made after a
    fault. The keys are `observation`, `action_mask`, `action`, `game`, `board`, and `won`: that
    side's share of the win. Raises ValueError if the games can't be read.
    """
    from arbiter.results.archive import Archive  # slow to import, and a bot has no use for it

    observations, masks = bytearray(), bytearray()
    rows: list[tuple[int, int, int, float]] = []
    names: set[str] = set()
    plain: dict[str, str] = {}
    try:
        archive = Archive(Path(path))
        for record in archive.checked_records(warnings.warn):
            plain = (
                plain or {b.name: b.plain_name for b in archive.run.match.bots}
                if archive.run
                else {}
            )
            holders = [(name, plain.get(name, name)) for name in record.header.bots]
            names.update(*holders)
            seats = {seat for seat, own in enumerate(holders) if bot is None or bot in own}
            places = record.game.places or ()
            for view, move in _decisions(record, seats):
                encoded = encode(view)
                observations += encoded["observation"].data
                masks += encoded["action_mask"].data
                won = (places[view.side] == 1) / places.count(1)
                rows.append((action_of(move), record.number, record.board.number, won))
    except InputError as error:
        raise ValueError(str(error)) from None
    if bot is not None and names and bot not in names:
        raise ValueError(f"no bot in {path} is named {bot!r}; {suggest(bot, sorted(names))}")
    action, game, board, shares = np.array(rows).reshape(-1, 4).T
    return {
        "observation": np.frombuffer(observations, np.int8).reshape(-1, SIZE),
        "action_mask": np.frombuffer(masks, np.int8).reshape(-1, len(MOVES)),
        "action": action.astype(np.int64),
        "game": game.astype(np.int64),
        "board": board.astype(np.int64),
        "won": shares.astype(np.float32),
    }


def _decisions(record: "GameRecord", seats: set[int]) -> Iterator[tuple[View, str]]:
    deals = [list(map(cards_in, hand.dealt)) for hand in record.game.hands]
    game = Game(record.game.rules, record.game.players, deals=deals, on_fault=record.on_fault)
    for _, step in record.steps() if seats else ():
        if step.fault:
            game.fault()
        elif step.move:
            if step.seat in seats and len(game.options) > 1:
                yield game.view(), step.move
            game.apply(step.move)
