"""A cache of digests, summaries and fits. It can be deleted, damaged or read-only at any time."""

import os
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

_Value = TypeVar("_Value")

_FILE = "index.sqlite"
_TABLE = "digests_5"
"""Renamed whenever a Digest or a Summary changes shape."""
_FAILURES = (sqlite3.Error, ValueError)
"""SQLite's message about a damaged file need not be UTF-8."""


def stamp_of(transcript: Path, schedule: str) -> str:
    status = os.stat(transcript)
    return f"{status.st_size} {status.st_mtime_ns} {schedule}"


class Index:
    """That of one run folder. An entry counts only while its stamp is unchanged."""

    def __init__(self, folder: Path, is_used: bool = True) -> None:
        self._path = folder / _FILE
        self._database: sqlite3.Connection | None = None
        for _ in range(2 if is_used else 0):
            try:
                self._database = _connect(self._path)
                return
            except _FAILURES as error:
                if not self._discard_if_damaged(error):
                    return

    def get(self, key: str, stamp: str, kind: type[_Value]) -> _Value | None:
        if self._database:
            with suppress(*_FAILURES, TypeError):
                query = f"SELECT checksum, digest FROM {_TABLE} WHERE key = ?"
                checksum, text = self._database.execute(query, (key,)).fetchone()
                if checksum == _checksum(key, stamp, text):
                    return msgspec.json.decode(text, type=kind)
        return None

    def has(self, key: str) -> bool:
        """Whether there is an entry, even one that is out of date."""
        if self._database:
            with suppress(*_FAILURES):
                query = f"SELECT 1 FROM {_TABLE} WHERE key = ?"
                return self._database.execute(query, (key,)).fetchone() is not None
        return False

    def forget(self, keys: list[str]) -> None:
        if self._database:
            with suppress(*_FAILURES):
                self._database.executemany(f"DELETE FROM {_TABLE} WHERE key = ?", zip(keys))

    def put(self, key: str, stamp: str, value: object) -> None:
        if self._database:
            query = f"REPLACE INTO {_TABLE} VALUES (?, ?, ?)"
            text = msgspec.json.encode(value).decode()
            try:
                self._database.execute(query, (key, _checksum(key, stamp, text), text))
            except _FAILURES as error:
                self._discard_if_damaged(error)

    def _discard_if_damaged(self, error: Exception) -> bool:
        """A file that is only busy, full or read-only stays."""
        is_damaged = not isinstance(error, sqlite3.OperationalError)
        if is_damaged:
            with suppress(OSError):
                self._path.unlink()
        return is_damaged

    def __del__(self) -> None:
        if self._database:
            self._database.close()


def _checksum(key: str, stamp: str, text: str) -> int:
    """SQLite does not notice a changed byte inside a value."""
    return zlib.crc32(f"{key} {stamp} {text}".encode())


def _connect(path: Path) -> sqlite3.Connection:
    # We never wait for a lock: another program may hold one for hours, and this is only a cache.
    database = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (key PRIMARY KEY, checksum, digest)")
    except _FAILURES as error:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        if not is_busy and (not path.exists() or os.access(path, os.W_OK)):
            database.close()
            raise
    return database
