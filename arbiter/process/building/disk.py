"""What a build writes to disk: telling an entrant's excess from the host's full disk."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from time import monotonic

from arbiter.process.program import BotError
from arbiter.process.tree import walk

_LOOK_SECONDS = 0.2
_NEARLY_FULL = 2**20


class DiskWatch:
    """Follows the folder of one build."""

    def __init__(self, folder: str, limit: int) -> None:
        self._folder, self._limit = folder, limit
        self._before = self._size()
        self._look_due, self._least_free = 0.0, self._free()
        self.is_past_limit = False

    def check(self, is_last: bool = False) -> None:
        """Raises BotError. It is cheap to call often."""
        if is_last or monotonic() >= self._look_due:
            began, self._least_free = monotonic(), min(self._least_free, self._free())
            self.is_past_limit = self._size() - self._before > self._limit
            self._look_due = monotonic() + max(_LOOK_SECONDS, 4 * (monotonic() - began))
            if self.is_past_limit:
                limit = f"{self._limit / 2**20:,.0f} MiB"
                raise BotError("limit", f"wrote more than the limit of {limit} (`limits.disk`).")

    def was_short_of_space(self, output: str) -> bool:
        """After a failure. The output alone is no evidence, since a build can print anything."""
        if self.is_past_limit:
            return False
        has_less_than_limit = self._free() + self._size() - self._before < self._limit
        if has_less_than_limit and os.strerror(errno.ENOSPC) in output:
            return True
        try:
            with tempfile.TemporaryFile(dir=os.path.dirname(self._folder), buffering=0) as probe:
                return (
                    self._least_free < _NEARLY_FULL
                    or probe.write(bytes(_NEARLY_FULL)) < _NEARLY_FULL
                )
        except OSError as error:
            return error.errno in (errno.ENOSPC, errno.EDQUOT)

    def _free(self) -> int:
        return shutil.disk_usage(os.path.dirname(self._folder)).free

    def _size(self) -> int:
        size = 0
        for parent, folders, files in walk(self._folder):
            for name in folders + files:
                with suppress(OSError):
                    size += max(4096, 512 * os.lstat(os.path.join(parent, name)).st_blocks)
        return size
