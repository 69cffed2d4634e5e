"""Swiss: each round, bots that have met least and, among those, are nearest in rating.

Nobody sits out. Where the field does not divide, the bots with the fewest boards so far fill the
last places by playing at a second table.
"""

from collections.abc import Sequence
from itertools import combinations, product
from operator import itemgetter

from arbiter.schedule import round_robin
from arbiter.schedule.batch import batch_dice, drawn_batch
from arbiter.schedule.rings import one_table
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Field, Record, Table

_REACH = 4  # groups up and down the ranking with which a group without a rematch may swap


def rounds(field: Field) -> int:
    """By default, as many as it takes to halve the field down to one."""
    return field.rounds or max(1, (field.bots - 1).bit_length())


def planned_boards(field: Field) -> int:
    if field.bots <= field.sides:
        return rounds(field) * round_robin.planned_boards(field)
    return rounds(field) * -(-field.bots // field.sides) * field.boards


def next_tables(field: Field, played: Sequence[Table], record: Record) -> list[Table]:
    done = played[-1].round if played else 0
    if done >= rounds(field):
        return []
    if field.bots <= field.sides:
        length = round_robin.planned_boards(field)
        bots = Dice(field.seed, "bots").shuffled(range(field.bots))
        meetings = one_table(bots, field.sides, range(done * length, (done + 1) * length))
    else:
        dice = batch_dice(field, played, "swiss")
        ranking = dice.shuffled(range(field.bots))
        if played:
            ratings = record.ratings()
            ranking.sort(key=lambda bot: -ratings[bot])
        meetings = [
            meeting
            for group in _groups(field, played, ranking, dice)
            for meeting in one_table(dice.shuffled(group), field.sides, range(field.boards))
        ]
    return drawn_batch(field, played, meetings, round=done + 1)


def _groups(
    field: Field, played: Sequence[Table], ranking: list[int], dice: Dice
) -> list[list[int]]:
    """Cut the ranking into groups, then swap bots between them for as long as that helps."""
    rank = {bot: place for place, bot in enumerate(ranking)}
    boards = [0] * field.bots
    met = [[0] * field.bots for _ in ranking]  # by rank, as is all that follows
    for table in played:
        for bot in table.lineup:
            boards[rank[bot]] += table.boards
        for bot, other in combinations(table.lineup, 2):
            met[rank[bot]][rank[other]] += table.boards
            met[rank[other]][rank[bot]] += table.boards
    for place, row in enumerate(met):
        row[place] = 1 << 60  # nothing is worse than to meet oneself
    rematch = 2 * field.sides * field.bots**2  # outweighs any distances
    cost = [
        [rematch * shared**2 + (place - other) ** 2 for other, shared in enumerate(row)]
        for place, row in enumerate(met)
    ]
    twice = sorted(dice.shuffled(range(field.bots)), key=boards.__getitem__)
    places = sorted([*range(field.bots), *twice[: -field.bots % field.sides]])
    groups = [places[at : at + field.sides] for at in range(0, len(places), field.sides)]
    unsettled = set(range(len(groups)))
    while unsettled:
        index = min(unsettled)
        unsettled.remove(index)
        home = groups[index]
        has_rematch = any(met[bot][other] for bot, other in combinations(home, 2))
        reach = len(groups) if has_rematch else _REACH
        near = range(max(0, index - reach), min(len(groups), index + reach + 1))
        for other in sorted(near, key=lambda other: abs(other - index))[1:]:
            if _swap(home, groups[other], cost):
                unsettled |= {index, other}
                break
    return [[ranking[place] for place in group] for group in groups]


def _swap(home: list[int], away: list[int], cost: list[list[int]]) -> bool:
    """Make the swap between two groups that helps most, and say if there was one."""
    at_home, at_away = itemgetter(*home), itemgetter(*away)
    out = [sum(at_away(cost[bot])) - sum(at_home(cost[bot])) + cost[bot][bot] for bot in home]
    back = [sum(at_home(cost[bot])) - sum(at_away(cost[bot])) + cost[bot][bot] for bot in away]
    change, here, there = min(
        (out[here] + back[there] - 2 * cost[bot][guest], here, there)
        for (here, bot), (there, guest) in product(enumerate(home), enumerate(away))
    )
    if change < 0:
        home[here], away[there] = away[there], home[here]
    return change < 0
