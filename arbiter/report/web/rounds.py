"""The rounds of a Swiss: who met, and how many games each won."""

from collections import defaultdict
from typing import NamedTuple

from arbiter.tournament.run import Run
from arbiter.tournament.standings import Standings


class Pairing(NamedTuple):
    bots: tuple[int, ...]
    """Most wins first."""
    wins: tuple[float, ...]


def swiss_rounds(run: Run, standings: Standings) -> dict[int, list[Pairing]]:
    wins: defaultdict[tuple[int, frozenset[int]], dict[int, float]] = defaultdict(dict)
    for table in dict.fromkeys(each.table for each in standings.counted):
        met = wins[table.round, frozenset(table.lineup)]
        for bot, won in run.wins(table).items():
            met[bot] = met.get(bot, 0) + float(won)
    rounds: dict[int, list[Pairing]] = {}
    for (number, _), met in wins.items():
        bots = tuple(sorted(met, key=lambda bot: (-met[bot], bot)))
        rounds.setdefault(number, []).append(Pairing(bots, tuple(met[bot] for bot in bots)))
    return rounds
