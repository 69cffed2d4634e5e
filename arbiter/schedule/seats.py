"""Even seats without duplicate, where no rotation of a board evens them.

A meeting's boards are shared among the rotations of its lineup, and those left over go where they
even the seats most. Who meets whom never changes.
"""

from collections.abc import Sequence
from itertools import permutations

from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Field, Lineup, Meeting, Table, rotated

_Held = list[list[int]]  # boards, by bot and side
_SWEEPS = 30
_EFFORT = 40_000  # lineups turned, after the first sweep


def seated(
    field: Field, played: Sequence[Table], meetings: Sequence[Meeting], dice: Dice
) -> list[list[Meeting]]:
    """For each meeting, the fixed seatings that play its boards."""
    sides = field.sides
    held = [[0] * sides for _ in range(field.bots)]
    for table in played:
        _count(held, table.lineup, table.boards)
    spare = [lineup for lineup, boards, _ in meetings for _ in range(boards % sides)]
    _turn(spare, held, dice, challenger=field.format in ("gauntlet", "sprt"))
    if all(len(set(lineup)) == sides for lineup in spare):  # an exchange would split an AABB
        while any([_exchange(spare, held, *pair) for pair in permutations(range(sides), 2)]):  # noqa: C419
            pass
    singles = iter(spare)
    return [
        [
            Meeting(rotated(lineup, n), boards // sides, group)
            for n in range(sides)
            if boards >= sides
        ]
        + [Meeting(next(singles), 1, group) for _ in range(boards % sides)]
        for lineup, boards, group in meetings
    ]


def _count(held: _Held, lineup: Lineup, boards: int) -> None:
    for side, bot in enumerate(lineup):
        held[bot][side] += boards


def _turn(lineups: list[Lineup], held: _Held, dice: Dice, *, challenger: bool) -> None:
    """Rotate each lineup to the seats that its bots have held least, a challenger's above all."""

    def wear(lineup: Lineup) -> tuple[int, int]:
        total = sum([held[bot][side] for side, bot in enumerate(lineup)])
        return held[0][lineup.index(0)] if challenger else 0, total

    for sweep in range(min(_SWEEPS, 1 + _EFFORT // (len(lineups) + 1))):
        for index, lineup in enumerate(lineups):
            if sweep:
                _count(held, lineup, -1)
            start = dice.below(len(lineup))
            turns = [rotated(lineup, start + n) for n in range(len(lineup))]
            lineups[index] = min(turns, key=wear)
            _count(held, lineups[index], 1)
        if all(max(boards) - min(boards) <= 1 for boards in held):
            return


def _exchange(lineups: list[Lineup], held: _Held, source: int, target: int) -> bool:
    """Relieve bots that hold `source` too often and `target` too seldom; say if any was.

    The two sides change places along a chain of lineups, which cancels out for all but the bots at
    its ends. This is de Werra's proof that a bipartite graph has an equitable edge colouring.
    """
    uneven = [bot for bot, boards in enumerate(held) if boards[source] > boards[target] + 1]
    if not uneven:
        return False
    at_source: list[list[int]] = [[] for _ in held]
    for index, lineup in enumerate(lineups):
        at_source[lineup[source]].append(index)

    def chain_from(start: int) -> list[int]:
        chains: dict[int, list[int]] = {start: []}
        reached = [start]
        for bot in reached:
            for index in at_source[bot]:
                other = lineups[index][target]
                if other not in chains:
                    chains[other] = [*chains[bot], index]
                    if held[other][target] > held[other][source]:
                        return chains[other]
                    reached.append(other)
        return []

    changed = False
    for bot in uneven:
        for index in chain_from(bot):
            old = lineups[index]
            new = list(old)
            new[source], new[target] = old[target], old[source]
            lineups[index] = tuple(new)
            _count(held, old, -1)
            _count(held, lineups[index], 1)
            at_source[old[source]].remove(index)
            at_source[old[target]].append(index)
            changed = True
    return changed
