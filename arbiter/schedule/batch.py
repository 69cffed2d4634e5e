"""Turns meetings into a batch of numbered tables.

A batch is the tables that a format schedules at one time, such as one round. Meetings with the same
lineup are joined, and then cut into tables. A table should be long, so that starting its bots is
worth the time. But there should also be enough tables to keep several cores busy.

The sizes depend only on the batch, and never on the machine. So `--jobs` can't change a game.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from arbiter.schedule.seats import fixed_seatings
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Field, Meeting, Table, even_parts, rotated

SHORT_TABLE = 25  # boards; enough that even a Java bot's slow start is worth the time
LONG_TABLE = 250
_BUSY_SITTINGS = 24  # enough to keep the cores of one machine busy


def batch_dice(field: Field, played: Sequence[Table], purpose: str) -> Dice:
    return Dice(field.seed, f"{purpose} after {len(played)}")


def drawn_batch(
    field: Field,
    played: Sequence[Table],
    meetings: Sequence[Meeting],
    *,
    round: int = 1,
    tiebreak: bool = False,
    stands_alone: bool = False,
) -> list[Table]:
    """Cut the meetings into tables of a useful size, in a random order drawn from the seed.

    If the batch `stands_alone`, the seats are balanced within it, and earlier tables are ignored.
    """
    dice = batch_dice(field, played, "batch")
    meetings = _joined(
        meeting._replace(lineup=min(rotated(meeting.lineup, n) for n in range(field.sides)))
        for meeting in meetings
    )
    if not field.duplicate:
        earlier = [] if stands_alone else played
        meetings = _joined(chain.from_iterable(fixed_seatings(field, earlier, meetings, dice)))
    games = sum(meeting.boards for meeting in meetings) * field.rotations
    length = max(SHORT_TABLE, -(-games // _BUSY_SITTINGS))
    pieces = [
        Meeting(lineup, part, group)
        for lineup, boards, group in meetings
        for part in even_parts(boards, max(boards // length, -(-boards // LONG_TABLE)))
    ]
    return _numbered(field, played, dice.shuffled(pieces), dice, round, tiebreak)


def ordered_batch(
    field: Field, played: Sequence[Table], meetings: Sequence[Meeting]
) -> list[Table]:
    """Make tables in the order of the meetings. Different meetings are never joined."""
    dice = batch_dice(field, played, "batch")
    if not field.duplicate:
        by_meeting = fixed_seatings(field, played, meetings, dice)
        meetings = [piece for pieces in by_meeting for piece in dice.shuffled(_joined(pieces))]
    return _numbered(field, played, meetings, dice, round=1, tiebreak=False)


def _joined(meetings: Iterable[Meeting]) -> list[Meeting]:
    totals: Counter[tuple[tuple[int, ...], int]] = Counter()
    for lineup, boards, group in meetings:
        totals[lineup, group] += boards
    return [Meeting(lineup, boards, group) for (lineup, group), boards in totals.items()]


def _numbered(
    field: Field,
    played: Sequence[Table],
    meetings: Sequence[Meeting],
    dice: Dice,
    round: int,
    tiebreak: bool,
) -> list[Table]:
    board = game = sitting = 1
    for last in played[-1:]:
        board, game = last.first_board + last.boards, last.first_game + last.games
        sitting = last.first_sitting + last.rotations
    rotations = field.rotations
    tables = []
    for lineup, boards, group in meetings:
        # A bot can work out the rotation from the game's number. The first rotation is random, so
        # that this does not tell it who sits where.
        first = rotated(lineup, dice.below(rotations))
        tables.append(Table(first, boards, rotations, board, game, sitting, round, group, tiebreak))
        board += boards
        game += boards * rotations
        sitting += rotations
    return tables
