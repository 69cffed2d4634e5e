"""Who is seated, from made-up contenders."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arbiter.league.playing.contenders import (
    Contender,
    Knowledge,
    with_time_shared,
    with_turns_taken,
)
from arbiter.league.playing.planning import first_games, general_round, placing_round
from arbiter.match.model import Match
from arbiter.rules.options import make_rules
from arbiter.schedule.tables import Field, Table
from arbiter.stats.estimates import Estimate, Estimates
from tests.support import builtin

FIELD = Field(100, 4, 100, True, "seed")
TRAITS = st.fixed_dictionaries(
    {},
    optional={
        "rating": st.sampled_from([-1500, 80, 1500]),
        "most_share": st.just(0.1),
        "shown_margin": st.just(49.5),
        "margin": st.sampled_from([0.1, 45]),
        "worth": st.sampled_from([0.1, 500]),
    },
)


def placed(bot, rating=0):
    return Contender(bot, 500, 0, True, rating, 35, 1.0)


def placing(contenders, boards=1000, founders=10, field=FIELD):
    return placing_round(field, contenders, boards, founders)


def games_in(plan, field=FIELD):
    tables = plan.tables(field, [])
    return Counter(bot for table in tables for bot in table.lineup for _ in range(table.games))


@pytest.mark.filterwarnings("error")
@given(
    st.integers(2, 7),
    st.lists(st.sampled_from([0, 8, 60, 500]), min_size=2, max_size=45),
    st.booleans(),
    st.integers(-1, 3),
    st.data(),
)
def test_every_plan_fills_its_tables_and_seats_nobody_twice_if_it_can(
    sides, games, duplicate, anchor, data
):
    field = Field(len(games), sides, 100, duplicate, "seed")
    bots = [placed(b) if n > 99 else Contender(b, n, 250 - n) for b, n in enumerate(games)]
    bots = [
        replace(each, **data.draw(TRAITS), part_of_zero=float(each.bot == anchor)) for each in bots
    ]
    plans = [
        general_round(field, bots, 30),
        placing_round(field, bots, 30, data.draw(st.integers(0, 45))),
    ]
    plans += [first_games(field, bots, 30)] if 0 in games else []
    for plan in filter(None, plans):
        tables = plan.tables(field, [])
        assert sum(table.boards for table in tables) == plan.all_boards > 0
        assert {len(set(table.lineup)) for table in tables} == {min(sides, len(games))}
    assert 0 not in games or {b for b, n in enumerate(games) if not n} <= set(
        games_in(plans[-1], field)
    )


@pytest.mark.parametrize("is_anchor", [False, True])
def test_a_newcomer_meets_bots_of_about_its_predecessors_strength(is_anchor):
    field = [placed(bot, 10 * bot) for bot in range(99)]
    newcomer = Contender(99, 8, 242, rating=200, part_of_zero=float(is_anchor))
    games = games_in(placing([*field, newcomer]))
    assert set(games) == {*range(17, 24), 99} and 150 < games[99] <= 160
    assert all(40 < games[bot] < 100 for bot in range(17, 24))


def young_league(ratings=(0,) * 6, anchor=None):
    """Ten bots with a week's games, and new versions that have had their first games."""
    older = [Contender(bot, 60, 190, rating=40 * bot - 180, margin=100) for bot in range(10)]
    again = [
        Contender(bot, 8, 242, rating=rating, margin=300) for bot, rating in enumerate(ratings, 10)
    ]
    return [replace(each, part_of_zero=float(each.bot == anchor)) for each in older + again]


def lineups_in(plan):
    return [table.lineup for table in plan.tables(FIELD, []) for _ in range(table.boards)]


def test_in_a_young_league_those_who_resubmit_are_placed_first():
    half_placed = [
        replace(each, games=110, need=140, margin=70) if each.bot >= 10 else each
        for each in young_league()
    ]
    lineups = lineups_in(placing(half_placed))
    assert all(min(lineup) < 10 <= max(lineup) for lineup in lineups)
    assert placing(half_placed, founders=16) is None


def test_a_crowd_that_comes_late_shares_general_rounds_once_it_has_some_games():
    def crowd(games):
        return [*map(placed, range(3)), *(Contender(b, games, 200) for b in range(3, 40))]

    assert placing(crowd(8), founders=3) and not placing(crowd(50), founders=3)


def test_a_slow_bot_is_no_opponent_while_others_can_fill_the_table():
    slow = replace(placed(0), most_share=0.05)
    assert 0 not in games_in(placing([slow, *young_league()[10:]]))


def test_an_opponent_that_may_only_have_had_bad_luck_is_not_preferred():
    field = [Contender(bot, 60, 190, rating=(-100, 100)[bot % 2], margin=100) for bot in range(6)]
    games = games_in(placing([*field, Contender(10, 8, 242)]))
    assert max(games[bot] for bot in range(6)) <= 1.1 * min(games[bot] for bot in range(6))


