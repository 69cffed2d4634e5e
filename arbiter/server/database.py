"""What a server stores, in the folder `server/` of its league.

    server.sqlite        links, sign-ins, the queue, announcements and the log
    uploads/ID/bot.zip   each upload, as it was sent
    practice/ID/         a run folder for each practice
    audit/               the pages of the latest audit

What became of an upload is in the league's own record, under the same id.
"""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arbiter.errors import HostError, InputError
from arbiter.files import writing
from arbiter.inputs.times import now
from arbiter.text import printable

FOLDER, FILE = "server", "server.sqlite"
FORMAT_VERSION = 1
THE_SERVER = "the server"
"""Who the log names for the server's own troubles."""

_TABLES = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE people (
    key TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, entrant TEXT, alias TEXT,
    token_hash TEXT UNIQUE
);
CREATE TABLE sessions (hash TEXT PRIMARY KEY, person TEXT NOT NULL, began REAL NOT NULL);
CREATE TABLE uploads (
    id TEXT PRIMARY KEY, entrant TEXT NOT NULL, person TEXT NOT NULL, received TEXT NOT NULL,
    time REAL NOT NULL, file TEXT NOT NULL, sha256 TEXT NOT NULL, size INTEGER NOT NULL,
    unpacked INTEGER NOT NULL DEFAULT 0, state TEXT NOT NULL DEFAULT 'queued', checks TEXT
);
CREATE INDEX uploads_of_entrant ON uploads (entrant);
CREATE INDEX uploads_by_state ON uploads (state);
CREATE TABLE practices (
    id TEXT PRIMARY KEY, entrant TEXT NOT NULL, time REAL NOT NULL, bot TEXT NOT NULL,
    against TEXT NOT NULL, games INTEGER NOT NULL, state TEXT NOT NULL DEFAULT 'queued',
    verdict TEXT, standings TEXT
);
CREATE INDEX practices_of_entrant ON practices (entrant);
CREATE INDEX practices_by_state ON practices (state);
CREATE TABLE announcements (date TEXT NOT NULL, who TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE log (date TEXT NOT NULL, who TEXT NOT NULL, text TEXT NOT NULL)
"""


class Database:
    """Any thread may use it, and so may other commands while the server runs."""

    def __init__(self, league: Path) -> None:
        self.folder = league.resolve() / FOLDER
        self._own = threading.local()
        with writing(self.folder):
            self.folder.mkdir(0o700, exist_ok=True)
        if self._version() == 0:
            with self.transaction():
                for statement in _TABLES.split(";") if self._version() == 0 else ():
                    self.run(statement)
                self.run("INSERT OR IGNORE INTO settings VALUES ('id', ?)", secrets.token_hex(4))
                self.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        if self._version() > FORMAT_VERSION:
            raise InputError(f"{self.folder / FILE}: a newer pitch-arbiter wrote this; upgrade")

    def _version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def run(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        try:
            return self.connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise HostError(f"{self.folder / FILE}: {error}") from None

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._own, "connection"):
            self._own.connection = sqlite3.connect(self.folder / FILE, 60, isolation_level=None)
            self._own.connection.row_factory = sqlite3.Row
        own: sqlite3.Connection = self._own.connection
        return own

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it is on disk when the block ends, or else none."""
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self.connection.in_transaction:
                self.connection.rollback()

    def setting(self, key: str) -> str | None:
        rows = self.run("SELECT value FROM settings WHERE key = ?", key)
        return rows[0][0] if rows else None

    def set(self, key: str, value: object | None) -> None:
        if value is None:
            self.run("DELETE FROM settings WHERE key = ?", key)
        elif self.setting(key) != str(value):
            self.run("REPLACE INTO settings VALUES (?, ?)", key, str(value))

    def log(self, who: str, text: str) -> None:
        self.run("INSERT INTO log VALUES (?, ?, ?)", now().isoformat(), who, printable(text, "\n"))

    def announce(self, who: str, text: str) -> None:
        self.run("INSERT INTO announcements VALUES (?, ?, ?)", now().isoformat(), who, text)

    def latest(self, table: str, most: int) -> list[sqlite3.Row]:
        """Of the log or the announcements, the newest first."""
        return self.run(f"SELECT rowid, * FROM {table} ORDER BY rowid DESC LIMIT ?", most)
