"""The rounds of a league that still lack games. Several can be open at once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from arbiter.errors import SetupError
from arbiter.league.playing.trials import Trials
from arbiter.match.model import Bot
from arbiter.runs.league.rounds import RoundKind, RoundPlan
from arbiter.runs.run import Run
from arbiter.schedule.tables import rounds_of
from arbiter.text import counted, listed
from arbiter.tournament.dispatcher import Dispatcher, Ended

URGENCY: dict[RoundKind, int] = {"general": 0, "placing": 1, "first games": 2}

_URGENT_SECONDS = 20  # or one slow newcomer would keep the next from its first game


@dataclass(eq=False)
class OpenRound:
    """A stored round that lacks games."""

    tables: range
    kind: RoundKind
    bots: dict[int, Bot]
    """Those that have games left in it, on this round's terms."""
    units: set[int] = field(default_factory=set)
    """Those that the dispatcher has."""
    urgent_until: float | None = None


class OpenRounds:
    """Hands out a round once its bots are ready, without the tables of any that fail."""

    def __init__(
        self, run: Run, dispatcher: Dispatcher, trials: Trials, warn: Callable[[str], None]
    ) -> None:
        self._run, self._folder, self._warn = run, run.folder, warn
        self._dispatcher, self._trials = dispatcher, trials
        self.all: list[OpenRound] = []

    def take_up(self, plans: list[RoundPlan]) -> None:
        """Those that an earlier command left unfinished."""
        unfinished = {s.start for s in self._run.stretches() if not self._run.is_round_finished(s)}
        for tables, plan in zip(rounds_of(self._folder.tables), plans, strict=True):
            if tables.start in unfinished:
                self.add(tables, plan.kind)

    def add(self, tables: range, kind: RoundKind) -> None:
        self.all.append(OpenRound(tables, kind, self._bots_left(tables)))

    def of_kind(self, *kinds: RoundKind) -> list[OpenRound]:
        return [each for each in self.all if each.kind in kinds]

    def _bots_left(self, tables: range) -> dict[int, Bot]:
        bots: dict[int, Bot] = {}
        for unit in self._folder.units_in(tables):
            if self._run.transcripts.games_of(unit) < unit.games:
                bots |= self._run.bots_due(unit)
        return bots

    def go_on(self) -> None:
        for each in list(self.all):
            failed = {at for at, bot in each.bots.items() if self._trials.has_failed(bot)}
            if failed and each.units:
                each.units -= {unit.number for unit in self._dispatcher.withdraw(each.units)}
            if each.units and each.urgent_until and each.urgent_until < monotonic():
                self._dispatcher.set_urgency(each.units, URGENCY["placing"])
                each.urgent_until = None
            if each.units:
                continue
            if failed:
                self._cut(each, failed)
            each.bots = self._bots_left(each.tables)
            if not each.bots:
                self.all.remove(each)
            elif all(map(self._trials.is_ready, each.bots.values())):
                units = self._dispatcher.add(self._folder.units_in(each.tables), URGENCY[each.kind])
                each.units = {unit.number for unit in units}
                if each.kind == "first games":
                    each.urgent_until = monotonic() + _URGENT_SECONDS

    def note(self, ended: Ended) -> OpenRound:
        round = next(each for each in self.all if ended.unit.number in each.units)
        round.units.remove(ended.unit.number)
        if isinstance(failure := ended.result, SetupError):
            bot = next(each for each in round.bots.values() if each.name == failure.bot)
            self._trials.take(bot, failure)
        return round

    def _cut(self, round: OpenRound, failed: set[int]) -> None:
        run, folder, lost = self._run, self._folder, 0
        for index in round.tables:
            table = folder.tables[index]
            if not failed.isdisjoint(table.lineup) and not run.is_finished(table):
                played = [len(run.digest(sitting).numbers) for sitting in table.sittings()]
                folder.cut_table(index, played)
                lost += table.games_due - sum(played)
        if lost:
            folder.save()
            names = listed([round.bots[bot].name for bot in sorted(failed)])
            message = f"{counted(lost, 'planned game')} with {names} will not be played"
            folder.note(message)
            self._warn(message)
