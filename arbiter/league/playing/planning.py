"""Choosing who plays a round of a league, and for how long. There are three kinds of round.

- *First games*: a board or two for each version that has none, so that its pages soon show some.
- *Placing*: newcomers, whose ratings are still rough, meet known bots of about their strength.
  They hold half of the seats, or else they would only be measured against each other.
- *General*: everybody, by how much their games would help.
"""

from collections.abc import Container, Sequence

import msgspec

from arbiter.league.playing.contenders import Contender
from arbiter.runs.league.placing import PLACED_GAMES
from arbiter.runs.league.rounds import LEAST_SHARE, RoundKind, RoundPlan
from arbiter.schedule.shares import shares_of_tables
from arbiter.schedule.tables import Field, even_parts

MOST_FIRST_TABLES = 10  # so that no job plays many games before each newcomer has had one

_GAMES_A_BOT = 100  # at most, in a general round
_FIRST_GAMES, _LEAST_GAMES = 160, 20  # for a newcomer: in its first placing round, and in any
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
    anchor: int | None = None,
    waiting: Container[int] = (),
) -> RoundPlan | None:
    """None if no newcomer is behind the others. Those in `waiting` have results still to come."""
    most_played = sorted(each.games for each in contenders)[-field.sides :]
    enough = max(_LEAST_GAMES, most_played[0 if len(contenders) > field.sides else -1] / 2)
    known = [each for each in contenders if each.is_placed or each.games >= enough]
    are_most_placed = 2 * sum(each.is_placed for each in contenders) > len(contenders)
    new = [
        each
        for each in contenders
        if each.need >= _LEAST_GAMES and each.most_share == 1 and each.bot not in waiting
        if each.games < enough or are_most_placed
    ]
    if not new or not (known := [each for each in known if each not in new]):
        return None
    if len(contenders) <= field.sides:
        boards = _boards_for(min(map(_games_next, new)), field, most_boards)
        return _joined([_group(dict.fromkeys(contenders, 1.0), boards)], "placing")
    new.sort(key=lambda each: (each.rating, each.bot))
    seats = field.sides * max(0.5, len(new) / len(contenders))
    groups, start = [], 0
    for size in even_parts(len(new), -(-len(new) // _NEWCOMERS_A_GROUP)):
        own, start = new[start : start + size], start + size
        others = [each for each in contenders if each not in own and each not in known]
        shares = _placing_shares(own, _nearest(known, own), others, seats, field.sides, anchor)
        games = min(_games_next(each) / shares[each] for each in own)
        groups.append(
            _group(shares, _boards_for(games, field, max(1, most_boards * size // len(new))))
        )
    return _joined(groups, "placing")


def _placing_shares(
    new: list[Contender],
    known: list[Contender],
    others: list[Contender],
    seats: float,
    sides: int,
    anchor: int | None,
) -> dict[Contender, float]:
    """`known` has the best opponents first. `others` only fill a table that would be short."""
    quick = [each for each in known if each.most_share == 1] or known
    opponents = quick[: 2 * (sides - 1) + len(new)]
    # All ratings are shown as gaps to the anchor, so none is narrower than the anchor's own.
    favoured = [each for each in quick if each.bot == anchor and each.games < PLACED_GAMES]
    opponents = list(dict.fromkeys([*opponents, *favoured]))
    spare = [each for each in (*known, *others) if each not in opponents]
    opponents += spare[: max(0, sides - len(new) - len(opponents))]
    seats = min(len(new), max(seats, sides - len(opponents)))
    weights = [len(opponents) - 1 or 1 if each in favoured else 1 for each in opponents]
    shares = dict(zip(new, shares_of_tables([each.need for each in new], seats), strict=True))
    return shares | dict(zip(opponents, shares_of_tables(weights, sides - seats), strict=True))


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


def _games_next(newcomer: Contender) -> float:
    """Its first results will tell how many it really needs."""
    return max(_LEAST_GAMES, min(newcomer.need, max(_FIRST_GAMES, newcomer.games)))


def _boards_for(games: float, field: Field, most_boards: int) -> int:
    return min(most_boards, -(-int(games) // field.rotations))


def _group(shares: dict[Contender, float], boards: int) -> RoundPlan:
    by_bot = sorted((each.bot, max(LEAST_SHARE, round(s, 4))) for each, s in shares.items())
    return RoundPlan(tuple(bot for bot, _ in by_bot), tuple(share for _, share in by_bot), boards)


def _joined(groups: Sequence[RoundPlan], kind: RoundKind) -> RoundPlan:
    return msgspec.structs.replace(groups[0], more=tuple(groups[1:]), kind=kind)
