"""Uploads: their limits, their files and their queue. A receipt is given once all is on disk."""

import hashlib
import json
import os
import sqlite3
import time
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from arbiter.config.names import name_from_file
from arbiter.entries.intake.kinds import suffix_of
from arbiter.files import remove_tree, replacing, sync_folder, writing
from arbiter.league.listing import submission_json
from arbiter.runs.league.submissions import Submission, in_time_order, new_id
from arbiter.server.accounts import Person
from arbiter.server.contest import Contest, RefusalError
from arbiter.text import counted

UPLOADS = "uploads"
DAY_SECONDS = 86400

_QUEUE = """
WITH turns AS (
    SELECT id, state, time, row_number() OVER (PARTITION BY entrant ORDER BY time) AS turn
    FROM uploads WHERE state IN ('queued', 'checking')
), places AS (
    SELECT id, row_number() OVER (PARTITION BY state ORDER BY turn, time) AS place FROM turns
)
SELECT * FROM places JOIN uploads USING (id) WHERE entrant = coalesce(?, entrant)
ORDER BY state, place
"""


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.3g} MiB" if size < 100 * 2**20 else f"{size / 2**20:,.0f} MiB"


def receipt_of(upload: sqlite3.Row) -> Submission:
    received = datetime.fromisoformat(upload["received"])
    return Submission(upload["id"], upload["entrant"], received, upload["file"], upload["sha256"])


class Uploads:
    """Those of one contest. One is `queued`, `checking` or `done`."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._database = contest, contest.database
        self.folder = contest.database.folder / UPLOADS

    def path_of(self, id: str, file: str) -> Path:
        """Not under its own name, which a rival with the same files could see in their build."""
        return self.folder / id / f"bot{suffix_of(file)}"

    def storage_used(self, entrant: str) -> int:
        query = "SELECT total(size + unpacked) FROM uploads WHERE entrant = ?"
        return int(self._database.run(query, entrant)[0][0])

    def times_today(self, entrant: str) -> list[float]:
        query = "SELECT time FROM uploads WHERE entrant = ? AND time > ? ORDER BY time"
        return [row[0] for row in self._database.run(query, entrant, time.time() - DAY_SECONDS)]

    def check_allowed(self, entrant: str, size: int) -> None:
        state = self._contest.now()
        limits, times = state.terms.uploads, self.times_today(entrant)
        if state.league.rulings.revealed:
            raise RefusalError(403, "This contest is over.")
        if size > limits.size:
            raise RefusalError(413, f"An upload may have at most {megabytes(limits.size)}.")
        if len(times) >= limits.per_day:
            wait = times[-limits.per_day] + DAY_SECONDS - time.time()
            most = counted(limits.per_day, "upload")
            problem = f"The limit is {most} in 24 hours. Try again in {wait / 3600:.1f} hours."
            raise RefusalError(429, problem, wait)
        if (used := self.storage_used(entrant)) + size > limits.storage:
            raise RefusalError(
                413,
                f"Your uploads take {megabytes(used)}, and this one would pass the limit of "
                f"{megabytes(limits.storage)}. Send less, or ask the host for more room.",
            )

    def take(self, person: Person, file: str, content: IO[bytes], received: datetime) -> str:
        """Returns the id of its submission."""
        assert person.entrant is not None
        file = name_from_file(file.replace("\\", "/").rpartition("/")[2][-150:]) or "upload"
        path, digest = self.path_of(id := new_id(), file), hashlib.sha256()
        try:
            with writing(path):
                path.parent.mkdir(parents=True)
                with replacing(path) as copy:
                    while chunk := content.read(2**20):
                        digest.update(chunk)
                        copy.write(chunk)
                for folder in (self.folder, self.folder.parent):
                    sync_folder(folder)
            with self._database.transaction():
                self.check_allowed(person.entrant, size := path.stat().st_size)
                self._database.run(
                    "INSERT INTO uploads (id, entrant, person, received, time, file, sha256, size) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    id, person.entrant, person.key, received.isoformat(), received.timestamp(),
                    file, digest.hexdigest(), size,
                )  # fmt: skip
        except BaseException:
            remove_tree(path.parent)
            raise
        return id

    def get(self, id: str) -> sqlite3.Row | None:
        return next(iter(self._database.run("SELECT * FROM uploads WHERE id = ?", id)), None)

    def ids_of(self, entrant: str) -> set[str]:
        return {
            id for (id,) in self._database.run("SELECT id FROM uploads WHERE entrant = ?", entrant)
        }

    def checks_of(self, id: str) -> dict[str, Any] | None:
        upload = self.get(id)
        return json.loads(upload["checks"]) if upload and upload["checks"] else None

    def queue(self, entrant: str | None = None) -> list[sqlite3.Row]:
        """Those that are not done, in their turn: each entrant's first, then each one's second."""
        return self._database.run(_QUEUE, entrant)

    def set_state(self, id: str, state: str) -> None:
        self._database.run("UPDATE uploads SET state = ? WHERE id = ?", state, id)

    def keep_checks(self, id: str, checks: dict[str, Any] | None, unpacked: int) -> None:
        query = "UPDATE uploads SET checks = ?, unpacked = ? WHERE id = ?"
        self._database.run(query, checks and json.dumps(checks), unpacked, id)

    def submissions_of(self, entrant: str) -> list[dict[str, Any]]:
        """As `league submissions` has them, with those that still wait."""
        # The queue is read first. What leaves it meanwhile is in the record by then.
        queue = self.queue(entrant)
        recorded = self._contest.now().submissions.get(entrant, [])
        found = {each.id: (each, submission_json(each)) for each in recorded}
        for upload in queue:
            receipt, state = receipt_of(upload), upload["state"]
            place = {"place": upload["place"]} if state == "queued" else {}
            found.setdefault(
                receipt.id, (receipt, submission_json(receipt) | {"state": state} | place)
            )
        return [
            row for _, row in sorted(found.values(), key=lambda e: in_time_order(e[0].received))
        ]

    def recover(self) -> None:
        """At the start: take up what a kill has cut short, and drop what has no receipt."""
        recorded = {each.id for each in self._contest.now().register.submissions}
        kept = set()
        with self._database.transaction():
            for id, state in self._database.run("SELECT id, state FROM uploads"):
                if state == "done" and id not in recorded:  # `league remove` has taken it
                    self._database.run("DELETE FROM uploads WHERE id = ?", id)
                    continue
                kept.add(id)
                if state != (due := "done" if id in recorded else "queued"):
                    self.set_state(id, due)
        for name in set(os.listdir(self.folder) if self.folder.exists() else ()) - kept:
            remove_tree(self.folder / name)
