"""Choosing who plays a round of a league, and for how long. There are three kinds of round.

- *First games*: a board or two for each version that has none, so that its pages soon show some.
- *Placing*: newcomers, whose ratings are still rough, sit at the tables that tell most about them.
  A table has a known bot if there are enough, so that they are not only measured by each other.
- *General*: everybody, by how much their games would help.
"""

from collections.abc import Container, Sequence

import msgspec

from arbiter.league.playing.contenders import Contender
from arbiter.league.playing.narrowing import narrowing_tables
from arbiter.runs.league.rounds import LEAST_SHARE, RoundKind, RoundPlan
from arbiter.schedule.seeds import Dice
from arbiter.schedule.shares import shares_of_tables
from arbiter.schedule.tables import Field, even_parts

MOST_FIRST_TABLES = 10  # so that no job plays many games before each newcomer has had one

_GAMES_A_BOT = 100  # at most, in a general round
_LEAST_GAMES = 20  # in any round
_NEWCOMERS_A_GROUP = 8


def first_games(field: Field, contenders: Sequence[Contender], most_boards: int) -> RoundPlan:
    """For those that have no games. There must be one, and at least two contenders."""
    new, sides = [each for each in contenders if not each.games], field.sides
    a_table = sides // 2 if len(new) <= MOST_FIRST_TABLES * (sides // 2) else sides
    tables = [new[at : at + a_table] for at in range(0, len(new), a_table)]
    if len(contenders) <= sides:
        tables = [new]
    boards = max(1, min(2, most_boards // len(tables), MOST_FIRST_TABLES // len(tables)))
    groups, seated = [], set(new)
    for own in tables:
        others = _nearest([each for each in contenders if each not in own], own)
        others.sort(key=lambda each: (each.most_share < 1, not each.games, each in seated))
        seated.update(table := [*own, *others][:sides])
        groups.append(_group(dict.fromkeys(table, 1.0), boards))
    return _joined(groups, "first games")


def placing_round(
    field: Field,
    contenders: Sequence[Contender],
    most_boards: int,
    founders: int,
    waiting: Container[int] = (),
) -> RoundPlan | None:
    """None if no newcomer should go before the others.

    The first `founders` bots began the league. Those in `waiting` have results still to come.
    """
    new = [e for e in _going_first(contenders, founders, field.sides) if e.bot not in waiting]
    known = [e for e in contenders if e.is_placed or (e.games >= _LEAST_GAMES and e not in new)]
    if not new or not known:
        return None
    new.sort(key=lambda each: (each.rating, each.bot))
    known = [each for each in known if each.most_share == 1]
    # If the known bots are few, one of them at each table would be far more than their share.
    one_of = set(known if len(known) * field.sides >= len(contenders) else contenders)
    dice = Dice(field.seed, f"seats after {sum(each.games for each in contenders)}")
    groups, start = list[RoundPlan](), 0
    for size in even_parts(len(new), -(-len(new) // _NEWCOMERS_A_GROUP)):
        own, start = new[start : start + size], start + size
        most = max(1, most_boards * size // len(new))
        boards = range(_boards_for(_LEAST_GAMES, field, most), most + 1)
        opponents = _opponents(own, known, contenders, field.sides)
        for table, length in narrowing_tables(field, own, opponents, one_of, boards).items():
            # In a fixed order, a newcomer would nearly always sit after the same kind of bot.
            groups.append(RoundPlan(tuple(dice.shuffled(table)), (1.0,) * len(table), length))
    return _joined(groups, "placing")


def _going_first(contenders: Sequence[Contender], founders: int, sides: int) -> list[Contender]:
    """General rounds are better for many rough bots at once, such as the founders."""
    rough = [each for each in contenders if each.wants_placing and each.most_share == 1]
    if 2 * sum(each.is_placed for each in contenders) > len(contenders):
        return rough
    late = [each for each in rough if each.bot >= founders]
    if (len(contenders) - len(late)) * sides >= len(contenders):
        return late
    most_played = sorted(each.games for each in contenders)[-sides:]
    enough = max(_LEAST_GAMES, most_played[0 if len(contenders) > sides else -1] / 2)
    return [each for each in late if each.games < enough]


def _opponents(
    new: list[Contender], known: list[Contender], contenders: Sequence[Contender], sides: int
) -> list[Contender]:
    """The nearest known bots and the anchor. Others only fill a table that would be short."""
    near = _nearest([each for each in known if each not in new], new)
    anchor = [each for each in contenders if each.is_anchor and each.most_share == 1]
    seated = dict.fromkeys([*new, *near[: 2 * (sides - 1) + len(new)], *anchor])
    if len(seated) < sides:
        spare = _nearest([each for each in contenders if each not in seated], new)
        seated |= dict.fromkeys(spare[: sides - len(seated)])
    return list(seated)[len(new) :]


def general_round(field: Field, contenders: Sequence[Contender], most_boards: int) -> RoundPlan:
    shares = dict.fromkeys(contenders, 1.0)
    games = _GAMES_A_BOT * max(1, len(contenders) / field.sides)
    if len(contenders) > field.sides:
        shares = _general_shares(contenders, field.sides)
        free = [each for each in contenders if each.most_share == 1] or contenders
        if rough := [each for each in free if each.need]:
            games = min(games, max(max(_LEAST_GAMES, each.need) / shares[each] for each in rough))
    return _group(shares, _boards_for(games, field, most_boards))


def _general_shares(contenders: Sequence[Contender], sides: int) -> dict[Contender, float]:
    shares = _by_need(contenders, sides)
    free = [each for each in contenders if shares[each] <= each.most_share]
    if len(free) < sides:  # no table can do without them
        return shares
    held = {each: each.most_share for each in contenders if each not in free}
    return held | _by_need(free, sides - sum(held.values()))


def _by_need(contenders: Sequence[Contender], all_seats: float) -> dict[Contender, float]:
    """Those that are not placed share a little over half of the seats."""
    rough = {each: each.need for each in contenders if each.need}
    others = {each: each.doubt for each in contenders if not each.need}
    seats = min(len(rough), all_seats * (1 + len(rough) / len(contenders)) / 2)
    seats = max(seats, all_seats - len(others))
    shares: dict[Contender, float] = {}
    for group, own_seats in ((rough, seats), (others, all_seats - seats)):
        if group:
            shares |= zip(group, shares_of_tables([*group.values()], own_seats), strict=True)
    return shares


def _nearest(others: Sequence[Contender], new: Sequence[Contender]) -> list[Contender]:
    """The best opponents first: those that are quick, well known, and of about that strength."""
    rating = sum(each.rating for each in new) / len(new)
    return sorted(
        others, key=lambda e: (e.most_share < 1, abs(e.rating - rating) + e.margin, e.bot)
    )


def _boards_for(games: float, field: Field, most_boards: int) -> int:
    return min(most_boards, -(-int(games) // field.rotations))


def _group(shares: dict[Contender, float], boards: int) -> RoundPlan:
    by_bot = sorted((each.bot, max(LEAST_SHARE, round(s, 4))) for each, s in shares.items())
    return RoundPlan(tuple(bot for bot, _ in by_bot), tuple(share for _, share in by_bot), boards)


def _joined(groups: Sequence[RoundPlan], kind: RoundKind) -> RoundPlan:
    return msgspec.structs.replace(groups[0], more=tuple(groups[1:]), kind=kind)
