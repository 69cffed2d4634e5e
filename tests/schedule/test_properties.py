"""What holds of every schedule. The counts come from the sittings, as a run would play them."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations
from math import comb, gcd

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arbiter.formats import knockout
from arbiter.formats.swiss import Swiss
from arbiter.schedule.balance import balance
from arbiter.schedule.seeds import Dice
from tests.schedule.plans import extend, field_of, next_tables, outline, planned_games, rounds

FORMATS = ["round-robin", "gauntlet", "sprt", "swiss", "knockout"]
both_ways = pytest.mark.parametrize("duplicate", [True, False], ids=["duplicate", "fresh"])


@st.composite
def fields(draw, name, duplicate, most_games=60):
    bots = draw(st.integers(2, 9) | st.integers(2, 40))
    games = draw(st.integers(1, most_games * (8 if bots < 10 else 1)))
    sides = draw(st.integers(2, 7))
    return field_of(name, bots, sides, games, duplicate, draw(st.text(max_size=3)))


class Luck:
    """Results with many ties, which depend on the table alone."""

    def __init__(self, field):
        self.field = field

    def ratings(self):
        dice = Dice(self.field.seed, "ratings")
        return [dice.below(8) for _ in range(self.field.bots)]

    def is_finished(self, table):
        return True

    def wins(self, table):
        dice = Dice(self.field.seed, f"{table.round} {table.group} {table.tiebreak}")
        strength = [dice.below(3) for _ in range(self.field.bots)]
        return {bot: Fraction(strength[bot], 3) for bot in table.lineup}


class Counts:
    """In boards: under duplicate, each game counts for its share of one."""

    def __init__(self, field, tables):
        self.field = field
        self.games, self.sides, self.seats = Counter(), Counter(), Counter()
        self.pairs, self.after = Counter(), Counter()
        for sitting in (sitting for table in tables for sitting in table.sittings()):
            lineup, games = sitting.lineup, len(sitting.games)
            for bot in set(lineup):
                self.games[bot] += games
            for pair in combinations(sorted(set(lineup)), 2):
                self.pairs[pair] += games
            for side, bot in enumerate(lineup):
                self.sides[bot] += games
                self.seats[bot, side] += games
                self.after[lineup[side - 1], bot] += games

    def spread(self, counter, keys):
        counts = [counter[key] for key in keys] or [0]
        return (max(counts) - min(counts)) / self.field.rotations

    def seat_spread(self, bots):
        sides = range(self.field.sides)
        return max(self.spread(self.seats, [(bot, side) for side in sides]) for bot in bots)


def play(field):
    tables = []
    while batch := next_tables(field, tables, Luck(field)):
        tables += batch
    return tables


def check_tables(field, tables):
    sittings = [sitting for table in tables for sitting in table.sittings()]
    assert [sitting.number for sitting in sittings] == list(range(1, len(sittings) + 1))
    games = sorted(game for sitting in sittings for game in sitting.games)
    assert games == list(range(1, len(games) + 1))
    boards = []
    for table in tables:
        assert 1 <= table.boards <= 250
        own = table.sittings()
        assert len(own) == (field.sides if field.duplicate else 1)
        assert len({sitting.boards for sitting in own}) == 1
        assert all(len(set(one.boards)) == len(one.games) == table.boards for one in own)
        boards += own[0].boards
        lineup, present = table.lineup, set(table.lineup)
        assert len(lineup) == field.sides
        assert present <= set(range(field.bots))
        assert len({sitting.lineup for sitting in own}) == len(own)
        assert sum(lineup[side - 1] != bot for side, bot in enumerate(lineup)) == len(present)
    assert boards == list(range(1, len(boards) + 1))


def check_round_robin(field, tables, slack=0):
    counts, bots = Counts(field, tables), range(field.bots)
    check_tables(field, tables)
    assert min(counts.games[bot] for bot in bots) >= field.games
    assert counts.spread(counts.sides, bots) <= 1
    pairs = counts.spread(counts.pairs, combinations(bots, 2))
    neighbours = counts.spread(counts.after, permutations(bots, 2))
    seats = counts.seat_spread(bots)
    if field.bots < field.sides:
        lap = field.bots // gcd(field.bots, field.sides)
        assert counts.spread(counts.sides, bots) == 0 or field.boards < lap
        assert pairs == 0
        assert neighbours <= 2 * lap
        assert seats <= (0 if field.duplicate else 2 + slack)
    else:
        assert (
            pairs
            <= (0 if field.bots == field.sides else [1, 2, 3, 3, 4, 4][field.sides - 2]) + slack
        )
        assert neighbours <= (3 if field.duplicate else 6) + slack
        assert seats <= (0 if field.duplicate else 1 + slack)
    return counts


def check_gauntlet(field, tables, slack=0):
    counts, opponents = Counts(field, tables), range(1, field.bots)
    check_tables(field, tables)
    assert all(table.lineup.count(0) == 1 for table in tables)
    assert field.games <= counts.games[0] < field.games + field.rotations
    assert counts.spread(counts.sides, opponents) <= 1
    assert counts.spread(counts.pairs, [(0, bot) for bot in opponents]) <= 1
    assert counts.seat_spread([0]) <= (0 if field.duplicate else 1 + slack)
    several_sides = field.bots < field.sides
    assert counts.seat_spread(opponents) <= (
        0 if field.duplicate else 1 + 3 * several_sides + slack
    )
    if field.duplicate:
        assert counts.spread(counts.after, [(0, bot) for bot in opponents]) <= 1
        assert counts.spread(counts.after, [(bot, 0) for bot in opponents]) <= 1
    return counts


@pytest.mark.slow
@both_ways
@settings(max_examples=40)
@given(data=st.data())
def test_round_robin(duplicate, data):
    field = data.draw(fields("round-robin", duplicate, 60 if duplicate else 25))
    tables = play(field)
    counts = check_round_robin(field, tables)
    boards = sum(table.boards for table in tables)
    assert boards * field.rotations == planned_games(field)
    if field.bots <= field.sides:
        assert boards < field.boards + field.bots // gcd(field.bots, field.sides)
        return
    least = -(-field.bots * field.boards // field.sides)
    if boards > least:
        assert boards <= least * 9 / 8
        assert len(set(counts.pairs.values())) == 1
    if boards >= comb(field.bots, field.sides):
        assert len({frozenset(table.lineup) for table in tables}) == comb(field.bots, field.sides)


@pytest.mark.slow
@both_ways
@pytest.mark.parametrize("name", ["gauntlet", "sprt"])
@settings(max_examples=40)
@given(data=st.data())
def test_gauntlet(name, duplicate, data):
    field = data.draw(fields(name, duplicate, 200))
    tables = play(field)
    assert check_gauntlet(field, tables).games[0] == planned_games(field)


@settings(max_examples=30)
@given(field=fields("sprt", True, 3000))
@example(field=field_of("sprt", 4, 2, 20000, True, "seed"))
def test_an_sprt_may_stop_at_any_board(field):
    tables_to_meet_all = -(-(field.bots - 1) // (field.sides - 1))
    held = dict.fromkeys(range(1, field.bots), 0)
    for table in outline(field):
        assert table.boards <= max(1, max(25, table.first_board // 16) // tables_to_meet_all)
        for bot in filter(None, table.lineup):
            held[bot] += table.boards
        longest = max(1, max(25, table.first_board // 16) // tables_to_meet_all)
        assert max(held.values()) - min(held.values()) <= longest


@pytest.mark.slow
@both_ways
@pytest.mark.parametrize("name", FORMATS[:3])
@settings(max_examples=15)
@given(data=st.data())
def test_an_extended_run_stays_even(name, duplicate, data):
    field = data.draw(fields(name, duplicate, 12))
    tables = play(field)
    assert extend(field, tables) == []
    # A short extension can seat two bots together that both lack the same side, so each may add 1.
    for slack in 1, 2:
        field = replace(field, games=field.games + data.draw(st.integers(1, 15)))
        tables += extend(field, tables)
        (check_round_robin if name == "round-robin" else check_gauntlet)(field, tables, slack)
        assert extend(field, tables) == []


@both_ways
@settings(max_examples=25)
@given(data=st.data())
def test_swiss(duplicate, data):
    field = data.draw(fields("swiss", duplicate, 12))
    field = replace(field, format=Swiss(data.draw(st.none() | st.integers(1, 5))))
    tables, bots = play(field), range(field.bots)
    check_tables(field, tables)
    assert sum(table.games for table in tables) == planned_games(field)
    assert {table.round for table in tables} == set(range(1, rounds(field) + 1))
    assert all(len(set(table.lineup)) == min(field.bots, field.sides) for table in tables)
    for number in range(1, rounds(field) + 1):
        counts = Counts(field, [table for table in tables if table.round == number])
        assert min(counts.games[bot] for bot in bots) >= field.games
        so_far = Counts(field, [table for table in tables if table.round <= number])
        assert so_far.spread(so_far.games, bots) <= field.boards
        assert so_far.seat_spread(bots) <= (0 if duplicate else 3)


@pytest.mark.slow
@both_ways
@settings(max_examples=40)
@given(data=st.data())
def test_knockout(duplicate, data):
    field = data.draw(fields("knockout", duplicate, 12))
    tables = play(field)
    check_tables(field, tables)
    assert sum(table.games for table in tables if not table.tiebreak) == planned_games(field)
    assert tables[-1].round == rounds(field)
    contests = knockout.bracket(field, tables, Luck(field))
    left = list(range(field.bots))
    for number in range(1, rounds(field) + 1):
        own = [contest for contest in contests if contest.round == number]
        assert sorted(bot for contest in own for bot in contest.bots) == left
        byes = len(left) % field.sides if len(left) > field.sides else 0
        assert [contest.bots[0] for contest in own if contest.bye] == left[:byes]
        for group, contest in enumerate(own[byes:]):
            check_contest(
                field, contest, [t for t in tables if (t.round, t.group) == (number, group)]
            )
        left = sorted(bot for contest in own for bot in contest.advancing)
    ranks = knockout.ranks(field, contests)
    assert [bot for rank, bot in ranks if rank == 1] == left == [ranks[0][1]]
    assert sorted(bot for _, bot in ranks) == list(range(field.bots))


def check_contest(field, contest, tables):
    counts = Counts(field, [table for table in tables if not table.tiebreak])
    assert sorted(counts.games) == list(contest.bots)
    assert min(counts.games.values()) >= field.games
    assert len(set(counts.sides.values())) == 1
    assert counts.seat_spread(contest.bots) <= (0 if field.duplicate else 2)
    assert len(contest.advancing) == len(contest.bots) // 2
    wins = dict(zip(contest.bots, contest.wins, strict=True))
    last_in = min(wins[bot] for bot in contest.advancing)
    first_out = max(wins[bot] for bot in contest.bots if bot not in contest.advancing)
    assert last_in >= first_out
    assert bool(contest.tiebreak) == (last_in == first_out)
    extra = Counts(field, [table for table in tables if table.tiebreak])
    assert set(extra.games) == {bot for bot in wins if wins[bot] == last_in == first_out}
    assert len(set(extra.sides.values())) <= 1


@both_ways
@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=5)
@given(data=st.data())
def test_balance_reports_what_the_sittings_hold(name, duplicate, data):
    field = data.draw(fields(name, duplicate, 8))
    tables, bots = outline(field), range(field.bots)
    assert tables == outline(field)
    counts = Counts(field, tables)
    for challenger in False, True:
        found = balance(field.bots, tables, challenger=challenger)
        pairs = [counts.pairs[p] for p in combinations(bots, 2) if p[0] == 0 or not challenger]
        games = [counts.games[bot] for bot in bots]
        assert found.meetings == (min(pairs), max(pairs))
        assert found.games_per_bot == (min(games), max(games))
        assert found.seat_spread == counts.seat_spread(bots)
        assert (found.games, found.tables) == (planned_games(field), len(tables))
        assert found.sittings == tables[-1].sittings()[-1].number
