"""Adaptive: rounds that seat the bots whose place is still in doubt.

The first round is a round robin that gives every bot a fair first look. Each later round adds a
fixed share to the games so far, until the budget is spent. A bot's share of a round grows with the
doubt about it, but some seats are spread evenly, so a bot that began unluckily can come back.

Bots of like rating are not seated together on purpose. A lucky bot would then meet only other lucky
ones, nothing would correct their ratings, and the intervals would miss the truth too often.

A round is planned from all rounds but the one before it. So it can begin while that one ends, and
no core waits. The plan still depends on results alone, and never on timing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from msgspec import Meta, structs

from arbiter.formats.base import ChanceColumn, Format, Judgement, Results, Situation
from arbiter.formats.round_robin import RoundRobin, all_at_one_table
from arbiter.inputs.kinds import Choice, Kind, Whole
from arbiter.schedule.batch import batch_dice, drawn_batch
from arbiter.schedule.seeds import Dice
from arbiter.schedule.shares import shares_of_tables, weighted_meetings
from arbiter.schedule.tables import Field, Meeting, Table
from arbiter.text import counted, listed

if TYPE_CHECKING:
    from arbiter.stats.estimates import Estimates

FIRST_LOOK = 20  # games for each bot
SETTLED_RISK = 0.01  # far below the 5% that is promised, since it is looked at after each round
CAUTION = 1.25  # how much wider the intervals are taken to be, when seats are shared out

_GROWTH = 4  # a round adds one board for every 4 before it
_MOST_TOP = 999

Top = Annotated[int, Meta(ge=1, le=_MOST_TOP)] | None


@dataclass(frozen=True)
class Adaptive(Format):
    """Spends the games of a round robin where the answer is still in doubt."""

    name = "adaptive"
    keys: ClassVar[dict[str, tuple[Kind, str]]] = {
        "top": (Whole(1, _MOST_TOP), "Ask who the best so many are. Default: the whole order."),
        "until": (Choice(("spent", "settled")), "`settled` stops as soon as the answer is clear."),
    }
    json_keys = ("adaptive",)
    has_rounds = True

    top: Top = None
    until: Literal["spent", "settled"] = "spent"

    @property
    def in_a_sentence(self) -> str:
        return "an adaptive match"

    @property
    def may_stop_early(self) -> bool:
        return self.until == "settled"

    def planned_boards(self, field: Field) -> int:
        return max(
            _first_look(field), -(-max(field.bots, field.sides) * field.boards // field.sides)
        )

    def games_asked(self, field: Field) -> float:
        return RoundRobin().games_asked(field)

    def planned_rounds(self, field: Field) -> int:
        rounds, boards = 1, _first_look(field)
        while boards < self.planned_boards(field):
            rounds, boards = rounds + 1, boards + _round_length(field, boards)
        return rounds

    def tables_needed(self, played: Sequence[Table]) -> int:
        last = max(2, played[-1].round if played else 0)
        return sum(table.round < last for table in played)

    def extension(self, field: Field, played: Sequence[Table]) -> list[Table]:
        return []  # the next rounds follow from the larger budget

    def next_tables(self, field: Field, played: Sequence[Table], results: Results) -> list[Table]:
        done, round = sum(table.boards for table in played), played[-1].round + 1 if played else 1
        if done < _first_look(field):  # at the start, or after a very short run was extended
            looks = RoundRobin().missing_tables(_at_first_look(field), played)
            if looks:
                return [structs.replace(table, round=round) for table in looks]
        boards = min(_round_length(field, done), self.planned_boards(field) - done)
        if boards <= 0:
            return []
        estimates = results.estimates()
        if self.may_stop_early and estimates and self.is_settled(estimates):
            return []
        if field.bots <= field.sides:
            meetings = all_at_one_table(field, done, done + boards)
        else:
            meetings = self._meetings(
                field, boards, estimates, batch_dice(field, played, "adaptive")
            )
        return drawn_batch(field, played, meetings, round=round)

    def is_settled(self, estimates: "Estimates") -> bool:
        from arbiter.stats.doubt import risk_of_wrong_answer  # NumPy is slow to import

        return risk_of_wrong_answer(estimates, self.top) <= SETTLED_RISK

    def _meetings(
        self, field: Field, boards: int, estimates: "Estimates | None", dice: Dice
    ) -> list[Meeting]:
        from arbiter.stats.doubt import doubts

        weights = doubts(estimates, self.top, CAUTION) if estimates else [0.0] * field.bots
        return weighted_meetings(shares_of_tables(weights, field.sides), field.sides, boards, dice)

    def judge(self, situation: Situation) -> Judgement:
        from arbiter.stats.doubt import chances_of_top

        estimates = situation.estimates
        bots = [bot for bot in range(len(situation.names)) if bot not in situation.excluded]
        is_settled = bool(situation.counted) and self.is_settled(estimates.of_only(bots))
        json = {"adaptive": {"top": self.top, "settled": is_settled}}
        if self.top:
            return replace(self.of_top(situation, bots, is_settled), json=json)
        verdict = f"The whole order {'was' if situation.is_complete else 'is'} settled."
        return Judgement(
            verdict=verdict if is_settled else None,
            json=json,
            is_settled=is_settled,
            own_chance=_column(1, chances_of_top(estimates, 1, bots)),
        )

    def of_top(self, situation: Situation, bots: list[int], is_settled: bool) -> Judgement:
        """Who among these bots are the best."""
        from arbiter.stats.doubt import chances_of_top

        assert self.top is not None
        estimates, names = situation.estimates, situation.names
        is_, are = ("was", "were") if situation.is_complete else ("is", "are")
        chances = chances_of_top(estimates, self.top, bots)
        rated = [bot for bot in bots if estimates.bots[bot].games]
        by_rating = sorted(rated, key=lambda bot: (-estimates.bots[bot].rating, names[bot]))
        best = [names[bot] for bot in by_rating[: self.top]]
        question = "the best bot" if self.top == 1 else f"the best {counted(len(best), 'bot')}"
        answer = f"{question} {is_ if len(best) == 1 else are} {listed(best, 9)}"
        verdict = f"Settled: {answer}." if is_settled else f"Not settled: by rating, {answer}."
        likeliest = sorted(by_rating, key=lambda bot: -chances[bot])
        in_doubt = (bot for bot in likeliest if 0.05 <= chances[bot] <= 0.95)
        if doubtful := [f"{names[bot]} {chances[bot]:.0%}" for bot in in_doubt]:
            lead = "Some are too close to tell apart. " * is_settled
            verdict += f" {lead}The chance to be {_place(self.top)} {is_}: {listed(doubtful, 9)}."
        if len(rated) <= self.top and not is_settled:
            verdict = f"Not settled: games count for only {counted(len(rated), 'bot')}."
        if self.top >= len(bots):
            verdict = f"There {are} only {len(bots)} bots, so all {are} among the best {self.top}."
        column = _column(self.top, chances)
        return Judgement(verdict=verdict, column=column, own_chance=column, is_settled=is_settled)


def _place(top: int) -> str:
    return "the best" if top == 1 else f"among the best {top}"


def _column(top: int, chances: dict[int, float]) -> ChanceColumn:
    return ChanceColumn("top_chance", f"top {top}", f"that a bot is {_place(top)}", chances)


def _at_first_look(field: Field) -> Field:
    return replace(field, games=min(field.games, FIRST_LOOK))


def _first_look(field: Field) -> int:
    return RoundRobin().planned_boards(_at_first_look(field))


def _round_length(field: Field, boards_before: int) -> int:
    """Never less than half the first look, since each round starts its processes anew."""
    return max(1, _first_look(field) // 2, boards_before // _GROWTH)
