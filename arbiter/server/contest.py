"""A league as a server knows it: its record and its class lists as they are at each request."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from arbiter.config.league import LeagueTerms
from arbiter.errors import InputError
from arbiter.files import stamps_of
from arbiter.league.intake import keep_aliases_apart
from arbiter.league.people import Look, look_around
from arbiter.league.recording import bot_for, deadline_of, register_of, terms_of
from arbiter.match.model import Bot, Identity, Terms
from arbiter.match.people import Member, id_key
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.runs.league.submissions import Submission
from arbiter.runs.location import LEAGUE_FILE, RULINGS_FILE
from arbiter.server.database import Database


class RefusalError(InputError):
    """A request that the server turns down, with the status of its answer."""

    def __init__(self, status: int, problem: str, retry_seconds: float | None = None) -> None:
        super().__init__(problem)
        self.status, self.retry_seconds = status, retry_seconds


@dataclass(frozen=True)
class ContestState:
    """One moment of a contest. Nothing changes it, so threads can share it."""

    league: RunFolder
    """Only its side files are up to date."""
    look: Look
    problem: str = ""
    """Why the class lists are as they were last read."""

    @property
    def register(self) -> Register:
        return register_of(self.league)

    @property
    def terms(self) -> LeagueTerms:
        return terms_of(self.register)

    @cached_property
    def people(self) -> dict[str, tuple[Member, str]]:
        """By the key of an id: the person, and their entrant. An id of two entrants is nobody's."""
        found: dict[str, list[tuple[Member, str]]] = {}
        for name, members in self.look.members.items():
            for member in members:
                found.setdefault(id_key(member.id), []).append((member, name))
        return {key: own[0] for key, own in found.items() if len(own) == 1}

    @cached_property
    def aliases(self) -> dict[str, str | None]:
        return self.register.aliases() | self.look.aliases

    @cached_property
    def submissions(self) -> dict[str, list[Submission]]:
        """By entrant, the oldest first."""
        by_entrant: dict[str, list[Submission]] = {}
        for each in self.register.in_order_of_receipt():
            by_entrant.setdefault(each.entrant, []).append(each)
        return by_entrant

    def deadline_of(self, entrant: str) -> datetime | None:
        return deadline_of(self.register, entrant)

    def why_barred(self, entrant: str) -> str | None:
        if any(each.name == entrant for each in self.league.rulings.disqualified):
            return "disqualified"
        register = self.register
        return "retired" if register.indices_of(entrant) and not register.playing(entrant) else None

    def bot_for(self, entrant: str, path: Path, alias: str | None = None) -> Bot:
        """For an upload. It is confined, whatever the file says of that name."""
        bot = bot_for(self.register, Identity(entrant, self.aliases.get(entrant) or alias), path)
        return replace(bot, terms=Terms(sandbox=True, pause=True).changed_to(bot.terms))


class Contest:
    """A league with its server's database."""

    def __init__(self, path: Path) -> None:
        register_of(league := RunFolder.open(path.resolve()))
        self.path, self.database = league.path, Database(path)
        self._league = replace(league, tables=[], blocks=[])
        self._latest: tuple[ContestState | None, object] = None, None
        self._reading, self._writing = threading.Lock(), threading.Lock()
        self._to_change = replace(self._league, participants=Register())

    def now(self) -> ContestState:
        """Every request asks this, so it takes no lock unless a file has changed."""
        state, stamps = self._latest
        if state is None or stamps != self._stamps_of(state):
            with self._reading:
                state, stamps = self._latest
                if (new := self._stamps_of(state)) != stamps or state is None:
                    self._latest = (state := self._read()), new
        return state

    def _stamps_of(self, state: ContestState | None) -> object:
        lists = state.look.class_lists or state.register.class_lists if state else ()
        return stamps_of([self.path / LEAGUE_FILE, self.path / RULINGS_FILE, *map(Path, lists)])

    def _read(self) -> ContestState:
        league = self._league = replace(self._league)
        league.read_side_files()
        try:
            look = look_around(terms_of(register := register_of(league)), register)
        except InputError as error:
            last = self._latest[0]
            look = last.look if last else Look.as_stored(register_of(league))
            return ContestState(league, look, str(error))
        keep_aliases_apart(look, register)
        return ContestState(league, look)

    @contextmanager
    def league_to_change(self) -> Iterator[RunFolder]:
        with self._writing:
            self._to_change.read_side_files()
            yield self._to_change
