"""Gauntlet and sprt: bot 0, the challenger, holds one side of every game.

Boards go in laps, one board for each opponent, over which each opponent holds each place after
the challenger once. Which lineup a board falls to does not depend on `games`.
"""

from collections.abc import Sequence
from itertools import count

from arbiter.schedule.batch import LONG_TABLE, SHORT_TABLE, drawn_batch, ordered_batch
from arbiter.schedule.rings import rings, shared, turns
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Field, Meeting, Table, rotated

_SPRT_GROWTH = 16  # a table may be this fraction of the boards before it


def missing_tables(field: Field, played: Sequence[Table]) -> list[Table]:
    """What brings the challenger up to `games`."""
    if field.bots < 2:
        raise ValueError(f"a {field.format} needs a challenger and at least one opponent")
    meetings = _meetings(field, sum(table.boards for table in played))
    if field.format == "sprt":
        return ordered_batch(field, played, meetings)
    return drawn_batch(field, played, meetings)


def planned_boards(field: Field) -> int:
    return field.boards


def _meetings(field: Field, done: int) -> list[Meeting]:
    dice = Dice(field.seed, "opponents")
    orders = rings(dice.shuffled(range(1, field.bots)))
    meetings: list[Meeting] = []
    start = 0
    for stretch in count():
        if start >= field.boards:
            break
        stop = start + _laps(field, start) * (field.bots - 1)
        ring = rotated(orders[stretch % len(orders)], dice.below(field.bots - 1))
        cycle = [(0, *opponents) for opponents in turns(ring, field.sides - 1)]
        meetings += shared(cycle, range(max(start, done), min(stop, field.boards)))
        start = stop
    return meetings


def _laps(field: Field, before: int) -> int:
    """For how many laps the opponents keep their order, which is the length of their tables."""
    tables_to_meet_all = -(-(field.bots - 1) // (field.sides - 1))
    if field.format == "sprt":
        # The test may stop anywhere, so one table's worth of boards must show every opponent.
        length = max(SHORT_TABLE, before // _SPRT_GROWTH) // tables_to_meet_all
        return max(1, min(length, LONG_TABLE))
    # Where all play every game there are few lineups, and the boards of each join up again.
    return 1 if tables_to_meet_all == 1 else SHORT_TABLE
