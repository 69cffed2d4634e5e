"""When a league plans a round, and from which results.

With a number of games, the rounds must not depend on timing. So each is planned from all the
results of a fixed set of rounds. That set leaves out the general round before, and so no core waits
for the end of one. With --forever, a round is planned from whatever is known when it is needed.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from time import monotonic

from arbiter.errors import InputError
from arbiter.league.playing.contenders import (
    Contender,
    Knowledge,
    with_time_shared,
    with_turns_taken,
)
from arbiter.league.playing.open_rounds import OpenRounds
from arbiter.league.playing.planning import (
    MOST_FIRST_TABLES,
    first_games,
    general_round,
    placing_round,
)
from arbiter.match.model import MAX_GAMES
from arbiter.runs.league.rounds import PlannedRounds, RoundPlan
from arbiter.runs.run import Run
from arbiter.tournament.dispatcher import Dispatcher

_REST_PER_SECOND_OF_FITTING = 5


class Planner(ABC):
    """What both ways to plan share. `games` is for each bot."""

    def __init__(self, run: Run, rounds: OpenRounds, dispatcher: Dispatcher, games: int) -> None:
        assert isinstance(run.folder.rounds, PlannedRounds)
        self._run, self._folder, self._question = run, run.folder, run.folder.rounds.question
        self._open, self._dispatcher, self.games = rounds, dispatcher, games
        self._knowledge: Knowledge | None = None
        self._barred, self._is_stale = run.folder.disqualified(), True
        self.may_rest = True
        """False while an entry is being built. The bots that it will meet play on meanwhile."""
        self.are_all_placed = False
        """As far as an endless planner knows."""

    def next_plan(self, seated: Sequence[int], are_all_tried: bool) -> RoundPlan | None:
        """It may be called at any time. `note` must hear of a plan that is stored."""
        if len(seated) < 2 or not self.games:
            return None
        if self._barred != (barred := self._folder.disqualified()):
            self._barred, self._knowledge = barred, None
        scheduled = self._scheduled()
        new = [bot for bot in seated if not scheduled[bot]]
        # With nothing to overtake, a large field is better served by one round than by two.
        is_a_start = len(new) == len(seated) or len(new) > 2 * MOST_FIRST_TABLES
        if new and (self._open.all or not is_a_start):
            if any(
                each.urgent_until or not each.units for each in self._open.of_kind("first games")
            ):
                return None
            self._knowledge = self._knowledge or Knowledge.of(self._run, self._question.top)
            contenders = self._contenders(seated, scheduled)
            return first_games(self._run.match.field, contenders, self._most_boards(seated))
        return self._longer_round(seated, scheduled) if are_all_tried else None

    def note(self, plan: RoundPlan, first_table: int) -> None:
        last = self._folder.tables[-1]
        if last.first_game + last.games - 1 + self.games_to_come() > MAX_GAMES:
            raise InputError(f"the league would be past the limit of {MAX_GAMES:,} games in all")

    def note_results(self) -> None:
        self._is_stale = True

    @property
    def is_fit_due(self) -> bool:
        return False

    def games_to_come(self) -> int:
        return 0

    @abstractmethod
    def _longer_round(self, seated: Sequence[int], scheduled: Counter[int]) -> RoundPlan | None: ...

    def _most_boards(self, seated: Sequence[int]) -> int:
        field = self._run.match.field
        return -(-self.games * max(len(seated), field.sides) // (field.sides * field.rotations))

    def _scheduled(self) -> Counter[int]:
        """By bot, the games that count or will count."""
        games, barred = Counter[int](), self._barred
        for table in (each for each in self._folder.tables if barred.isdisjoint(each.lineup)):
            due = table.games_due
            for bot in table.lineup:
                games[bot] += due
        return games

    def _contenders(self, seated: Sequence[int], scheduled: Counter[int]) -> list[Contender]:
        assert self._knowledge is not None
        match, earlier = self._run.match, {}
        for bot in seated:
            own = match.bots_named(match.bots[bot].plain_name)
            if played := [each for each in own if each < bot and scheduled[each]]:
                earlier[bot] = max(played, key=lambda each: (scheduled[each] >= 50, each))
        anchor = min(match.bots_named(match.anchor)) if match.anchor else None
        contenders = self._knowledge.contenders(seated, scheduled, earlier, anchor)
        return with_turns_taken(contenders, match, self._folder.tables)

    def _founders(self) -> int:
        """How many versions had come by the first round."""
        first = self._folder.rounds.stored_plans()[:1]
        return 1 + max((max(each.bots) for plan in first for each in plan.groups), default=0)


class BudgetPlanner(Planner):
    """Plans until the games are spent."""

    def __init__(self, run: Run, rounds: OpenRounds, dispatcher: Dispatcher, games: int) -> None:
        super().__init__(run, rounds, dispatcher, games)
        self._boards_left: int | None = None
        self._tables_needed = len(run.folder.tables)
        """The next round is planned from the results of so many."""

    def note(self, plan: RoundPlan, first_table: int) -> None:
        self._boards_left = max(0, (self._boards_left or 0) - plan.all_boards)
        if plan.kind != "first games":
            is_general = plan.kind == "general"
            self._tables_needed = first_table if is_general else len(self._folder.tables)
        super().note(plan, first_table)

    def games_to_come(self) -> int:
        return (self._boards_left or 0) * self._run.match.field.rotations

    def _most_boards(self, seated: Sequence[int]) -> int:
        if self._boards_left is None:
            self._boards_left = super()._most_boards(seated)
        return self._boards_left

    def _longer_round(self, seated: Sequence[int], scheduled: Counter[int]) -> RoundPlan | None:
        boards, field = self._most_boards(seated), self._run.match.field
        while True:
            is_early = any(each.tables.start < self._tables_needed for each in self._open.all)
            if not boards or is_early or not self._dispatcher.has_idle_job:
                return None
            self._knowledge = Knowledge.of(self._run.until(self._tables_needed), self._question.top)
            if not (self._question.until == "settled" and self._knowledge.is_settled(seated)):
                break
            if self._tables_needed == len(self._folder.tables):
                return None
            self._tables_needed = len(self._folder.tables)  # only all results can end the play
        contenders = self._contenders(seated, scheduled)
        placing = placing_round(field, contenders, boards, self._founders())
        return placing or general_round(field, contenders, boards)


class EndlessPlanner(Planner):
    """Plans until all is settled. A round has at most the games."""

    _fit_due = 0.0

    @property
    def is_fit_due(self) -> bool:
        return self._is_stale and monotonic() >= self._fit_due

    def _contenders(self, seated: Sequence[int], scheduled: Counter[int]) -> list[Contender]:
        assert self._knowledge is not None
        contenders, match = super()._contenders(seated, scheduled), self._run.match
        seconds = self._knowledge.seconds_a_game(match, seated)
        return with_time_shared(contenders, seconds, match.rules.sides)

    def _longer_round(self, seated: Sequence[int], scheduled: Counter[int]) -> RoundPlan | None:
        is_idle, field = self._dispatcher.has_idle_job, self._run.match.field
        if self._knowledge is None or self.is_fit_due or (self._is_stale and is_idle):
            began, self._is_stale = monotonic(), False
            self._knowledge = Knowledge.of(self._run, self._question.top)
            self._fit_due = monotonic() + _REST_PER_SECOND_OF_FITTING * (monotonic() - began)
        elif self._is_stale:
            return None
        contenders, boards = self._contenders(seated, scheduled), self._most_boards(seated)
        self.are_all_placed = all(each.is_placed for each in contenders)
        urgent = self._open.of_kind("first games", "placing")
        waiting = {bot for each in urgent for bot in each.bots}
        waiting -= {each.bot for each in contenders if each.is_placed}
        is_queued = any(self._dispatcher.is_waiting(e.units) for e in self._open.of_kind("placing"))
        if not is_queued and (
            plan := placing_round(field, contenders, boards, self._founders(), waiting)
        ):
            return plan
        others = [each for each in contenders if each.bot not in waiting]
        if not is_idle or len(others) < 2 or (self.may_rest and self._are_settled(others)):
            return None
        if self._are_settled([each for each in others if each.most_share == 1]):
            contenders = [replace(each, most_share=1) for each in contenders]  # nobody else waits
        return general_round(field, contenders, boards)

    def _are_settled(self, contenders: Sequence[Contender]) -> bool:
        assert self._knowledge is not None
        return len(contenders) > 1 and self._knowledge.is_settled([each.bot for each in contenders])
