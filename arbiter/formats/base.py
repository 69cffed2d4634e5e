"""What a format decides, and what it may ask of the games so far.

A format is a frozen dataclass that inherits from `Format`. Its fields are its own keys in the match
file, and are stored with the run. It must name itself and give its tables; every other method has
a default. All methods are pure: the same field, tables and results always give the same answer.
That is what lets a run be resumed.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from arbiter.errors import InputError
from arbiter.inputs.kinds import Kind
from arbiter.schedule.tables import Field, Table

if TYPE_CHECKING:
    from arbiter.stats.estimates import Estimates, Ratings


class BoardFault(NamedTuple):
    """A bot's fault in one game of a board."""

    board: int
    game: int
    bot: int
    is_forfeit: bool
    """Whether the game ended in a forfeit."""


class Results(Protocol):
    """The games that have been played so far."""

    def ratings(self) -> Sequence[float]:
        """By bot, from all games."""

    def estimates(self) -> "Estimates | None":
        """The ratings with their uncertainty. None in an outline, where no game is played."""

    def wins(self, table: Table) -> Mapping[int, Fraction]:
        """Each bot's share of the wins at a table, over all the sides that it held."""

    def board_scores(self, table: Table, bot: int) -> Sequence[float]:
        """A bot's mean share of the win on each board of a table that has all its games."""

    def faults(self, table: Table) -> Sequence[BoardFault]: ...

    def is_finished(self, table: Table) -> bool: ...


class Gauge(NamedTuple):
    """A figure that stops the run when it reaches one of two bounds."""

    name: str
    value: float
    lower: float
    upper: float


class StoppingRule(Protocol):
    """Follows one run, and may end it before its last table."""

    def last_board(self, tables: Sequence[Table]) -> int | None:
        """The board that has decided the run, if one has. Later boards are ignored."""

    def gauge(self) -> Gauge:
        """How near it was to a decision at the latest `last_board`."""


@dataclass(frozen=True)
class Situation:
    """A run at one moment, for its format to judge."""

    field: Field
    names: Sequence[str]
    tables: Sequence[Table]
    """The schedule so far."""
    counted: Sequence[Table]
    """The tables that have games, without those of excluded bots."""
    results: Results
    excluded: frozenset[int]
    is_complete: bool
    """Whether no more games are to come. A verdict is then in the past tense."""
    estimates: "Ratings"
    """From the counted tables."""
    inactive: frozenset[int] = frozenset()
    """In a league, the versions that were replaced or retired."""


@dataclass(frozen=True)
class ChanceColumn:
    """A chance for each bot, which a format adds to the table of standings."""

    key: str
    """Its name in JSON and CSV."""
    heading: str
    meaning: str
    """What it is the chance of, as in "that a bot is the best"."""
    chances: Mapping[int, float]
    """For those that compete."""


@dataclass(frozen=True)
class Panel:
    """A format's own part of the results.

    The terminal prints the title and the lines, if there are lines. The web report does the same,
    unless a `template` from `report/web/templates/panels` draws the `data` instead.
    """

    title: str
    lines: Sequence[str] = ()
    template: str = "lines.html"
    data: object = None
    comes_first: bool = False
    """Whether it is shown above the ratings."""


@dataclass(frozen=True)
class Judgement:
    """What a format adds to the standings."""

    ranks: Mapping[int, int] | None = None
    """By bot; lower is better, and equal is a tie. None ranks the bots by rating."""
    verdict: str | None = None
    """The result in a sentence. None gives the one that compares the best ratings."""
    panel: Panel | None = None
    column: ChanceColumn | None = None
    json: Mapping[str, object] = field(default_factory=dict)
    """The values of the format's `json_keys`."""
    placed: frozenset[int] | None = None
    """If the ranks go by a bracket: the bots that have played in it. They keep their ranks whoever
    is left out, so that nobody becomes the champion by that."""
    unplaced: Sequence[int] | None = None
    """In a league, the active versions whose ratings are still rough."""
    is_settled: bool | None = None
    """Whether the format's question is answered. None goes by whether the leader is clear."""
    own_chance: ChanceColumn | None = None
    """What a bot's own page leads with."""


