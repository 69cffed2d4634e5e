"""Swiss: each round, bots that have met least and, among those, are nearest in rating.

Nobody sits out. Where the field does not divide, the bots with the fewest boards so far fill the
last places by playing at a second table.
"""

from collections.abc import Sequence
from itertools import combinations, product

from arbiter.schedule import round_robin
from arbiter.schedule.batch import batch_dice, drawn_batch
from arbiter.schedule.rings import one_table
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Field, Record, Table

_REACH = 4  # groups further down the ranking with which a group without a rematch may swap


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
    twice = sorted(dice.shuffled(range(field.bots)), key=boards.__getitem__)
    places = sorted([*range(field.bots), *twice[: -field.bots % field.sides]])
    groups = [places[at : at + field.sides] for at in range(0, len(places), field.sides)]
    rematch = 2 * field.sides * field.bots**2  # outweighs any distances
    for reach in _REACH, len(groups):
        while _improve(groups, met, rematch, reach):
            pass
    return [[ranking[place] for place in group] for group in groups]


def _improve(groups: list[list[int]], met: list[list[int]], rematch: int, reach: int) -> bool:
    """Sweep once over the groups and say if any changed. Only a rematch looks beyond _REACH."""

    def cost(bot: int, group: list[int], seat: int) -> int:
        row = met[bot]
        return sum(
            [
                rematch * row[mate] ** 2 + (bot - mate) ** 2
                for mate in group[:seat] + group[seat + 1 :]
            ]
        )

    changed = False
    seats = range(len(groups[0]))
    for index, home in enumerate(groups):
        has_rematch = any(met[bot][other] for bot, other in combinations(home, 2))
        within = reach if has_rematch else _REACH
        for away in groups[max(0, index - within) : index] + groups[index + 1 : index + 1 + within]:
            for here, there in product(seats, seats):
                bot, guest = home[here], away[there]
                if cost(guest, home, here) + cost(bot, away, there) < cost(bot, home, here) + cost(
                    guest, away, there
                ):
                    home[here], away[there] = guest, bot
                    changed = True
    return changed
