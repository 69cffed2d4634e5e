"""Taking in entries while a league plays. It does what `admit` does, but waits for nothing.

A thread looks at the inboxes and reads the new entries. The venue then builds them beside the
games. An entrant's next entry waits for their last, so a slow build costs only its sender.
"""

import queue
import threading
import time
from dataclasses import dataclass, field
from math import inf

from arbiter.entries.keeping import snapshots_of
from arbiter.errors import ArbiterError, HostError, SetupError
from arbiter.league.admission import read_entries, record_entries, surroundings, to_try
from arbiter.league.intake import find_arrivals
from arbiter.league.recording import HandIn
from arbiter.league.sentences import announce
from arbiter.match.model import Bot, Dropped
from arbiter.runs.folder import RunFolder
from arbiter.tournament.observer import Observer
from arbiter.venues.venue import Venue

_LEAST_REST_SECONDS, _REST_PER_SECOND_OF_LOOKING = 0.5, 10
_CALM_SECONDS = 0.5
_AFTER_HOST_TROUBLE_SECONDS = 10


@dataclass
class _Batch:
    """One entrant's entries."""

    name: str
    entries: list[HandIn]
    read: list[Bot | Dropped | None]
    trying: dict[str, int] = field(default_factory=dict)
    trouble: HostError | None = None


class Door:
    """Use it from the thread that owns the venue."""

    def __init__(self, league: RunFolder, venue: Venue, observer: Observer) -> None:
        self._league, self._venue, self._observer = league, venue, observer
        self._found: queue.SimpleQueue[_Batch | str | Exception] = queue.SimpleQueue()
        self._batches: list[_Batch] = []
        self._was_idle = False
        self._busy: dict[str, float] = {}
        """The names that the thread must leave alone, each with the time until then."""
        self._closed, self._has_looked = threading.Event(), threading.Event()
        threading.Thread(target=self._keep_looking, daemon=True).start()

    @property
    def is_idle(self) -> bool:
        return self._has_looked.is_set() and inf not in list(self._busy.values())

    def snapshots(self) -> set[str]:
        """Of the entries that are being tried."""
        return snapshots_of(b for each in self._batches for b in each.read if isinstance(b, Bot))

    def close(self) -> None:
        self._closed.set()

    def _keep_looking(self) -> None:
        try:
            league, rest = RunFolder.open(self._league.path), 0.0
            while not self._closed.wait(rest):
                began = time.monotonic()
                self._look(league, _CALM_SECONDS if self._has_looked.is_set() else 0)
                self._has_looked.set()
                looking = time.monotonic() - began
                rest = min(20, max(_LEAST_REST_SECONDS, _REST_PER_SECOND_OF_LOOKING * looking))
        except Exception as error:
            self._found.put(error)

    def _look(self, league: RunFolder, calm_seconds: float) -> None:
        # This comes first. Whoever is free by now has been recorded, and so is in the register.
        busy = {name for name, until in list(self._busy.items()) if until > time.monotonic()}
        try:
            arrivals = find_arrivals(league, calm_seconds, busy)
        except HostError as error:
            return self._found.put(f"the entries must wait: {error}")
        for note in arrivals.notes:
            self._found.put(note)
        by_name: dict[str, list[HandIn]] = {}
        for entry in arrivals.entries:
            by_name.setdefault(entry.bot.name, []).append(entry)
        for name, entries in by_name.items():
            self._busy[name] = inf
            try:
                self._found.put(_Batch(name, *read_entries(league, entries)))
            except HostError as error:
                self._found.put(_Batch(name, entries, [], trouble=error))
        return None

    def go_on(self) -> bool:
        """Returns whether anything has happened."""
        while not self._found.empty():
            match self._found.get():
                case Exception() as error:
                    raise error
                case str(note):
                    self._observer.tell(f"note: {note}")
                case batch:
                    self._begin(batch)
        done = [each for each in self._batches if not each.trying]
        self._batches = [each for each in self._batches if each.trying]
        self._record([each for each in done if not each.trouble])
        for batch in done:
            self._busy[batch.name] = time.monotonic() + _AFTER_HOST_TROUBLE_SECONDS * bool(
                batch.trouble
            )
            if batch.trouble:
                self._observer.warn(
                    f"the entry of {batch.name} is tried again later: {batch.trouble}"
                )
        was_idle, self._was_idle = self._was_idle, self.is_idle
        return bool(done) or was_idle != self._was_idle

    def _begin(self, batch: _Batch) -> None:
        self._batches.append(batch)
        bots = to_try(self._league, batch.read)
        around = surroundings(self._league).with_rivals(bot.files.dir for bot in bots.values())
        for at, bot in bots.items():
            batch.trying[bot.name] = at
            self._venue.prepare(bot, around)

    def take(self, bot: Bot, error: ArbiterError | None) -> bool:
        """The result of a trial. Returns whether that was one of ours."""
        for batch in (each for each in self._batches if bot.name in each.trying):
            at = batch.trying.pop(bot.name)
            self._venue.forget(bot)
            if isinstance(error, SetupError):
                batch.read[at] = bot.named(batch.name).dropped(error.problem)
            elif isinstance(error, HostError):
                batch.trouble = error
            elif error:
                raise error
            return True
        return False

    def _record(self, batches: list[_Batch]) -> None:
        entries = [entry for batch in batches for entry in batch.entries]
        read = [bot for batch in batches for bot in batch.read]
        try:
            for outcome in record_entries(self._league, entries, read) if batches else ():
                announce(outcome, self._observer)
        except HostError as error:
            for batch in batches:
                batch.trouble = error