@dataclass(frozen=True)
class Format(ABC):
    """Who meets whom, for how long, and how the bots are ranked."""

    name: ClassVar[str]
    keys: ClassVar[Mapping[str, tuple[Kind, str]]] = {}
    """The kind and the description of each field, for the match file."""
    json_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that it adds to the standings. They are null in other formats."""
    default_games: ClassVar[int] = 100
    least_bots: ClassVar[int] = 2
    has_challenger: ClassVar[bool] = False
    """Whether the first bot is the one being tested, and is in every game."""
    has_house: ClassVar[bool] = False
    """Whether it needs house bots, which the match file lists under `field`."""
    has_rounds: ClassVar[bool] = False
    has_one_program: ClassVar[bool] = False
    """Whether all its bots are one program, so that they are all broken if one is."""

    @property
    def in_a_sentence(self) -> str:
        return f"a {self.name}"

    @property
    def may_stop_early(self) -> bool:
        return False

    @property
    def builds_for_each_table(self) -> bool:
        """Whether a table's `env` reaches the builds of its bots, and not only their launch."""
        return False

    @abstractmethod
    def next_tables(self, field: Field, played: Sequence[Table], results: Results) -> list[Table]:
        """The next tables that can be played at once, or [] when the match is over.

        `played` is every table scheduled so far, in order. `results` are those of the first
        `tables_needed`, or of all, and those tables are finished.

        Stored tables are checked by asking again, unless the format is a `FixedSchedule`. So a
        released format must keep giving the same tables for the same results.
        """

    @abstractmethod
    def planned_boards(self, field: Field) -> int:
        """The boards of a run begun at this length, without tiebreaks."""

    def planned_games(self, field: Field) -> int:
        return self.planned_boards(field) * field.rotations

    def games_asked(self, field: Field) -> float:
        """The same, without rounding up to whole boards. The limit on a run's length is on this."""
        return self.planned_boards(field) * field.games / field.boards

    def planned_rounds(self, field: Field) -> int:
        return 1

    def tables_needed(self, played: Sequence[Table]) -> int:
        """How many of these the next tables depend on. The rest can be under way meanwhile."""
        return len(played)

    def most_boards_in_a_block(self, boards_before: int) -> int | None:
        """Results arrive a block at a time, so a format that may stop at any board limits this."""
        return None

    def extension(self, field: Field, played: Sequence[Table]) -> list[Table]:
        """The tables to add for a larger `field.games`, or [] if there are enough."""
        raise InputError(
            f"{self.in_a_sentence} cannot be extended: start a new run with more games"
        )

    def stopping_rule(self, field: Field, results: Results) -> StoppingRule | None:
        return None

    def judge(self, situation: Situation) -> Judgement:
        return Judgement()

    def outline(self, field: Field) -> list[Table]:
        """The whole run, as it would go if the bots were listed strongest first."""
        tables: list[Table] = []
        while batch := self.next_tables(field, tables, _ListOrder(field.bots)):
            tables += batch
        return tables


@dataclass(frozen=True)
class FixedSchedule(Format):
    """A format whose tables do not depend on any result. It can be extended."""

    @abstractmethod
    def missing_tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        """The tables that bring the run up to `field.games`."""

    def next_tables(self, field: Field, played: Sequence[Table], results: Results) -> list[Table]:
        return [] if played else self.missing_tables(field, played)

    def extension(self, field: Field, played: Sequence[Table]) -> list[Table]:
        return self.missing_tables(field, played)


@dataclass(frozen=True)
class _ListOrder:
    """Made-up results in which each bot is stronger than the next."""

    bots: int

    def ratings(self) -> Sequence[float]:
        return range(self.bots, 0, -1)

    def estimates(self) -> None:
        return None

    def wins(self, table: Table) -> Mapping[int, Fraction]:
        return {bot: Fraction(self.bots - bot) for bot in table.lineup}

    def board_scores(self, table: Table, bot: int) -> Sequence[float]:
        return [float(bot == min(table.lineup))] * table.boards

    def faults(self, table: Table) -> Sequence[BoardFault]:
        return []

    def is_finished(self, table: Table) -> bool:
        return True
