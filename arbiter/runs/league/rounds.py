"""A league's rounds, each of which is drawn from a stored plan.

Who is there depends on when entries arrived, so the rounds can't follow from the results alone.
Each round has a `RoundPlan`, which is stored with the run. Its tables follow from that plan and the
seed, and so they can be checked. `league/planning.py` makes the plans, one round at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

import msgspec

from arbiter.formats.adaptive import Adaptive
from arbiter.formats.base import Judgement, Situation
from arbiter.formats.round_robin import all_at_one_table
from arbiter.runs.league.placing import is_settled
from arbiter.runs.sources import FieldAfter, ResultsOf, Rounds
from arbiter.schedule.batch import batch_dice, drawn_batch
from arbiter.schedule.shares import weighted_meetings
from arbiter.schedule.tables import Field, Table, rounds_of

LEAGUE = "league"
LEAST_SHARE = 0.0001


class RoundPlan(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Who plays a round of a league, and for how long."""

    bots: tuple[int, ...]
    shares: tuple[Annotated[float, msgspec.Meta(ge=LEAST_SHARE, le=1)], ...]
    """For each of those bots, the share of the tables that it sits at."""
    boards: int

    def tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        """They must stay the same for the same plan, or a revealed league would fail `verify`."""
        own = replace(field, bots=len(self.bots))
        if own.bots <= own.sides:
            done = sum(table.boards for table in played)
            meetings = all_at_one_table(own, done, done + self.boards)
        else:
            dice = batch_dice(own, played, "league")
            meetings = weighted_meetings(self.shares, own.sides, self.boards, dice)
        round = played[-1].round + 1 if played else 1
        return [
            msgspec.structs.replace(table, lineup=tuple(self.bots[bot] for bot in table.lineup))
            for table in drawn_batch(own, played, meetings, round=round, stands_alone=True)
        ]


@dataclass(frozen=True)
class PlannedRounds(Rounds):
    """`league play` plans each round. The `question` says which places matter."""

    question: Adaptive
    plans: list[RoundPlan] = field(default_factory=list)

    name = LEAGUE
    follow_from_results = False
    may_stop_early = False

    def next_tables(
        self, field: Field, played: Sequence[Table], results_of: ResultsOf
    ) -> list[Table] | None:
        return None if results_of(len(played)) is None else []

    def drawn(self, field_after: FieldAfter) -> Iterator[Table]:
        field, tables = field_after(0), list[Table]()
        for plan in self.plans:
            yield from (batch := plan.tables(field, tables))
            tables += batch

    def planned_games(self, field: Field, played: Sequence[Table]) -> int:
        return sum(table.games for table in played)

    def are_all_scheduled(self, field: Field, played: Sequence[Table]) -> bool:
        return bool(played)

    def surely_finished(self, played: Sequence[Table]) -> int:
        return rounds_of(played)[-1].start if played else 0

    def judge(self, situation: Situation) -> Judgement:
        absent, everyone = situation.excluded | situation.inactive, range(len(situation.names))
        bots, top = [bot for bot in everyone if bot not in absent], self.question.top
        settled = len(bots) > 1 and is_settled(situation.estimates, bots, top)
        json = {LEAGUE: {"top": top, "settled": settled}}
        if top is None or not bots:
            return Judgement(json=json)
        of_top = self.question.judge(replace(situation, excluded=absent))
        assert of_top.column is not None
        chances = dict.fromkeys(everyone, 0.0) | dict(of_top.column.chances)
        return replace(of_top, json=json, column=replace(of_top.column, chances=chances))

    def stored_plans(self) -> Sequence[RoundPlan]:
        return self.plans

    def check(self, tables: Sequence[Table], bots: int) -> None:
        rounds, everyone = rounds_of(tables), set(range(bots))
        if len(self.plans) != len(rounds):
            raise ValueError("`plans` must have one plan for each round")
        for number, (plan, indices) in enumerate(zip(self.plans, rounds, strict=True), 1):
            if not (
                1 < len(everyone.intersection(plan.bots)) == len(plan.bots) == len(plan.shares)
                and plan.boards == sum(tables[index].boards for index in indices)
            ):
                raise ValueError(f"`plans` has an impossible value for round {number}")