def test_a_rough_anchor_sits_at_most_tables():
    plan = placing(young_league(anchor=4))
    assert games_in(plan)[4] > 0.7 * plan.all_boards * FIELD.rotations


def test_weak_newcomers_meet_each_other_more_than_strong_ones():
    lineups = lineups_in(placing(young_league([-150] * 3 + [150] * 3)))
    with_the_weakest = Counter(bot for lineup in lineups if 10 in lineup for bot in lineup)
    assert with_the_weakest[11] > 2 * with_the_weakest[15]


def test_a_newcomer_that_never_wins_goes_first_only_until_that_is_clear():
    *field, last = young_league()
    hopeless = replace(last, rating=-700, margin=400)
    assert set(range(10, 16)) <= set(games_in(placing([*field, hopeless], 30)))
    games = games_in(placing([*field, replace(hopeless, games=50)], 30))
    assert min(games[bot] for bot in range(10, 15)) >= 60 and games[15] < 20
    assert placing([*field[:10], replace(hopeless, games=50)]) is None


def test_a_round_ends_when_its_newcomers_should_be_placed():
    def games_for(margin, worth):
        newcomer = Contender(20, 200, 50, margin=margin, worth=worth)
        field = [replace(each, part_of_zero=0.01) for each in (*map(placed, range(20)), newcomer)]
        return games_in(placing(field))[20]

    # From 55 Elo to 47 takes 76 fresh games if the opponents' ratings are exact, and else more.
    assert 76 <= games_for(55, 1) <= 100 and 38 <= games_for(55, 2) <= 50
    assert games_for(50, 10) == 20


@pytest.mark.parametrize(("anchors_margin", "plays_on"), [(15, False), (35, True), (80, False)])
def test_a_placed_version_plays_on_if_that_can_narrow_what_the_standings_show(
    anchors_margin, plays_on
):
    margins, games = np.array([anchors_margin, *[10] * 8, 45]), [*[2000] * 9, 300]
    bots = [Estimate(n, n / 4, 0.25, (0, 1), 0, (0, 0), n) for n in games]
    knowledge = Knowledge(Estimates(bots, np.diag((margins / 1.96) ** 2)), None)
    contenders = knowledge.contenders(range(10), Counter(dict(enumerate(games))), {}, anchor=0)
    assert all(each.is_placed for each in contenders)
    assert bool(placing(contenders)) == plays_on


@pytest.mark.parametrize(("margin", "most_share"), [(100, 0.85), (20, 0.5)])
def test_at_two_sides_a_newcomer_does_not_meet_the_anchor_alone(margin, most_share):
    *older, newcomer = young_league([0], anchor=4)
    field, older = replace(FIELD, sides=2), [replace(each, margin=margin) for each in older]
    games = games_in(placing([*older, newcomer], field=field), field)
    assert len(games) == 4 and games[4] < most_share * games[10]


def test_newcomers_sit_at_every_distance_from_their_opponents():
    new = [Contender(bot, 8, 242) for bot in range(40, 64)]
    distances = Counter(
        (lineup.index(max(lineup)) - lineup.index(min(lineup))) % 4
        for lineup in lineups_in(placing([*map(placed, range(40)), *new]))
    )
    assert len(distances) == 3 and min(distances.values()) > 0.25 * distances.total()


def test_one_who_uploads_all_day_gets_no_more_rounds_of_their_own():
    def version(name, number, is_active):
        bot = builtin(name)
        return replace(bot, who=replace(bot.who.as_version(number), is_active=is_active))

    bots = [
        *(version(f"b{n}", 1, True) for n in range(40)),
        version("x", 1, False),
        version("x", 2, True),
    ]
    match = Match(tuple(bots), make_rules(4))
    contenders = [*map(placed, range(40)), Contender(41, 8, 242)]
    for boards, is_placed_at_once in ((60, True), (120, False)):
        tables = [Table((0, 1, 2, 40), boards, 4, 1, 1, 1)]
        limited = with_turns_taken(contenders, match, tables)
        assert bool(placing(limited)) == is_placed_at_once
    games = games_in(general_round(FIELD, limited, 1000))
    assert 1.5 < games[41] / games[5] < 2.5 and len(games) == 41


def test_a_bot_that_uses_the_whole_clock_gets_a_part_of_the_time():
    seconds = dict.fromkeys(range(100), 0.2) | {7: 40.0}
    limited = with_time_shared(list(map(placed, range(100))), seconds, 4)
    games = games_in(general_round(FIELD, limited, 1000))
    time = sum(seconds[bot] * own for bot, own in games.items())
    assert 0.1 < 40 * games[7] / time < 0.4
