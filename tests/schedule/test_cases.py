"""Worked cases, small enough to check by hand."""

from dataclasses import replace
from fractions import Fraction

import pytest

from arbiter.errors import InputError
from arbiter.formats.knockout import BracketContest, bracket, ranks
from arbiter.formats.swiss import Swiss
from arbiter.schedule.balance import balance
from arbiter.schedule.tables import Sitting, Table
from tests.schedule.plans import extend, field_of, next_tables, outline, planned_games, rounds


def field(name, bots, sides, games=1, duplicate=True, seed="seed"):
    return field_of(name, bots, sides, games, duplicate, seed)


def groups(tables):
    return sorted({tuple(sorted(set(table.lineup))) for table in tables})


class Results:
    """Each bot wins the same at every table: `regular`, or `extra` in a tiebreak."""

    def __init__(self, regular, extra=None):
        self.regular, self.extra = regular, extra or regular

    def ratings(self):
        return self.regular

    def is_finished(self, table):
        return True

    def wins(self, table):
        wins = self.extra if table.tiebreak else self.regular
        return {bot: Fraction(wins[bot]) for bot in table.lineup if wins[bot]}


def batches(match, results):
    played, found = [], []
    while batch := next_tables(match, played, results):
        played += batch
        found.append(groups(batch))
    return found, bracket(match, played, results)


def test_a_table_gives_each_rotation_a_sitting():
    assert Table((7, 8, 9), 2, 3, 5, 13, 4).sittings() == [
        Sitting(4, (7, 8, 9), range(5, 7), range(13, 17, 3)),
        Sitting(5, (9, 7, 8), range(5, 7), range(14, 18, 3)),
        Sitting(6, (8, 9, 7), range(5, 7), range(15, 19, 3)),
    ]


@pytest.mark.parametrize(
    ("bots", "sides", "games", "duplicate", "total"),
    [
        (4, 4, 100, True, 100),
        (2, 2, 5, True, 6),
        (2, 4, 100, True, 100),
        (3, 2, 100, True, 150),
        (3, 4, 100, True, 108),
        (5, 4, 100, True, 140),
        (6, 4, 100, True, 152),
        (1, 4, 10, True, 12),
        (4, 4, 10, False, 10),
        (4, 4, 1, False, 1),
        (3, 4, 1, False, 1),
        (1, 2, 3, False, 3),
    ],
)
def test_how_games_rounds(bots, sides, games, duplicate, total):
    match = field("round-robin", bots, sides, games, duplicate)
    assert sum(table.games for table in outline(match)) == planned_games(match) == total


@pytest.mark.parametrize(
    ("bots", "sides", "games", "duplicate", "sittings"),
    [(4, 4, 3000, True, 24), (4, 4, 3000, False, 24), (2, 2, 100, True, 4), (6, 4, 1000, True, 60)],
)
def test_long_matches_start_few_processes(bots, sides, games, duplicate, sittings):
    tables = outline(field("round-robin", bots, sides, games, duplicate))
    assert balance(bots, tables).sittings == sittings


@pytest.mark.parametrize(("bots", "sides", "games"), [(7, 3, 9), (9, 3, 12), (13, 4, 16)])
def test_the_search_finds_small_perfect_designs(bots, sides, games):
    tables = outline(field("round-robin", bots, sides, games))
    assert balance(bots, tables).meetings == (sides, sides)


def test_long_tables_leave_a_balanced_choice_even():
    tables = outline(field("round-robin", 16, 4, 1000))
    found = balance(16, tables)
    assert found.tables < sum(table.boards for table in tables) / 2
    assert found.games_per_bot == (1000, 1000)
    assert found.meetings[1] - found.meetings[0] <= 2 * 4


@pytest.mark.parametrize("name", ["round-robin", "gauntlet", "sprt", "swiss"])
def test_the_seed_decides_who_plays_the_first_game(name):
    firsts = [outline(field(name, 6, 2, 20, seed=str(seed)))[0].lineup for seed in range(100)]
    assert {lineup[0] for lineup in firsts} == set(range(6))


@pytest.mark.parametrize("name", ["swiss", "knockout"])
def test_rounds_cannot_be_extended(name):
    with pytest.raises(InputError, match="cannot be extended"):
        extend(field(name, 4, 2), [])


def test_a_challenger_needs_an_opponent():
    with pytest.raises(ValueError, match="at least one opponent"):
        outline(field("gauntlet", 1, 2))


def after_round_one(lineups, ratings):
    played = [Table(lineup, 1, len(lineup), 1, 1, 1) for lineup in lineups]
    match = field("swiss", len(ratings), len(lineups[0]))
    return groups(next_tables(match, played, Results(ratings)))


