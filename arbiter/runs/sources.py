"""The two things in which a closed run and a league differ.

`Participants` says who may play, and `Rounds` says where the next round comes from. Every run has
one of each, so a reader asks them, and need not know which kind of run it has. The classes for a
closed run are here. Those for a league are in `runs/league/`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arbiter.errors import InputError
from arbiter.formats.base import FixedSchedule, Format, Judgement, Results, Situation
from arbiter.match.model import Bot, Dropped, Match
from arbiter.match.validation import check_match
from arbiter.runs.stored.history import Fingerprint, TermsUpdate
from arbiter.schedule.tables import Field, Table, rounds_of

ResultsOf = Callable[[int], Results | None]
"""Gives the results of the first so many tables, or None if they are not all finished."""
FieldAfter = Callable[[int], Field]
"""Gives what the tables after the first so many were planned for."""


class Roll(NamedTuple):
    """Who is in play at one time."""

    bots: list[int]
    notes: dict[str, list[str]]
    """By plain name: why it is not in play, or what was wrong with its last entry."""


class Participants(ABC):
    """Who may play in a run."""

    is_open: ClassVar[bool]
    """Whether more bots and versions can join."""

    @abstractmethod
    def added_to(self, setup: Match) -> Match:
        """The match of run.json, with all who may play now."""

    @abstractmethod
    def check(self, match: Match) -> None:
        """Raises SettingError if that match is not valid."""

    @abstractmethod
    def known_fingerprints(self) -> Mapping[str, Fingerprint]:
        """Of those who are not in run.json."""

    @abstractmethod
    def terms_updates(self) -> Sequence[TermsUpdate]: ...

    @abstractmethod
    def times_received(self) -> Mapping[str, datetime | None]:
        """By a bot's name, when it was first handed in, if that is on record."""

    @abstractmethod
    def roll_at(self, match: Match, time: datetime | None) -> Roll:
        """None is now."""

    @abstractmethod
    def read_again(self, folder: Path, setup: Match) -> "Participants": ...

    @abstractmethod
    def write(self, folder: Path) -> None: ...

    @abstractmethod
    def of_copy(
        self,
        bots: Sequence[Bot],
        dropped: Sequence[Dropped],
        updates: Sequence[TermsUpdate],
        setup: Match,
    ) -> tuple[Match, "Participants"]:
        """For a copy of the run that knows only this much of them: what its files hold."""


@dataclass(frozen=True)
class ListedBots(Participants):
    """Only the bots that the run began with. They are in run.json."""

    is_open = False

    def added_to(self, setup: Match) -> Match:
        return setup

    def check(self, match: Match) -> None:
        check_match(match)

    def known_fingerprints(self) -> Mapping[str, Fingerprint]:
        return {}

    def terms_updates(self) -> Sequence[TermsUpdate]:
        return ()

    def times_received(self) -> Mapping[str, datetime | None]:
        return {}

    def roll_at(self, match: Match, time: datetime | None) -> Roll:
        if time:
            raise InputError("`as_of` needs a league, since a run has only one version of each bot")
        notes = {name: list(each.notes) for name, each in match.entrants.items() if each.notes}
        broken = {
            each.name: ["its entry was broken, so it does not play"] for each in match.dropped
        }
        return Roll(list(range(len(match.bots))), notes | broken)

    def read_again(self, folder: Path, setup: Match) -> Participants:
        return self

    def write(self, folder: Path) -> None:
        pass

    def of_copy(
        self,
        bots: Sequence[Bot],
        dropped: Sequence[Dropped],
        updates: Sequence[TermsUpdate],
        setup: Match,
    ) -> tuple[Match, Participants]:
        return setup.with_bots(bots, dropped), self


class Rounds(ABC):
    """Where the rounds of a run come from."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What run.json and the results give as the format."""

    @property
    @abstractmethod
    def follow_from_results(self) -> bool:
        """If so, stored rounds are checked by asking `next_tables` again; if not, by `drawn`."""

    @property
    @abstractmethod
    def may_stop_early(self) -> bool: ...

    @abstractmethod
    def next_tables(
        self, field: Field, played: Sequence[Table], results_of: ResultsOf
    ) -> list[Table] | None:
        """What is due without anybody's decision: [] if nothing, None if that awaits results."""

    @abstractmethod
    def drawn(self, field_after: FieldAfter) -> Iterator[Table]:
        """The tables that the seed gives, if they don't follow from results."""

    @abstractmethod
    def planned_games(self, field: Field, played: Sequence[Table]) -> int: ...

    @abstractmethod
    def are_all_scheduled(self, field: Field, played: Sequence[Table]) -> bool:
        """Whether that is clear without any results."""

    @abstractmethod
    def surely_finished(self, played: Sequence[Table]) -> int:
        """How many of the first tables must have been finished before the last were scheduled."""

    @abstractmethod
    def judge(self, situation: Situation) -> Judgement: ...

    @abstractmethod
    def stored_plans(self) -> Sequence[Any]:
        """What run.json keeps under `plans`."""

    @abstractmethod
    def check(self, tables: Sequence[Table], bots: int) -> None:
        """Raises ValueError if those plans can't be the ones of these tables."""


@dataclass(frozen=True)
class FormatRounds(Rounds):
    """The match's format gives each round, until the match is over."""

    format: Format

    @property
    def name(self) -> str:
        return self.format.name

    @property
    def follow_from_results(self) -> bool:
        return not isinstance(self.format, FixedSchedule)

    @property
    def may_stop_early(self) -> bool:
        return self.format.may_stop_early

    def next_tables(
        self, field: Field, played: Sequence[Table], results_of: ResultsOf
    ) -> list[Table] | None:
        # A format may plan ahead from early results. But only all of them can end the run.
        for needed in dict.fromkeys((self.format.tables_needed(played), len(played))):
            if (results := results_of(needed)) is None:
                return None
            if batch := self.format.next_tables(field, played, results):
                return batch
        return []

    def drawn(self, field_after: FieldAfter) -> Iterator[Table]:
        assert isinstance(self.format, FixedSchedule)
        tables: list[Table] = []
        while batch := self.format.missing_tables(field_after(len(tables)), tables):
            yield from batch
            tables += batch

    def planned_games(self, field: Field, played: Sequence[Table]) -> int:
        return max(sum(table.games for table in played), self.format.planned_games(field))

    def are_all_scheduled(self, field: Field, played: Sequence[Table]) -> bool:
        boards, rounds = sum(table.boards for table in played), played[-1].round if played else 0
        format = self.format
        return boards >= format.planned_boards(field) and rounds >= format.planned_rounds(field)

    def surely_finished(self, played: Sequence[Table]) -> int:
        return self.format.tables_needed(played[: rounds_of(played)[-1].start] if played else [])

    def judge(self, situation: Situation) -> Judgement:
        return self.format.judge(situation)

    def stored_plans(self) -> Sequence[Any]:
        return []

    def check(self, tables: Sequence[Table], bots: int) -> None:
        pass


def _closed(format: Format, stored: Mapping[str, Any]) -> tuple[Participants, Rounds]:
    return ListedBots(), FormatRounds(format)


class RunKind(NamedTuple):
    """What a name under `format` in run.json stands for."""

    format: type[Format]
    sources: Callable[[Any, Mapping[str, Any]], tuple[Participants, Rounds]] = _closed
    """It is given the format, with its keys, and all of run.json."""
