"""A match with everything resolved: no default is left open, and every path is absolute.

The run folder stores these fields for good, so a new field needs a default. The annotations are
also what `runs/stored/run_file.py` checks a stored value against.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Annotated

from msgspec import Meta

from arbiter.formats.base import Format
from arbiter.formats.registry import DEFAULT_FORMAT
from arbiter.match.people import Entrant
from arbiter.rules.deal import Deal
from arbiter.rules.options import Rules
from arbiter.schedule.lifetimes import Lifetimes, lifetimes
from arbiter.schedule.tables import Field, Table
from arbiter.schedule.units import Block, Unit, blocks_of, units_of

MAX_BOTS = 1000
MAX_GAMES = 10_000_000
MAX_NAME = 200
USUAL_MAX_ALIVE = 64

Amount = Annotated[int, Meta(ge=1, lt=2**53)]
Milliseconds = Annotated[int, Meta(ge=0, lt=2**53)]
# What the operating system takes as a path or an argument: no NUL, and no half of a UTF-16 pair
# other than those that stand for bytes.
SystemText = Annotated[str, Meta(pattern=r"\A[^\x00\ud800-\udc7f\udd00-\udfff]*\Z")]
SnapshotName = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]


@dataclass(frozen=True)
class Clock:
    """A bot's time limits as the match sets them, in milliseconds. None is no limit."""

    move: Milliseconds | None = 1000
    bank: Milliseconds | None = 5000
    start: Milliseconds | None = 30_000
    build: Milliseconds | None = 300_000


@dataclass(frozen=True)
class Limits:
    """What a bot may use. Memory, stack and disk are in bytes."""

    memory: Amount = 2**30
    processes: Amount = 64
    cores: Amount = 1
    stack: Amount = 2**28
    disk: Amount = 2**31
    """What its build may add to its folder."""


@dataclass(frozen=True)
class Recipe:
    """What starts a bot, and what builds it. An empty field is not set."""

    command: tuple[SystemText, ...] = ()
    build: SystemText | None = None
    env: dict[str, SystemText] = field(default_factory=dict)

    def over(self, other: "Recipe") -> "Recipe":
        """This one, with whatever it does not set taken from the other."""
        command, build = self.command or other.command, self.build or other.build
        return Recipe(command, build, other.env | self.env)


@dataclass(frozen=True)
class Origin:
    """The entry that a bot was read from, so that it can be read again."""

    path: SystemText
    """A folder, an archive or a source file."""
    given: Recipe = field(default_factory=Recipe)
    """What the match file set. It comes before the entry's own bot.yaml."""
    is_optional: bool = False
    """Whether the match goes on without this bot if it can't start, even without --skip-broken."""
    parts: dict[SystemText, SystemText] = field(default_factory=dict)
    """For loose files that were sent together: each path, with the name that its author gave it."""


@dataclass(frozen=True)
class Identity:
    """Who a bot is."""

    name: SystemText
    alias: SystemText | None = None
    """Its name on public pages."""
    is_house: bool = False
    """Whether it is only there for the others to play against. It gets no rank."""
    version: Amount | None = None
    """In a league, from 1. Its `name` then ends with it, as in alice@2."""
    is_active: bool = True
    """False for a version that was replaced or retired."""

    @property
    def plain_name(self) -> str:
        """The name that all its versions share. It is empty for one that a league has removed."""
        return self.name.removesuffix(f"@{self.version}") if self.version else self.name

    @property
    def public_name(self) -> str:
        """Its name with the alias in place of the plain name, as in owl@2."""
        return with_version(self.alias or self.plain_name, self.version)

    def as_version(self, version: int | None) -> "Identity":
        return replace(self, name=with_version(self.plain_name, version), version=version)


def with_version(plain_name: str, version: int | None) -> str:
    return f"{plain_name}@{version}" if version else plain_name