def test_swiss_pairs_neighbours_in_rating():
    found = after_round_one([(0, 1), (2, 3), (4, 5)], [60, 10, 50, 30, 40, 20])
    assert found == [(0, 2), (1, 5), (3, 4)]


def test_swiss_avoids_a_rematch():
    assert after_round_one([(0, 1), (2, 3)], [40, 30, 20, 10]) == [(0, 2), (1, 3)]


def test_swiss_joins_the_better_halves_of_two_tables():
    found = after_round_one([(0, 1, 2, 3), (4, 5, 6, 7)], [8, 6, 4, 2, 7, 5, 3, 1])
    assert found == [(0, 1, 4, 5), (2, 3, 6, 7)]


def test_swiss_shares_the_second_tables():
    tables = outline(replace(field("swiss", 5, 2), format=Swiss(5)))
    assert balance(5, tables).games_per_bot == (12, 12)


@pytest.mark.parametrize(("bots", "expected"), [(2, 1), (4, 2), (5, 3), (8, 3), (60, 6)])
def test_swiss_rounds_by_default(bots, expected):
    assert rounds(field("swiss", bots, 4)) == expected


@pytest.mark.parametrize(
    ("bots", "sides", "expected"),
    [
        (1, 2, []),
        (3, 2, [[(1, 2)], [(0, 1)]]),
        (8, 2, [[(0, 7), (1, 6), (2, 5), (3, 4)], [(0, 3), (1, 2)], [(0, 1)]]),
        (8, 4, [[(0, 3, 4, 7), (1, 2, 5, 6)], [(0, 1, 2, 3)], [(0, 1)]]),
        (5, 4, [[(1, 2, 3, 4)], [(0, 1, 2)]]),
        (3, 7, [[(0, 1, 2)]]),
    ],
)
def test_knockout_by_seed(bots, sides, expected):
    match = field("knockout", bots, sides)
    found, contests = batches(match, Results(range(bots, 0, -1)))
    assert found == expected
    assert rounds(match) == len(expected)
    assert ranks(match, contests) == [(bot + 1, bot) for bot in range(bots)]


def test_knockout_ranks_by_round_before_wins():
    match = field("knockout", 3, 2)
    _, contests = batches(match, Results([0, 1, 2]))
    assert contests == [
        BracketContest(1, (0,), (0.0,), (0,), bye=True, tiebreak={}),
        BracketContest(1, (1, 2), (1.0, 2.0), (2,), bye=False, tiebreak={}),
        BracketContest(2, (0, 2), (0.0, 2.0), (2,), bye=False, tiebreak={}),
    ]
    assert ranks(match, contests) == [(1, 2), (2, 0), (3, 1)]


def test_a_tie_below_the_cut_plays_no_tiebreak_and_shares_a_rank():
    match = field("knockout", 4, 4)
    found, contests = batches(match, Results([1, 1, 3, 4]))
    assert found == [[(0, 1, 2, 3)], [(2, 3)]]
    assert ranks(match, contests) == [(1, 3), (2, 2), (3, 0), (3, 1)]


def test_only_the_bots_tied_across_the_cut_play_on():
    found, contests = batches(field("knockout", 4, 4), Results([1, 1, 5, 1], [0, 0, 0, 9]))
    assert found == [[(0, 1, 2, 3)], [(0, 1, 3)], [(2, 3)]]
    tiebreak = {0: 0, 1: 0, 3: 3 * 9}  # it takes three tables to seat three bots evenly
    assert contests[0] == BracketContest(1, (0, 1, 2, 3), (1, 1, 5, 1), (2, 3), False, tiebreak)


def test_a_second_tie_goes_to_the_higher_seed():
    found, contests = batches(field("knockout", 4, 4), Results([1, 1, 1, 1]))
    assert found == [[(0, 1, 2, 3)]] * 2 + [[(0, 1)]] * 2
    assert [contest.advancing for contest in contests] == [(0, 1), (0,)]
    assert all(contest.is_by_seed for contest in contests)


def test_a_contest_is_open_until_its_last_table_ends():
    match, results = field("knockout", 4, 2), Results([3, 1, 1, 0], [0, 0, 1, 0])
    played = next_tables(match, [], results)

    def state(finished):
        results.is_finished = finished
        return [(c.advancing, bool(c.tiebreak)) for c in bracket(match, played, results)]

    assert state(lambda _: False) == [((), False), ((), False)]
    assert state(lambda _: True) == [((0,), False), ((), True)]
    played += next_tables(match, played, results)
    assert state(lambda table: not table.tiebreak) == [((0,), False), ((), True)]
    assert state(lambda _: True) == [((0,), False), ((2,), True)]
