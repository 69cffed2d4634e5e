"""Tuning against a field: the two sides of a trial never meet, but play the same boards."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from arbiter.formats.base import Results
from arbiter.formats.tuning import ROLES, Tuning
from arbiter.schedule.rings import shared, turns
from arbiter.schedule.tables import Field, Meeting, Table, Variable


@dataclass(frozen=True)
class FieldTuning(Tuning):
    """The format of `arbiter tune --field`. No match file can ask for it."""

    name = "field-tuning"
    has_house = True
    least_bots = len(ROLES) + 1
    tables_a_contest = 2

    def _meetings(self, field: Field, pair: tuple[int, int], boards: range) -> list[Meeting]:
        house = tuple(range(len(ROLES), field.bots))
        lineups = [(pair[0], *others) for others in turns(house, field.sides - 1)]
        return shared(lineups, boards)

    def _contests(
        self, tables: Sequence[Table], pair: tuple[int, int], envs: Sequence[Sequence[Variable]]
    ) -> list[Table]:
        """Each table of the first bot, and then the same with the second in its place."""
        game, sitting, both = tables[0].first_game, tables[0].first_sitting, []
        for table, env in zip(tables, envs, strict=True):
            for group, own in enumerate(pair):
                both.append(
                    structs.replace(
                        table,
                        lineup=tuple(own if bot == pair[0] else bot for bot in table.lineup),
                        env=tuple(each for each in env if each.bot == own),
                        first_game=game,
                        first_sitting=sitting,
                        group=group,
                    )
                )
                game, sitting = game + table.games, sitting + table.rotations
        return both

    def _lead(self, contest: Sequence[Table], results: Results) -> float:
        plus, minus = (results.wins(t).get(min(t.lineup), 0) / t.games for t in contest)
        return round(float(plus - minus) / 2, 9)
