"""Freeing the disk of what a league no longer needs."""

import os
from contextlib import suppress

from arbiter.entries.store import Store
from arbiter.errors import HostError
from arbiter.files import remove_tree
from arbiter.league.recording import register_of, snapshots_in
from arbiter.runs.folder import RunFolder
from arbiter.runs.location import SNAPSHOTS
from arbiter.runs.stored.side_files import editing


def remove_stray_snapshots(league: RunFolder) -> None:
    """A command that is killed may have copied a snapshot, and not yet recorded it."""
    with editing(league.path), suppress(FileNotFoundError):
        league.read_side_files()
        for name in set(os.listdir(league.path / SNAPSHOTS)) - snapshots_in(register_of(league)):
            remove_tree(league.path / SNAPSHOTS / name)


class HeldSnapshots:
    """Those that a command which plays without end has used in the cache.

    The league has its own copy of each version, so nothing is lost when one goes.
    """

    def __init__(self) -> None:
        self._store, self._held = Store.of_user(), set[str]()

    def keep_only(self, names: set[str]) -> None:
        unused, self._held = self._held - names, names
        for name in unused:
            self._store.release(name)
        if unused:
            with suppress(HostError):
                self._store.clear(only=unused)
