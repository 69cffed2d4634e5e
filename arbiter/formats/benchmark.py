"""Benchmark: every bot plays the same gauntlet against the house bots.

One gauntlet is drawn, and each of its tables is then repeated for every bot, with the same boards
and the same seats. A bot's seed comes from the board and the seat, so that is the same too. Each
bot's gauntlet is a contest of its own, and so a group of tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from arbiter.formats.base import ChanceColumn, FixedSchedule, Judgement, Situation
from arbiter.formats.gauntlet import Gauntlet
from arbiter.schedule.tables import Field, Table
from arbiter.text import counted

_CONVINCING = 0.95


@dataclass(frozen=True)
class Benchmark(FixedSchedule):
    """Grades bots that never meet each other."""

    name = "benchmark"
    has_house = True

    def planned_boards(self, field: Field) -> int:
        return field.boards * _graded(field)

    def missing_tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        return repeated_for_each(Gauntlet(), field, played)

    def judge(self, situation: Situation) -> Judgement:
        par, results = 1 / situation.field.sides, situation.estimates.bots
        bots = [bot for bot in range(_graded(situation.field)) if bot not in situation.excluded]
        rates = {bot: results[bot].win_rate for bot in bots}
        ranks = {bot: 1 + sum(other > rates[bot] for other in rates.values()) for bot in bots}
        chances = {bot: results[bot].chance_to_win_more_than(par) for bot in bots}
        graded = [chances[bot] for bot in bots if results[bot].games]
        above = sum(chance >= _CONVINCING for chance in graded)
        below = sum(chance <= 1 - _CONVINCING for chance in graded)
        verdict = (
            f"Par {'was' if situation.is_complete else 'is'} {par:.1%} of the wins. "
            f"Of {counted(len(graded), 'bot')}: {above} clearly above par, {below} clearly below, "
            f"and {len(graded) - above - below} too close to tell."
        )
        meaning = "that a bot wins more than its even share against the house bots"
        column = ChanceColumn("above_par", "above par", meaning, chances)
        is_settled = bool(graded) and above + below == len(graded)
        return Judgement(ranks, verdict, column=column, own_chance=column, is_settled=is_settled)


def repeated_for_each(gauntlet: Gauntlet, field: Field, played: Sequence[Table]) -> list[Table]:
    """The gauntlet's missing tables against the house, each once for every other bot."""
    graded = _graded(field)
    alone = replace(field, bots=1 + field.house, has_challenger=True, house=0)
    of_first = [
        structs.replace(table, lineup=tuple(max(0, bot - graded + 1) for bot in table.lineup))
        for table in played
        if 0 in table.lineup
    ]
    game = 1 + sum(table.games for table in played)
    sitting = 1 + len(played) * field.rotations
    tables = []
    for table in gauntlet.missing_tables(alone, of_first):
        for own in range(graded):
            lineup = tuple(bot + graded - 1 if bot else own for bot in table.lineup)
            tables.append(
                structs.replace(
                    table, lineup=lineup, first_game=game, first_sitting=sitting, group=own
                )
            )
            game, sitting = game + table.games, sitting + table.rotations
    return tables


def _graded(field: Field) -> int:
    return field.bots - field.house
