"""The server's main loop. It keeps the league playing, and gives checks and practice to workers.

Checks go before practice, and entrants take turns. Work that fails because of the server stays in
the queue, and is tried again.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic

from arbiter.entries.intake.attempts import Attempt
from arbiter.errors import ArbiterError, HostError, InputError
from arbiter.league.admission import record_entries, surroundings, unless_closed
from arbiter.league.playing.play import play_league
from arbiter.league.recording import HandIn
from arbiter.league.sentences import sentence_of
from arbiter.process.cores import give_way
from arbiter.server.accounts import Accounts
from arbiter.server.audits import AUDIT, make_audit, pages_of_audit
from arbiter.server.checking import Checked, check_upload
from arbiter.server.contest import Contest
from arbiter.server.database import THE_SERVER
from arbiter.server.practice import PracticeResult, Practices, play_a_turn
from arbiter.server.uploads import Uploads, receipt_of
from arbiter.tournament.observer import Observer
from arbiter.venues.beside import SideWork
from arbiter.venues.choice import VenueOptions
from arbiter.venues.events import Raised, Returned, WorkerDied

_LEAGUE = "the league's play"
_WAIT_SECONDS = 0.1
_CHECKS_AT_ONCE, _SLOW_CHECK_SECONDS, _MOST_SLOW_CHECKS = 2, 10, 8
_SLOW_PRACTICE_SECONDS, _MOST_SLOW_PRACTICES = 45, 2
_LONGEST_PAUSE_SECONDS = 60
_LEAGUE_NICENESS = 6
_NO_START = "A bot of this practice could not be built or started. It costs you no games."


class Clerk:
    """It must run in the main thread."""

    def __init__(self, contest: Contest, where: VenueOptions, observer: Observer) -> None:
        self._contest, self._where, self._observer = contest, where, observer
        self._uploads, self._practices = Uploads(contest), Practices(contest)
        self._league: SideWork[str, None] = SideWork(1)
        self._checks: SideWork[str, Checked] = SideWork(
            max(_CHECKS_AT_ONCE, where.jobs or 0), _SLOW_CHECK_SECONDS, _MOST_SLOW_CHECKS
        )
        self._practice: SideWork[str, PracticeResult | None] = SideWork(
            1, _SLOW_PRACTICE_SECONDS, _MOST_SLOW_PRACTICES
        )
        self._audit: SideWork[str, str] = SideWork(1)
        self._entries: dict[str, HandIn] = {}
        """Those that are being checked."""
        self._last_turns: dict[str, float] = {}
        """Of practice, by entrant."""
        self._failures, self._not_before = Counter[str](), dict[str, float]()
        self.troubles: dict[str, str] = {}
        """What is going wrong just now. Other threads may read this."""

    def recover(self) -> None:
        self._uploads.recover()

    def go_on(self) -> None:
        """One step."""
        pools = (self._league, self._checks, self._practice, self._audit)
        wait([each for pool in pools for each in pool.connections()], _WAIT_SECONDS)
        for _, ending in self._league.ended():
            self._note_trouble(_LEAGUE, _cause_of(ending))
        for id, check in self._checks.ended():
            self._attempt(f"upload {id}", partial(self._finish_check, id, check))
        for id, turn in self._practice.ended():
            self._attempt(f"practice {id}", partial(self._finish_turn, id, turn))
        for _, audit in self._audit.ended():
            self._attempt("the audit", partial(self._finish_audit, audit))
        self._attempt("the queue", self._begin_work)

    def close(self) -> None:
        for pool in (self._audit, self._practice, self._checks, self._league):
            pool.close()

    def _attempt(self, job: str, step: Callable[[], object]) -> None:
        try:
            step()
            if job == "the queue":
                self.troubles.pop(job, None)
        except (ArbiterError, OSError) as error:
            self._note_trouble(job, str(error))

    def _note_trouble(self, job: str, cause: str) -> None:
        self._failures[job] += 1
        self._not_before[job] = monotonic() + min(
            _LONGEST_PAUSE_SECONDS, 1.5 ** min(20, self._failures[job])
        )
        if self.troubles.get(job) != cause:
            self.troubles[job] = cause
            self._observer.warn(message := f"{job} failed, and is tried again: {cause}")
            with suppress(HostError):
                self._contest.database.log(THE_SERVER, message)

    def _is_due(self, job: str) -> bool:
        return monotonic() >= self._not_before.get(job, 0)

    def _begin_work(self) -> None:
        if (
            not self._league.keys
            and self._is_due(_LEAGUE)
            and not self._contest.now().league.rulings.revealed
        ):
            self._league.submit(
                _LEAGUE, partial(_play, self._contest.path, self._where, self._observer)
            )
        elif self._league.keys and monotonic() > self._not_before.get(_LEAGUE, 0) + 10:
            self.troubles.pop(_LEAGUE, None)
        database = self._contest.database
        if (
            not self._audit.keys
            and self._is_due("the audit")
            and database.setting(AUDIT) == "waiting"
        ):
            pages = pages_of_audit(database)
            self._audit.submit(AUDIT, partial(make_audit, self._contest.path, pages, self._where))
        if not self._checks.has_room:
            return
        queue = [e for e in self._uploads.queue() if self._is_due(f"upload {e['id']}")]
        busy = {entry.bot.name for entry in self._entries.values()}
        for upload in queue:
            if upload["entrant"] not in busy:
                if not self._checks.has_room:
                    return
                busy.add(upload["entrant"])
                self._attempt(f"upload {upload['id']}", partial(self._begin_check, upload))
        waiting = self._practices.queue() if self._practice.has_room else []
        playing = {each["entrant"] for each in waiting if each["id"] in self._practice.keys}
        waiting = [
            e
            for e in waiting
            if e["entrant"] not in playing and self._is_due(f"practice {e['id']}")
        ]
        if waiting:
            practice = min(waiting, key=lambda each: self._last_turns.get(each["entrant"], 0))
            self._attempt(f"practice {practice['id']}", partial(self._begin_turn, practice))

    def _begin_check(self, upload: sqlite3.Row) -> None:
        state, receipt = self._contest.now(), receipt_of(upload)
        name, path = receipt.entrant, self._uploads.path_of(receipt.id, receipt.file)
        if any(each.id == receipt.id for each in state.submissions.get(name, ())):
            return self._uploads.set_state(receipt.id, "done")
        if not path.is_file():
            raise HostError(f"{path} is gone; restore it from a backup")
        alias = next(
            (p.alias for p in Accounts(self._contest).unlisted() if p.entrant == name), None
        )
        sender = state.look.senders.get(name) if name in state.look.members else None
        bot = state.bot_for(name, path, alias)
        entry = unless_closed(
            state.league, HandIn(bot, Attempt(path), receipt, True, sender=sender)
        )
        if entry.receipt.cause:
            return self._record(entry, None)
        room = state.terms.uploads.storage - self._uploads.storage_used(name) + upload["unpacked"]
        match, around = state.league.setup, surroundings(state.league)
        self._uploads.set_state(receipt.id, "checking")
        self._entries[receipt.id] = entry
        return self._checks.submit(
            receipt.id, partial(check_upload, entry, match, around, self._where, room)
        )

    def _finish_check(self, id: str, ending: Returned[Checked] | Raised | WorkerDied) -> None:
        entry = self._entries.pop(id)
        if not isinstance(ending, Returned):
            self._uploads.set_state(id, "queued")
            raise HostError(_cause_of(ending))
        self._record(entry, ending.result)

    def _record(self, entry: HandIn, checked: Checked | None) -> None:
        """The league's record comes last but one. If it has the id, the upload is done."""
        id = entry.receipt.id
        if checked:
            self._uploads.keep_checks(id, checked.findings, checked.unpacked)
        with self._contest.league_to_change() as league:
            (outcome,) = record_entries(league, [entry], [checked.bot if checked else None])
        if checked and outcome.submission.state not in ("accepted", "late"):
            self._uploads.keep_checks(id, checked.findings, 0)  # no copy of it was added
        self._uploads.set_state(id, "done")
        self._forget(f"upload {id}")
        self._observer.tell(sentence_of(outcome).partition("\n")[0])

    def _begin_turn(self, practice: sqlite3.Row) -> None:
        id, self._last_turns[practice["entrant"]] = practice["id"], monotonic()
        try:
            match = self._practices.match_of(practice)
        except KeyError as gone:
            return self._practices.set_state(id, "failed", f"The bot {gone} is there no more.")
        self._practices.set_state(id, "playing")
        folders = self._contest.path, self._practices.folder / id
        return self._practice.submit(id, partial(play_a_turn, match, *folders, self._where))

    def _finish_turn(
        self, id: str, ending: Returned[PracticeResult | None] | Raised | WorkerDied
    ) -> None:
        practice = self._practices.get(id)
        assert practice is not None
        match ending:
            case Returned(PracticeResult(verdict, standings)):
                self._practices.set_state(id, "done", verdict, standings)
            case Returned():
                return self._practices.set_state(id, "queued")
            case Raised(InputError() as error) if "can't play" in str(error):
                # The reason may quote an opponent's output.
                self._contest.database.log(
                    THE_SERVER, f"practice {id} of {practice['entrant']}: {error}"
                )
                self._practices.set_state(id, "failed", _NO_START)
            case _:
                self._practices.set_state(id, "queued")
                raise HostError(_cause_of(ending))
        self._forget(f"practice {id}")
        return self._practices.remove_old_replays(practice["entrant"])

    def _finish_audit(self, ending: Returned[str] | Raised | WorkerDied) -> None:
        database, is_done = self._contest.database, isinstance(ending, Returned)
        said = ending.result if isinstance(ending, Returned) else _cause_of(ending)
        with database.transaction():
            database.set(AUDIT, "done" if is_done else "failed")
            database.log(THE_SERVER, f"{'finished' if is_done else 'gave up'} the audit: {said}")
        self._forget("the audit")

    def _forget(self, job: str) -> None:
        for by_job in (self.troubles, self._failures, self._not_before):
            by_job.pop(job, None)


def _cause_of(ending: object) -> str:
    if isinstance(ending, WorkerDied):
        return f"its process died ({ending.cause})"
    return str(ending.error) if isinstance(ending, Raised) else "it has ended"


def _play(path: Path, where: VenueOptions, observer: Observer) -> None:
    """In a worker process. Pages and checks have somebody waiting for them, so they go first."""
    give_way(_LEAGUE_NICENESS)
    play_league(path, None, True, where, observer)
