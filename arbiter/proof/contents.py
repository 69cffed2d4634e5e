"""What a revealed site holds besides the copy of the run."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import arbiter
from arbiter.report.standings_data import standings_json
from arbiter.report.web.site import Site
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import SideFile
from arbiter.views.audience import REVEALED
from arbiter.views.run import Views

PROOF = "proof"
STANDINGS_FILE = "standings.json"
FILE_LIST = "files.txt"
"""No page links to the proof or the replays, so a copy from a web host needs their names."""

_SOURCES = (".py", ".html", ".js", ".css")


@dataclass
class Making(SideFile):
    """How the pages were made from the copy."""

    file_name = "site.json"
    format_version = 1

    build: str = ""
    """The hash of the arbiter's own source. Another build may make other pages."""
    excluded: list[str] = field(default_factory=list)


def revealed_site(copy: Run, making: Making) -> Site:
    return Site(Views(copy, making.excluded).of(REVEALED), all_replays=True)


def standings_file(site: Site) -> bytes:
    return standings_json(site.standings).encode()


@cache
def this_build() -> str:
    digest = hashlib.sha256()
    for path in sorted(_files_in(Path(arbiter.__file__).parent)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:32]


def _files_in(package: Path) -> Iterator[Path]:
    return (path for path in package.rglob("*") if path.suffix in _SOURCES)