@dataclass(frozen=True)
class Files:
    """What a bot is made of: either a `builtin`, or a `command` with its `dir`."""

    command: tuple[SystemText, ...] = ()
    builtin: str | None = None
    dir: SystemText | None = None
    build: SystemText | None = None
    env: dict[str, SystemText] = field(default_factory=dict)
    wants_snapshot: bool | None = None
    """The key `snapshot`. None leaves it to the defaults in `entries/versions.py`."""
    snapshot: SnapshotName | None = None
    """The copy of its files that plays. Without one, it plays in place, in `dir`."""
    origin: Origin | None = None
    notes: tuple[SystemText, ...] = ()
    """What was inferred or left out when its entry was read."""

    @property
    def entry_path(self) -> str | None:
        return self.origin.path if self.origin else self.dir

    @property
    def is_optional(self) -> bool:
        return self.origin is not None and self.origin.is_optional

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.command, self.build, self.env)


@dataclass(frozen=True)
class Terms:
    """How a bot is run. Only the host sets these."""

    clock: Clock = Clock()
    limits: Limits = Limits()
    sandbox: bool = False
    pause: bool = False
    fresh: bool = False
    """Whether it gets a new process for every game."""

    def changed_to(self, new: "Terms") -> "Terms":
        """A bot that came in confined stays so, since nobody has said that it can be trusted."""
        return replace(new, sandbox=True, pause=self.pause) if self.sandbox > new.sandbox else new


@dataclass(frozen=True)
class Bot:
    """One bot of a match. Its three parts are stored as one object, so their fields must differ."""

    who: Identity
    files: Files
    terms: Terms = Terms()

    @classmethod
    def removed(cls, place: int) -> "Bot":
        """Holds the place of a version that a league has removed. No result shows it."""
        return cls(Identity(f"@{place}", version=place, is_active=False), Files(builtin="random"))

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def plain_name(self) -> str:
        return self.who.plain_name

    @property
    def alias(self) -> str | None:
        return self.who.alias

    def named(self, name: str) -> "Bot":
        return replace(self, who=replace(self.who, name=name))

    def with_files(self, files: Files) -> "Bot":
        return replace(self, files=files)

    def with_env(self, env: Mapping[str, str]) -> "Bot":
        """With these variables set, besides its own."""
        return self.with_files(replace(self.files, env={**self.files.env, **env}))

    def dropped(self, reason: str) -> "Dropped":
        storable = reason.replace("\0", "\\0")
        files = self.files
        return Dropped(self.name, storable, files.entry_path, self.alias, files.is_optional)


@dataclass(frozen=True)
class Dropped:
    """An entrant that failed before the first game; in a league, a broken entry."""

    name: SystemText
    reason: SystemText
    dir: SystemText | None = None
    alias: SystemText | None = None
    is_optional: bool = False
    """Whether the match goes on without it even without --skip-broken."""

    @property
    def plain_name(self) -> str:
        return self.name

    def named(self, name: str) -> "Dropped":
        return replace(self, name=name)


def missing_note(name: str) -> str:
    return f"nothing was handed in by {name}"


