"""A cache of the transcripts' digests. It can be deleted, damaged or read-only at any time."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from arbiter.transcript.digest import Digest

_FILE = "index.sqlite"
_TABLE = "digests_1"
"""Renamed whenever a Digest changes shape."""


def stamp_of(transcript: Path) -> str:
    status = os.stat(transcript)
    return f"{status.st_size} {status.st_mtime_ns}"


class Index:
    def __init__(self, folder: Path) -> None:
        self._database: sqlite3.Connection | None = None
        for _ in range(2):
            try:
                self._database = _connect(folder / _FILE)
                return
            except sqlite3.OperationalError:
                return
            except sqlite3.DatabaseError:
                with suppress(OSError):
                    (folder / _FILE).unlink()

    def get(self, key: str, stamp: str) -> Digest | None:
        if self._database:
            with suppress(sqlite3.Error, ValueError, LookupError, TypeError):
                query = f"SELECT digest FROM {_TABLE} WHERE key = ? AND stamp = ?"
                return Digest.from_json(self._database.execute(query, (key, stamp)).fetchone()[0])
        return None

    def put(self, key: str, stamp: str, digest: Digest) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                query = f"REPLACE INTO {_TABLE} VALUES (?, ?, ?)"
                self._database.execute(query, (key, stamp, digest.to_json()))

    def __del__(self) -> None:
        if self._database:
            self._database.close()


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
    try:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (key PRIMARY KEY, stamp, digest)")
    except sqlite3.Error:
        if not path.exists() or os.access(path, os.W_OK):
            database.close()
            raise
    return database
