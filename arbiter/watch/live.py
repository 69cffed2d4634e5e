"""The newest snapshot of a run, and whether the run is being played.

A new snapshot is made only when a reader asks and the run has changed. While games are played, the
server also waits several times as long as it has worked, so that it takes little processor time
from the bots.
"""

import os
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arbiter.errors import ArbiterError
from arbiter.files import is_locked, stamps_of
from arbiter.report.web.site import Edition, Site
from arbiter.results.aliases import use_todays_aliases
from arbiter.runs.folder import RunFolder
from arbiter.runs.location import LEAGUE_FILE, REVIEWS_FILE, RULINGS_FILE, RUN_FILE, TRANSCRIPTS
from arbiter.runs.reading import STILL_PLAYING, reading
from arbiter.views.audience import Audience
from arbiter.views.run import Views
from arbiter.watch import status
from arbiter.watch.renewal import Renewal
from arbiter.watch.revision import revision_of

_LEAST_SECONDS = 1.0
_SECONDS_PER_SECOND_OF_WORK = 10
_PATIENCE_SECONDS = 0.5


class LiveSite:
    """A web report that follows its run."""

    def __init__(
        self, folder: Path, audience: Audience, exclude: Sequence[str], warn: Callable[[str], None]
    ) -> None:
        # Absolute, since the folder that we are in may be the one that is replaced.
        self._folder, self._audience, self._exclude = folder.absolute(), audience, exclude
        self._warn = warn
        self._lock = threading.Lock()
        self._warnings: list[str] = []
        self._problem = ""
        self._stored: RunFolder | None = None
        self._renewal = Renewal(self._renew)
        self.edition = Edition("", 0)
        self._was_playing = is_locked(folder)
        """Whether it was being played at the last look. If so, the snapshot may lack games."""
        self._stamps = self._read_stamps()
        self._take_snapshot(folder)
        self._looked_at, self._work_before = time.monotonic(), time.process_time()

    def status(self) -> status.RunStatus:
        """This answers at once, even while a large run is being read."""
        self._renewal.run(_PATIENCE_SECONDS)
        if not os.path.exists(self._folder / RUN_FILE):
            return status.GONE
        if self._problem:
            return status.UNREADABLE
        if self._was_playing or is_locked(self._folder):
            return status.PLAYING
        starts = self._stored.starts if self._stored else []
        is_forever = bool(starts) and starts[-1].is_forever
        shown = Path(self._folder.name) if self._audience.is_public else self._folder
        return status.at_rest(self._site.standings, shown, is_forever)

    def file(self, path: str, run: str | None) -> bytes | None:
        """`run` is that of the page which asks. It gets nothing of another run."""
        self._renew()
        with self._lock:
            return self._site.file(path) if run in (None, self.edition.run) else None

    def missing_page(self) -> bytes:
        with self._lock:
            return self._site.missing_page()

    def _take_snapshot(self, folder: Path) -> None:
        warnings, notes = list[str](), list[str]()
        revision = revision_of(folder)
        with reading(folder, warnings.append) as run:
            is_same = self._stored is not None and _is_later_state(self._stored, run.folder)
            name = self.edition.run if is_same else secrets.token_hex(8)
            edition = Edition(name, self.edition.number + 1, revision=revision)
            if self._audience.is_public:
                use_todays_aliases(run.folder, notes.append)
            view = Views(run, self._exclude).of(self._audience)
            site = Site(view, all_replays=True, edition=edition)
        # Missing games are normal while a run is being played.
        warnings = notes if STILL_PLAYING in warnings else notes + warnings
        for warning in warnings:
            if warning not in self._warnings:
                self._warn(warning)
        self._site, self.edition, self._stored, self._warnings = site, edition, run.folder, warnings

    def _renew(self) -> None:
        with self._lock:
            is_playing = is_locked(self._folder)
            work = time.process_time() - self._work_before
            rest = max(_LEAST_SECONDS, is_playing * work * _SECONDS_PER_SECOND_OF_WORK)
            if is_playing == self._was_playing and time.monotonic() < self._looked_at + rest:
                return
            self._looked_at, self._work_before = time.monotonic(), time.process_time()
            if (stamps := self._read_stamps()) != self._stamps:
                self._stamps = stamps
                self._problem = self._try_snapshot()
            self._was_playing = is_playing

    def _try_snapshot(self) -> str:
        try:
            self._take_snapshot(self._folder)
        except (ArbiterError, OSError) as error:
            if str(error) != self._problem:
                self._warn(f"{error}. The pages show the last state that could be read")
            return str(error)
        return ""

    def _read_stamps(self) -> object:
        paths = [
            self._folder / name for name in (RUN_FILE, LEAGUE_FILE, RULINGS_FILE, REVIEWS_FILE)
        ]
        with suppress(OSError):
            paths += map(Path, os.scandir(self._folder / TRANSCRIPTS))
        return stamps_of(paths)


def _is_later_state(old: RunFolder, new: RunFolder) -> bool:
    """Whether it is still the same run. A run may be extended, and a league may gain bots."""
    names = [bot.name for bot in old.match.bots]
    return (
        replace(old.setup.with_bots((), ()), games=new.match.games) == new.setup.with_bots((), ())
        and all(
            b.name == n or not b.plain_name for n, b in zip(names, new.match.bots, strict=False)
        )
        and len(names) <= len(new.match.bots)
        and old.starts[:1] in ([], new.starts[:1])
    )
