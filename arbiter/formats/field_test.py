"""The sequential test between two bots that never meet, but play one benchmark against a field."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arbiter.formats.base import Judgement, Results, Situation
from arbiter.formats.benchmark import repeated_for_each
from arbiter.formats.sprt import Sprt
from arbiter.schedule.tables import Field, Table
from arbiter.stats.sprt import PairedTest, SequentialTest


@dataclass(frozen=True)
class FieldTest(Sprt):
    """The format of `arbiter test --field`. No match file can ask for it."""

    name = "field-sprt"
    has_challenger = False
    has_house = True
    least_bots = 3
    tested = 2

    def planned_boards(self, field: Field) -> int:
        return self.tested * field.boards

    def missing_tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        return repeated_for_each(Sprt(), field, played)

    def _new_test(self, field: Field) -> PairedTest:
        bounds = self.sprt
        return PairedTest(field.sides, bounds.elo0, bounds.elo1, bounds.alpha, bounds.beta)

    def feed(
        self, test: SequentialTest, tables: Sequence[Table], results: Results, part: slice
    ) -> None:
        assert isinstance(test, PairedTest)
        opponents = tuple(sorted(tables[0].lineup))
        for new, old in _pairs(tables, results)[part]:
            test.add_pair(new, old, opponents)

    def _scores(self, tables: Sequence[Table], results: Results) -> Sequence[float]:
        return [1 / len(tables[0].lineup) + new - old for new, old in _pairs(tables, results)]

    def judge(self, situation: Situation) -> Judgement:
        rates = [each.win_rate for each in situation.estimates.bots[: self.tested]]
        ranks = {bot: 1 + (rate < max(rates)) for bot, rate in enumerate(rates)}
        return replace(super().judge(situation), ranks=ranks)


def _pairs(tables: Sequence[Table], results: Results) -> list[tuple[float, float]]:
    """The two bots' scores, on each board that both have finished."""
    new, old = (results.board_scores(table, bot) for bot, table in enumerate(tables))
    return list(zip(new, old, strict=False))
