"""Who is seated, from made-up contenders."""

from collections import Counter
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from arbiter.league.playing.contenders import Contender, with_time_shared, with_turns_taken
from arbiter.league.playing.planning import first_games, general_round, placing_round
from arbiter.match.model import Match
from arbiter.rules.options import make_rules
from arbiter.schedule.tables import Field, Table
from tests.support import builtin

FIELD = Field(100, 4, 100, True, "seed")


def placed(bot, rating=0):
    return Contender(bot, 500, 0, True, rating, 35, 1.0)


def games_in(plan, field=FIELD):
    tables = plan.tables(field, [])
    return Counter(bot for table in tables for bot in table.lineup for _ in range(table.games))


@given(
    st.integers(2, 7),
    st.lists(st.sampled_from([0, 8, 60, 500]), min_size=2, max_size=45),
    st.booleans(),
)
def test_every_plan_fills_its_tables_and_seats_nobody_twice_if_it_can(sides, games, duplicate):
    field = Field(len(games), sides, 100, duplicate, "seed")
    bots = [placed(b) if n > 99 else Contender(b, n, 250 - n) for b, n in enumerate(games)]
    plans = [general_round(field, bots, 30), placing_round(field, bots, 30, anchor=0)]
    plans += [first_games(field, bots, 30)] if 0 in games else []
    for plan in filter(None, plans):
        tables = plan.tables(field, [])
        assert sum(table.boards for table in tables) == plan.all_boards > 0
        assert {len(set(table.lineup)) for table in tables} == {min(sides, len(games))}
    assert 0 not in games or {b for b, n in enumerate(games) if not n} <= set(
        games_in(plans[-1], field)
    )


def test_a_newcomer_meets_bots_of_about_its_predecessors_strength():
    field = [placed(bot, 10 * bot) for bot in range(99)]
    plan = placing_round(FIELD, [*field, Contender(99, 8, 242, rating=200)], 1000)
    assert set(plan.bots) == {*range(17, 24), 99} and 150 < games_in(plan)[99] <= 160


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
        assert bool(placing_round(FIELD, limited, 1000)) == is_placed_at_once
    games = games_in(general_round(FIELD, limited, 1000))
    assert 1.5 < games[41] / games[5] < 2.5 and len(games) == 41


def test_a_bot_that_uses_the_whole_clock_gets_a_part_of_the_time():
    seconds = dict.fromkeys(range(100), 0.2) | {7: 40.0}
    limited = with_time_shared(list(map(placed, range(100))), seconds, 4)
    games = games_in(general_round(FIELD, limited, 1000))
    time = sum(seconds[bot] * own for bot, own in games.items())
    assert 0.1 < 40 * games[7] / time < 0.4
