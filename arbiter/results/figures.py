"""The figures of a run. They hold numbers and the names that they were given, and no other text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from arbiter.formats.base import Judgement
from arbiter.stats.estimates import Estimate, Ratings
from arbiter.transcript.digest import Tally


class Meetings(NamedTuple):
    """How often a bot was placed ahead of, level with and behind another."""

    ahead: int
    level: int
    behind: int

    @property
    def score(self) -> float:
        """The share of the meetings in which it was ahead; level counts half."""
        return (self.ahead + self.level / 2) / sum(self)


class Gain(NamedTuple):
    """How a version compares with the last one before it that has games."""

    version: int
    elo: float
    interval: tuple[float, float]
    chance: float
    """That it is really the stronger."""


@dataclass(frozen=True)
class Row:
    """One bot in the standings."""

    bot: int
    rank: int | None
    """None for a bot that does not compete, or has no games yet."""
    name: str
    """In a league it ends with the version, as in alice@2."""
    plain_name: str
    version: int
    is_active: bool
    estimate: Estimate
    games_played: int
    """Fewer than the estimate's `games` if it held several sides in one game."""
    stronger_than_next: float | None
    faults: int
    tally: Tally
    head_to_head: dict[int, Meetings]
    """By the other bot, for those that it has met."""
    gain: Gain | None = None


class RatingLead(NamedTuple):
    """How far the bot that is listed first is ahead of the other, in Elo."""

    first: Row
    second: Row
    elo: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Figures:
    """The results of a run so far."""

    games: int
    planned_games: int
    complete: bool
    is_over: bool
    """Whether it is complete, and not a league that may go on."""
    rows: list[Row]
    """Best first. It includes those that have no rank yet."""
    retired: list[Row]
    """They have no rank. If all versions were asked for, they are among the `rows` instead."""
    rows_with_retired: list[Row]
    """Ranked together, as the JSON and the CSV have them."""
    house: list[Row]
    others: list[Row]
    """All that do not compete: the house bots, and those that a format only uses."""
    present: list[int]
    """All bots whose games count, past versions included."""
    contenders: list[str]
    """The first active bot, and those that can't yet be told from it."""
    estimates: Ratings
    anchor: int | None
    """The bot whose rating is 0, if the match has one and it has games that count."""
    judgement: Judgement
    left_out: frozenset[int]
    """The bots whose games are not counted."""
    has_shared_games: bool
    """Whether some bot held several sides in one game."""
    versions_of: Callable[[int], list[Row]]
    """The rows of a bot and of its other versions, oldest first."""

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @property
    def lead(self) -> RatingLead | None:
        """If there are just two bots to rank, and both have games."""
        rows = self.rows_with_retired
        if len(rows) != 2 or not all(row.estimate.games for row in rows):
            return None
        first, second = sorted(rows, key=lambda row: row.bot)
        lead = self.estimates.lead(first.bot, second.bot)
        return RatingLead(first, second, lead.rating, lead.rating_ci)

    def row_of(self, bot: int) -> Row:
        return next(row for row in self.versions_of(bot) if row.bot == bot)
