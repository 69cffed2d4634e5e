"""A league's rounds, each of which is drawn from a stored plan.

Who is there depends on when entries arrived, so the rounds can't follow from the results alone.
Each round has a `RoundPlan`, which is stored with the run. Its tables follow from that plan and the
seed, and so they can be checked. `league/playing/planning.py` makes the plans.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import msgspec

from arbiter.formats.adaptive import Adaptive
from arbiter.formats.base import Judgement, Situation
from arbiter.formats.round_robin import all_at_one_table
from arbiter.runs.league.placing import among, is_settled, newcomers
from arbiter.runs.sources import FieldAfter, ResultsOf, Rounds
from arbiter.schedule.batch import batch_dice, drawn_batch
from arbiter.schedule.shares import weighted_meetings
from arbiter.schedule.tables import Field, Meeting, Table, rounds_of

LEAGUE = "league"
LEAST_SHARE = 0.0001


RoundKind = Literal["general", "placing", "first games"]


class RoundPlan(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Who plays a round of a league, and for how long."""

    bots: tuple[int, ...]
    shares: tuple[Annotated[float, msgspec.Meta(ge=LEAST_SHARE, le=1)], ...]
    """For each of those bots, the share of the tables that it sits at."""
    boards: int
    more: tuple["RoundPlan", ...] = ()
    """Other groups of bots, whose tables are in the same round."""
    kind: RoundKind = "general"

    @property
    def groups(self) -> tuple["RoundPlan", ...]:
        return self, *self.more

    @property
    def all_boards(self) -> int:
        return sum(group.boards for group in self.groups)

    def tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        """They must stay the same for the same plan, or a revealed league would fail `verify`."""
        bots = list(dict.fromkeys(bot for group in self.groups for bot in group.bots))
        place, dice = {bot: at for at, bot in enumerate(bots)}, batch_dice(field, played, "league")
        done = played[-1].first_board + played[-1].boards - 1 if played else 0
        meetings: list[Meeting] = []
        for group in self.groups:
            if len(group.bots) <= field.sides:
                own = all_at_one_table(
                    replace(field, bots=len(group.bots)), done, done + group.boards
                )
            else:
                own = weighted_meetings(group.shares, field.sides, group.boards, dice)
            meetings += (
                m._replace(lineup=tuple(place[group.bots[b]] for b in m.lineup)) for m in own
            )
        round, everyone = played[-1].round + 1 if played else 1, replace(field, bots=len(bots))
        return [
            msgspec.structs.replace(table, lineup=tuple(bots[bot] for bot in table.lineup))
            for table in drawn_batch(everyone, played, meetings, round=round, stands_alone=True)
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
        return sum(table.games_due for table in played)

    def are_all_scheduled(self, field: Field, played: Sequence[Table]) -> bool:
        return bool(played)

    def surely_finished(self, played: Sequence[Table]) -> int:
        return 0  # a newcomer's round may overtake any earlier one

    def judge(self, situation: Situation) -> Judgement:
        absent, everyone = situation.excluded | situation.inactive, range(len(situation.names))
        bots, top = [bot for bot in everyone if bot not in absent], self.question.top
        settled = len(bots) > 1 and is_settled(situation.estimates, bots, top)
        unplaced = [bots[at] for at in newcomers(among(situation.estimates, bots))]
        json = {LEAGUE: {"top": top, "settled": settled, "placed": bool(bots) and not unplaced}}
        if top is None or not bots:
            return Judgement(json=json, unplaced=unplaced, is_settled=settled)
        return replace(self.question.of_top(situation, bots, settled), json=json, unplaced=unplaced)

    def stored_plans(self) -> Sequence[RoundPlan]:
        return self.plans

    def check(self, tables: Sequence[Table], bots: int) -> None:
        rounds, everyone = rounds_of(tables), set(range(bots))
        if len(self.plans) != len(rounds):
            raise ValueError("`plans` must have one plan for each round")
        for number, (plan, indices) in enumerate(zip(self.plans, rounds, strict=True), 1):
            if plan.all_boards != sum(tables[index].boards for index in indices) or not all(
                1 < len(everyone.intersection(each.bots)) == len(each.bots) == len(each.shares)
                and each.boards > 0
                for each in plan.groups
            ):
                raise ValueError(f"`plans` has an impossible value for round {number}")
