"""Whether a game that has ended may now be shown differently."""

import zlib
from pathlib import Path

from arbiter.files import stamps_of
from arbiter.runs.location import REVIEWS_FILE, RULINGS_FILE


def revision_of(run: Path) -> int:
    """It changes with each review and each ruling. Take it before the run is read."""
    stamps = stamps_of([run / RULINGS_FILE, run / REVIEWS_FILE])
    return zlib.crc32(repr(list(stamps.values())).encode())
