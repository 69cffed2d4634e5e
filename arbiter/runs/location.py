"""Where runs lie on disk: knowing a run folder, and finding room for a new one."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from arbiter.errors import InputError
from arbiter.files import writing

RUN_FILE = "run.json"
LEAGUE_FILE = "league.json"
RULINGS_FILE = "rulings.json"
REVIEWS_FILE = "reviews.json"
TRANSCRIPTS = "transcripts"
SNAPSHOTS = "snapshots"

_BEFORE_RUN_FILE = (LEAGUE_FILE, f".{LEAGUE_FILE}.draft")


def is_run_folder(path: str | Path) -> bool:
    return all(os.path.exists(os.path.join(path, name)) for name in (RUN_FILE, TRANSCRIPTS))


def why_not_a_run(path: Path) -> str:
    if not path.exists():
        return f"{path}: there is no such run folder"
    runs = sorted(path.glob(f"*/{RUN_FILE}"), key=os.path.getmtime)
    hint = f"; the latest run in it is {runs[-1].parent}" if runs else ""
    return f"{path}: not a run folder, since it holds no {RUN_FILE}{hint}"


@contextmanager
def new_run_folder(out: Path | None, name: str) -> Iterator[Path]:
    """`out`, or else a fresh folder under runs/, which goes again if no run is written to it."""
    if out:
        yield out
        return
    words = "-".join(re.findall(r"[^\W_]+", name.lower()))[:40] or "match"
    stem = f"{words}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in count(1):
        path = Path("runs", stem if attempt == 1 else f"{stem}-{attempt}")
        with writing(path):
            path.parent.mkdir(exist_ok=True)
            with suppress(FileExistsError):
                path.mkdir()
                break
    try:
        yield path
    finally:
        with suppress(OSError):
            os.removedirs(path)


def _is_league(path: Path) -> bool:
    return all(os.path.isfile(path / name) for name in (RUN_FILE, LEAGUE_FILE))


def _holds_only_drafts(path: Path) -> bool:
    """What a command leaves if it is killed before it has written run.json."""
    names = set(os.listdir(path))
    is_begun = f".{RUN_FILE}.draft" in names
    return not names or (is_begun and names <= {f".{RUN_FILE}.draft", *_BEFORE_RUN_FILE})


def check_unused(path: Path) -> None:
    if _is_league(path):
        raise InputError(
            f"{path} already holds a league, which is never written over. Choose another folder, "
            "or go on with `arbiter league play`"
        )
    if (path / RUN_FILE).exists():
        raise InputError(
            f"{path} already holds a run, which is never written over. Choose another folder, "
            "or finish that run with `arbiter resume`"
        )
    if path.exists() and (not path.is_dir() or not _holds_only_drafts(path)):
        raise InputError(f"{path} exists and is not an empty folder; choose another")
