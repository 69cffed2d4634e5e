"""Units of work and the lifetimes of their processes, for any field."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arbiter.formats.registry import FORMATS
from arbiter.match.model import Match
from arbiter.rules.options import make_rules
from tests.support import builtin


def match_of(bots, players=4, format="round-robin", teams=False, fresh=(), **settings):
    house = range(bots // 2, bots) if FORMATS[format].has_house else ()
    entrants = tuple(builtin(f"b{n}", fresh=n in fresh, is_house=n in house) for n in range(bots))
    rules = make_rules(players, "partnership" if teams else "auction")
    settings.setdefault("seed", "units")
    return Match(entrants, rules, format=FORMATS[format](), players=players, **settings)


@st.composite
def matches(draw):
    bots, players = draw(st.integers(2, 60)), draw(st.integers(2, 7))
    return match_of(
        bots,
        players,
        draw(st.sampled_from(sorted(FORMATS))),
        teams=players in (4, 6) and draw(st.booleans()),
        fresh=draw(st.sets(st.integers(0, bots - 1), max_size=2)),
        games=draw(st.integers(1, 60)),
        duplicate=draw(st.booleans()),
        max_alive=draw(st.none() | st.integers(players, 70)),
        units=draw(st.none() | st.integers(1, 40)),
        seed=draw(st.text("abc", max_size=3)),
    )


def acted_out(match, unit):
    """Follows the endings as a worker does. Returns each process's boards, and the most alive."""
    alive, ended, most_alive = {}, [], 0
    for sitting, endings in zip(unit.sittings, match.lifetimes(unit).endings, strict=True):
        bots = sitting.lineup * (match.players // len(sitting.lineup))
        keys = [(bot, bots[:seat].count(bot)) for seat, bot in enumerate(bots)]
        for board in sitting.boards:
            for key in keys:
                alive.setdefault(key, []).append(board)
            most_alive = max(most_alive, len(alive))
            is_last = board == sitting.boards[-1]
            fresh = [seat for seat, bot in enumerate(bots) if match.bots[bot].terms.fresh]
            ended += [(keys[s][0], alive.pop(keys[s])) for s in (endings if is_last else fresh)]
    assert not alive
    return ended, most_alive


@pytest.mark.slow
@settings(max_examples=150)
@given(matches())
def test_boards_lifetimes_and_the_cap(match):
    tables, units = match.outline()
    round_of = {s: (t.round, t.tiebreak) for t in tables for s in t.sittings()}
    assert Counter(s for unit in units for s in unit.sittings) == Counter(round_of.keys())
    for unit in units:
        assert len({round_of[sitting] for sitting in unit.sittings}) == 1
        games = [game for sitting in unit.sittings for game in sitting.games]
        assert games == sorted(games)
        processes, most_alive = acted_out(match, unit)
        forecast = match.lifetimes(unit)
        assert most_alive == forecast.most_alive <= (match.max_alive or 64)
        assert (len(forecast.starts), forecast.starts[-1]) == (unit.games, len(processes))
        for bot, boards in processes:
            assert len(set(boards)) == len(boards)
            assert len(boards) == 1 or not match.bots[bot].terms.fresh


@settings(max_examples=40)
@given(matches())
def test_with_room_for_all_a_process_is_started_once_in_a_unit(match):
    bots = tuple(replace(bot, terms=replace(bot.terms, fresh=False)) for bot in match.bots)
    match = replace(match, bots=bots, max_alive=1000)
    for unit in match.outline()[1]:
        seats = Counter()
        for sitting in unit.sittings:
            seats |= Counter(sitting.lineup * (match.players // len(sitting.lineup)))
        assert match.lifetimes(unit).starts[-1] == seats.total()


def starts_a_game(match):
    units = match.outline()[1]
    return sum(match.lifetimes(unit).starts[-1] for unit in units) / sum(u.games for u in units)


def test_forty_bots_need_under_one_start_in_five_games():
    assert starts_a_game(match_of(40, games=400)) == 0.08


def test_a_lower_cap_costs_starts_and_a_table_sized_cap_is_still_kept():
    costs = [starts_a_game(match_of(40, games=100, max_alive=cap)) for cap in (40, 30, 10, 4)]
    assert costs == sorted(set(costs))
    assert costs[-1] <= 4


@pytest.mark.slow
def test_two_hundred_bots_leave_few_files():
    assert len(match_of(200, games=1000).outline()[1]) == 12


def test_the_key_units_gives_more_work_to_share_out():
    assert len(match_of(40, games=400).outline()[1]) == 8
    assert len(match_of(40, games=400, units=30).outline()[1]) == 32