@dataclass(frozen=True)
class Match:
    """Who plays, under which rules, and for how long. In code, two fields are enough:

    Match((Bot(Identity("a"), Files(builtin="greedy")),), make_rules(4))
    """

    bots: tuple[Bot, ...]
    rules: Rules
    name: SystemText = "match"
    folder: SystemText = field(default_factory=os.getcwd)
    """What the paths were relative to."""
    format: Format = DEFAULT_FORMAT
    players: int = 4
    games: Amount = DEFAULT_FORMAT.default_games
    duplicate: bool = True
    seed: SystemText | None = None
    """None until the run draws one."""
    sealed: SystemText | None = None
    """The file that the seed came from, if a commitment to it was announced."""
    anchor: SystemText | None = None
    """The bot whose rating is 0; in a league, its first version."""
    deals: tuple[tuple[Deal, ...], ...] = ()
    """The fixed hands of the first boards."""
    on_fault: str = "forfeit"
    mounts: tuple[SystemText, ...] = ()
    compress: bool = False
    max_alive: Amount | None = None
    """The most processes that one job keeps. None is the usual number."""
    units: Amount | None = None
    """The least units of work in a round. None leaves it to `schedule/units.py`."""
    dropped: tuple[Dropped, ...] = ()
    sources: tuple[SystemText, ...] = ()
    """The match file, the deals file, the seal and class lists, which no confined bot may see."""
    python: SystemText | None = None
    """The interpreter that {python} means. None is the arbiter's own."""
    notes: tuple[SystemText, ...] = ()
    """About files that a pattern matched, and that are no entries."""
    missing: tuple[SystemText, ...] = ()
    """The people of a class list who handed in nothing."""
    entrants: dict[SystemText, Entrant] = field(default_factory=dict)
    """By plain name, also of those who have no bot. A name of which nothing is known is absent."""
    class_lists: tuple[SystemText, ...] = ()
    not_seated: dict[SystemText, SystemText] = field(default_factory=dict)
    """In a league, the active versions that no longer start, each with the reason."""

    def with_bots(self, bots: Sequence[Bot], dropped: Sequence[Dropped]) -> "Match":
        return replace(self, bots=tuple(bots), dropped=tuple(dropped))

    def all_notes(self) -> list[str]:
        missing = map(missing_note, self.missing)
        own = [f"{bot.name}: {note}" for bot in self.bots for note in bot.files.notes]
        own += [f"{name}: {note}" for name, each in self.entrants.items() for note in each.notes]
        return [*self.notes, *missing, *own]

    def entrant(self, name: str) -> Entrant:
        return self.entrants.get(name) or Entrant()

    def aliases(self) -> dict[str, str | None]:
        """By plain name, for all who have a bot or a broken entry."""
        everyone: list[Bot | Dropped] = [*self.bots, *self.dropped]
        return {each.plain_name: each.alias for each in everyone if each.plain_name}

    def bots_named(self, name: str) -> frozenset[int]:
        """In a league, alice means all versions of that name, and alice@2 means one."""
        return frozenset(self._by_name.get(name, ()))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        by_plain_name: dict[str, list[int]] = {}
        for index, bot in enumerate(self.bots):
            by_plain_name.setdefault(bot.plain_name, []).append(index)
        return {bot.name: [index] for index, bot in enumerate(self.bots)} | by_plain_name

    @cached_property
    def current_versions(self) -> dict[str, int]:
        """Each plain name's active bot, or else its latest."""
        return {
            name: next((at for at in bots if self.bots[at].who.is_active), bots[-1])
            for name, bots in self._by_name.items()
            if name and name == self.bots[bots[0]].plain_name
        }

    @cached_property
    def field(self) -> Field:
        """What the schedule depends on. The size of a schedule does not depend on the seed."""
        bots, sides, seed = len(self.bots), self.rules.sides, self.seed or ""
        challenger, house = self.format.has_challenger, sum(bot.who.is_house for bot in self.bots)
        return Field(bots, sides, self.games, self.duplicate, seed, challenger, house)

    def blocks(self, tables: Sequence[Table], first: int) -> list[Block]:
        """Those of the batch that begins at index `first` and ends with the last table."""
        return blocks_of(tables, first, self.units, self.format.most_boards_in_a_block)

    def outline(self) -> tuple[list[Table], list[Unit]]:
        """The format's outline of the whole run, and the units that it would be played in."""
        tables: list[Table] = []
        blocks: list[Block] = []
        for _, batch in groupby(self.format.outline(self.field), attrgetter("round", "tiebreak")):
            first = len(tables)
            tables += batch
            blocks += self.blocks(tables, first)
        return tables, units_of(tables, blocks)

    def lifetimes(self, unit: Unit) -> Lifetimes:
        fresh = {bot for s in unit.sittings for bot in s.lineup if self.bots[bot].terms.fresh}
        return lifetimes(unit.sittings_due, self.players, self.max_alive or USUAL_MAX_ALIVE, fresh)
