"""Cutting a round into units of work.

Starting a bot can cost more than a game, and a large field has many tables of one board. So short
tables are gathered into blocks. A unit is one rotation of a block: one worker plays its sittings in
order, and keeps each bot's process from one to the next. A unit has each board of its block once,
so no process is dealt a board twice.

Units are what run in parallel. Large blocks save starts, and small ones keep more cores busy. The
blocks depend on the tables and the match file alone, so `--jobs` changes no game.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from arbiter.schedule.batch import SHORT_TABLE
from arbiter.schedule.tables import Sitting, Table, even_parts

Block = list[int]
"""Tables, by their index in the schedule."""

_USUAL_UNITS = 8
_LEAST_GAMES, _MOST_GAMES = SHORT_TABLE, 100  # that a process should play, for the one start
_MOST_BOARDS = 5000  # so that a transcript stays under about 50 MB


@dataclass(frozen=True)
class Unit:
    """Sittings that one worker plays in order, into one transcript."""

    sittings: tuple[Sitting, ...]

    @property
    def number(self) -> int:
        """That of its first sitting."""
        return self.sittings[0].number

    @property
    def sittings_due(self) -> list[Sitting]:
        """Without those that were cut before their first game."""
        return [sitting for sitting in self.sittings if sitting.games]

    def games_before(self, sitting: Sitting) -> int:
        return self._offsets[sitting.number]

    @cached_property
    def _offsets(self) -> dict[int, int]:
        offsets = accumulate((len(sitting.games) for sitting in self.sittings), initial=0)
        return dict(zip((sitting.number for sitting in self.sittings), offsets, strict=False))

    @cached_property
    def games(self) -> int:
        return sum(len(sitting.games) for sitting in self.sittings)


def units_of(tables: Sequence[Table], blocks: Sequence[Block], first: int = 0) -> list[Unit]:
    """The units of the tables from index `first` on. A table that is in no block is alone."""
    block_of = {index: block for block in blocks for index in block}
    units: list[Unit] = []
    for index in range(first, len(tables)):
        block = block_of.get(index, [index])
        if index == block[0]:
            rotations = zip(*(tables[each].sittings() for each in block), strict=True)
            units += map(Unit, rotations)
    return units


def blocks_of(
    tables: Sequence[Table],
    first: int,
    least_units: int | None,
    most_boards: Callable[[int], int | None],
) -> list[Block]:
    """Blocks of two tables or more, for the round that begins at index `first`.

    `most_boards` limits a block by the number of boards before it.
    """
    short = [index for index in range(first, len(tables)) if tables[index].boards < SHORT_TABLE]
    boards = sum(tables[index].boards for index in short)
    blocks = []
    for group in _separate_groups(tables, short):
        own = sum(tables[index].boards for index in group)
        lineup, rotations = tables[group[0]].lineup, tables[group[0]].rotations
        bots = len({bot for index in group for bot in tables[index].lineup})
        games_each = own * min(bots, len(lineup)) / bots  # in all the units of one rotation
        wanted = -(-(least_units or _USUAL_UNITS) * own // (boards * rotations))
        if least_units is None:
            wanted = min(wanted, int(games_each // _LEAST_GAMES))
        needed = max(int(games_each // _MOST_GAMES), -(-own // _MOST_BOARDS))
        parts = min(len(group), max(wanted, needed))
        start = 0
        for size in even_parts(len(group), parts):
            blocks += _limited(tables, group[start : start + size], most_boards)
            start += size
    return sorted(block for block in blocks if len(block) > 1)


def _separate_groups(tables: Sequence[Table], indices: Sequence[int]) -> list[Block]:
    """Groups of tables that have no bot in common, such as those of a Swiss round.

    Tables that repeat boards are kept apart too, so that no process is dealt a board twice.
    """
    repeats_boards = len({tables[index].first_board for index in indices}) < len(indices)
    joined: dict[int, int] = {}

    def leader(bot: int) -> int:
        while (other := joined.setdefault(bot, bot)) != bot:
            joined[bot] = joined[other]  # shortens the way for the next time
            bot = other
        return bot

    for index in indices:
        for bot in tables[index].lineup:
            joined[leader(bot)] = leader(tables[index].lineup[0])
    groups: dict[int, Block] = {}
    for index in indices:
        table = tables[index]
        key = table.group if repeats_boards else leader(table.lineup[0])
        groups.setdefault(key, []).append(index)
    return list(groups.values())


def _limited(
    tables: Sequence[Table], block: Block, most_boards: Callable[[int], int | None]
) -> list[Block]:
    pieces: list[Block] = []
    room: int | None = 0
    for index in block:
        table = tables[index]
        if room is not None and room < table.boards:
            pieces.append([])
            room = most_boards(table.first_board - 1)
        pieces[-1].append(index)
        room = None if room is None else room - table.boards
    return pieces
