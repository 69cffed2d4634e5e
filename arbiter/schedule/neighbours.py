"""Who sits after whom: a local search over the order of each table, never over its bots.

Each step lowers, or keeps, the sum of the squares of the boards that one bot plays right after
another. No bot may hold two sides of a table.
"""

from collections.abc import Sequence
from itertools import combinations

from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Lineup, Meeting

_PATIENCE = 2_000  # steps without a gain
_EFFORT = 400_000  # orders weighed, after the first two sweeps


class Neighbours:
    """The boards that each bot has played after each other, and orders that even them."""

    def __init__(self, bots: int, sides: int, dice: Dice) -> None:
        self._after = [[0] * bots for _ in range(bots)]
        self._cuts = list(combinations(range(sides), 3))
        self._dice = dice

    def count(self, lineup: Lineup, boards: int) -> None:
        for side, bot in enumerate(lineup):
            self._after[lineup[side - 1]][bot] += boards

    def spread(self) -> int:
        counts = [row[:bot] + row[bot + 1 :] for bot, row in enumerate(self._after)]
        return max(map(max, counts)) - min(map(min, counts))

    def arrange(self, meetings: Sequence[Meeting]) -> list[Meeting]:
        """Reorder and count the meetings."""
        arranged = []
        for lineup, boards, _ in meetings:
            self.count(lineup, boards)
            arranged.append(Meeting(lineup, boards))
        if not self._cuts or not arranged:
            return arranged
        idle = 0
        for _ in range(2 + _EFFORT // (len(self._cuts) * len(arranged))):
            for index, (lineup, boards, _) in enumerate(arranged):
                cost, order = self._best_change(lineup, boards)
                idle = 0 if cost < 0 else idle + 1
                if cost <= 0:
                    self.count(lineup, -boards)
                    self.count(order, boards)
                    arranged[index] = Meeting(order, boards)
            if idle > _PATIENCE or self.spread() <= 1:
                break
        return arranged

    def _best_change(self, lineup: Lineup, boards: int) -> tuple[int, Lineup]:
        """Cut the ring in three and exchange two parts, which changes just three neighbours."""
        before = [self._after[lineup[side - 1]] for side in range(len(lineup))]
        now = [row[bot] for row, bot in zip(before, lineup, strict=True)]
        costs = [
            before[a][lineup[b]]
            + before[b][lineup[c]]
            + before[c][lineup[a]]
            - now[a]
            - now[b]
            - now[c]
            for a, b, c in self._cuts
        ]
        least = min(costs)
        if least + 3 * boards > 0:
            return least + 3 * boards, lineup
        a, b, c = self._dice.pick(
            [cut for cut, cost in zip(self._cuts, costs, strict=True) if cost == least]
        )
        return least + 3 * boards, lineup[:a] + lineup[b:c] + lineup[a:b] + lineup[c:]
