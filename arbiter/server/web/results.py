"""The league's results for all readers. One reading serves them all, and is renewed in a thread."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arbiter.errors import ArbiterError, InputError
from arbiter.files import stamps_of
from arbiter.report.standings_data import standings_json
from arbiter.report.web.site import FRONT_PAGE, Edition, Site
from arbiter.runs.location import LEAGUE_FILE, REVIEWS_FILE, RULINGS_FILE, RUN_FILE
from arbiter.runs.run import Run
from arbiter.transcript.writer import gzipped
from arbiter.views.audience import PUBLIC, entrant_audience
from arbiter.views.run import RunView, Views
from arbiter.watch.renewal import Renewal
from arbiter.watch.revision import revision_of

MOST_LISTED = 1000
_REST_PER_SECOND_OF_WORK = 5
_PATIENCE_SECONDS = 0.3
_MOST_ENTRANT_SITES = 50


class Reading:
    """A run at one moment. Its lazy parts are made by one thread at a time."""

    def __init__(
        self, run: Run, edition: Edition | None, most_listed: int | None = MOST_LISTED
    ) -> None:
        self.edition, self._most_listed = edition, most_listed
        self._views, self._lock = Views(run), threading.Lock()
        self._public = self._site_of(self._views.of(PUBLIC))
        self._own: dict[str, tuple[RunView, Site]] = {}
        self.standings = self._public[0].standings
        self.json = standings_json(self.standings)
        self.front_page = self._public[1].file(FRONT_PAGE)

    def _site_of(self, view: RunView) -> tuple[RunView, Site]:
        return view, Site(view, True, self.edition, most_listed=self._most_listed)

    @contextmanager
    def seen_by(self, entrant: str | None) -> Iterator[tuple[RunView, Site]]:
        """One who has no bot yet, or is disqualified, sees what the public does."""
        with self._lock:
            if entrant is not None and entrant not in self._own:
                if len(self._own) >= _MOST_ENTRANT_SITES:
                    del self._own[next(iter(self._own))]
                self._own[entrant] = self._for_entrant(entrant)
            yield self._public if entrant is None else self._own[entrant]

    def _for_entrant(self, entrant: str) -> tuple[RunView, Site]:
        try:
            # A name alone could be taken for somebody else's alias or id.
            is_known = self._views.has_entrant(entrant)
            return (
                self._site_of(self._views.of(entrant_audience(entrant)))
                if is_known
                else self._public
            )
        except InputError:
            return self._public


class LiveResults:
    """It reads the league again only when somebody asks, and takes at most a sixth of the time."""

    def __init__(self, league: Path, warn: Callable[[str], None]) -> None:
        self._league, self._warn = league, warn
        self._name, self._number = secrets.token_hex(8), 0
        self._renewal, self._due, self._is_quick = Renewal(self._renew), 0.0, True
        self._watched = [league / n for n in (RUN_FILE, LEAGUE_FILE, RULINGS_FILE, REVIEWS_FILE)]
        self._open_transcripts: list[Path] = []
        self._stamps: object = None
        self.problem = ""
        self._read()

    def latest(self) -> Reading:
        if time.monotonic() >= self._due and self._stamps != self._stamps_now():
            self._renewal.run(_PATIENCE_SECONDS if self._is_quick else 0)
        return self._reading

    def _stamps_now(self) -> object:
        return stamps_of([*self._watched, *self._open_transcripts])

    def _renew(self) -> None:
        try:
            self._read()
            self.problem = ""
        except (ArbiterError, OSError) as error:
            if str(error) != self.problem:
                self._warn(f"{error}. The pages show the last state that could be read")
            self.problem, self._due = str(error), time.monotonic() + 5

    def _read(self) -> None:
        began, work, stamps = time.monotonic(), time.thread_time(), self._stamps_now()
        revision = revision_of(self._league)
        run, self._number = Run.open(self._league), self._number + 1
        edition = Edition(self._name, self._number, is_contest=True, revision=revision)
        self._reading = Reading(run, edition)
        # If these are other files than before, the stamps differ, and we read once more.
        plain = [path for each in run.rounds_in_doubt() for path in run.folder.transcripts_of(each)]
        self._open_transcripts, self._stamps = [*plain, *map(gzipped, plain)], stamps
        self._is_quick = time.monotonic() - began < _PATIENCE_SECONDS
        self._due = time.monotonic() + _REST_PER_SECOND_OF_WORK * (time.thread_time() - work)

    def hurry(self) -> None:
        """After a change that its maker will look for at once."""
        if self._is_quick:
            self._due = 0
