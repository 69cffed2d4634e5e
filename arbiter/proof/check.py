"""`verify SITE`: checking a revealed site, with nothing but the site and the commitment."""

import json
import math
import os
import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import msgspec

from arbiter.errors import InputError
from arbiter.match.seal import commitment_to
from arbiter.proof.contents import (
    FILE_LIST,
    PROOF,
    STANDINGS_FILE,
    Making,
    revealed_site,
    this_build,
)
from arbiter.report.standings_data import standings_json
from arbiter.report.web.site import FRONT_PAGE, Site
from arbiter.results.archive import Archive
from arbiter.results.verification import verify_games
from arbiter.runs.folder import RunFolder
from arbiter.runs.location import RULINGS_FILE, RUN_FILE
from arbiter.runs.run import Run
from arbiter.runs.stored.encoding import NewerFileError
from arbiter.text import counted, listed
from arbiter.views.standings import Standings

_ROUNDING = 2e-4  # the last digit of a rating may differ between machines
_MOST_PAGES = 10


@dataclass
class SiteCheck:
    """What `verify` found on a site."""

    games: int = 0
    mismatches: list[str] = field(default_factory=list)
    """Each begins with its place."""
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The bots whose games the host does not count."""
    unchecked_pages: Standings | None = None
    """The true standings, if another build made the pages and they can't be compared."""


def is_revealed_site(path: Path) -> bool:
    return (path / PROOF / RUN_FILE).exists() or (path / PROOF / Making.file_name).exists()


def check_site(path: Path, commitment: str) -> SiteCheck:
    commitment = "".join(commitment.split()).lower()
    if not re.fullmatch("[0-9a-f]{64}", commitment):
        raise InputError("--commitment must be the 64 hex digits that `arbiter seal` printed")
    if path.name in (FRONT_PAGE, PROOF) and not is_revealed_site(path):
        path = path.parent
    if not is_revealed_site(path):
        raise InputError(
            f"{path} is not a revealed site, since it has no {PROOF}/{RUN_FILE}. The host writes "
            "one with `arbiter report --public --reveal`; copy all of it, as its "
            f"{FILE_LIST} lists it"
        )
    found = SiteCheck()
    try:
        making, archive = Making.read(path / PROOF), Archive(path / PROOF, uses_index=False)
        assert archive.run is not None
        found.mismatches = _of_draw(archive.run, commitment) or _of_games(archive, found)
        found.mismatches += _of_names(archive.run, making)
        if not found.mismatches:
            _check_results(path, revealed_site(archive.run, making), making, found)
    except NewerFileError:
        raise
    except InputError as error:
        found.mismatches.append(str(error))
    return found


def _of_draw(run: Run, commitment: str) -> list[str]:
    place = run.folder.path / RUN_FILE
    if commitment_to(run.match.field.seed) != commitment:
        return [f"{place}: the seed `{run.match.seed}` is not the one of this commitment"]
    if run.match.deals:
        return [f"{place}: it has fixed deals, which do not come from the seed"]
    if table := _first_undrawn_table(run.folder):
        return [f"{place}: table {table} of the schedule is not the one that the seed draws"]
    return []


def _first_undrawn_table(folder: RunFolder) -> int | None:
    """Its number, from 1. Rounds that follow from results are checked by `first_wrong_round`."""
    if folder.rounds.follow_from_results:
        return None
    whole = (msgspec.structs.replace(table, cut=()) for table in folder.tables)
    pairs = enumerate(zip_longest(whole, folder.rounds.drawn(folder.field_after)), 1)
    return next((number for number, (stored, drawn) in pairs if stored != drawn), None)


def _of_games(archive: Archive, found: SiteCheck) -> list[str]:
    run, verified = archive.run, verify_games(archive)
    assert run is not None
    found.games, folder = verified.games, run.folder
    found.warnings += archive.stray_warnings()
    if verified.problems:
        return list(map(str, verified.problems))
    if verified.wrong_round:
        return [f"{folder.path / RUN_FILE}: {verified.wrong_round.problem}"]
    if cut := sum(table.games - table.games_due for table in folder.tables):
        found.warnings.append(
            f"{counted(cut, 'scheduled game')} of this league had a bot that no longer started, "
            "and so were not played. That is the host's word"
        )
    if run.is_complete():
        return []
    short = (unit for unit in folder.units() if run.transcripts.games_missing(unit))
    return [f"{folder.transcript(unit)}: scheduled games are missing" for unit in short] or [
        f"{folder.path / RUN_FILE}: the last rounds are missing"
    ]


def _of_names(run: Run, making: Making) -> list[str]:
    names = {
        Making.file_name: making.excluded,
        RULINGS_FILE: [each.name for each in run.folder.rulings.disqualified],
    }
    return [
        f"{run.folder.path / file}: no bot in this run is named `{name}`"
        for file, own in names.items()
        for name in own
        if not run.match.bots_named(name)
    ]


def _check_results(path: Path, site: Site, making: Making, found: SiteCheck) -> None:
    file = path / PROOF / STANDINGS_FILE
    try:
        published = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        raise InputError(f"{file}: it is missing, or is not JSON") from None
    found.left_out = site.standings.excluded
    is_same_build = making.build == this_build()
    true = json.loads(standings_json(site.standings))
    if difference := _difference(published, true, "", may_have_more=not is_same_build):
        found.mismatches.append(f"{file}: {difference}")
    pages = list(
        filter(None, (_of_page(path / name, b"".join(made)) for name, made in site.files()))
    )
    if is_same_build:
        found.mismatches += pages[:_MOST_PAGES]
    elif pages:
        found.unchecked_pages = site.standings
        found.warnings.append(
            f"the pages are not checked: they differ from those that this pitch-arbiter makes, and "
            f"{PROOF}/{Making.file_name} says that another version made them. Compare them with "
            "the standings below, or verify with the host's version"
        )
    if not pages and (others := _other_files(path, site)):
        found.warnings.append(
            f"these files are not the arbiter's, so not checked: {listed(others)}"
        )


def _other_files(path: Path, site: Site) -> list[str]:
    """Hidden files and folders, such as .git, are no pages."""
    ours, found = {FILE_LIST, PROOF, *site.paths()}, list[str]()
    for parent, folders, files in os.walk(path):
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(path).parts)
        for names in (folders, files):
            names[:] = [name for name in names if name[0] != "." and prefix + name not in ours]
        found += (prefix + name for name in files)
    return sorted(found)


def _difference(published: object, true: object, key: str, may_have_more: bool) -> str | None:
    """A later arbiter may have more keys, but it changes none."""
    parts: list[tuple[object, object, str]]
    if isinstance(published, dict) and isinstance(true, dict):
        names = dict.fromkeys([*published, *([] if may_have_more else true)])
        parts = [(published.get(name), true.get(name), f"{key}.{name}") for name in names]
    elif isinstance(published, list) and isinstance(true, list):
        parts = [(*two, f"{key}[{at}]") for at, two in enumerate(zip_longest(published, true))]
    elif published == true or (
        isinstance(published, float)
        and isinstance(true, float)
        and math.isclose(published, true, abs_tol=_ROUNDING)
    ):
        return None
    else:
        was, due = (json.dumps(each)[:80] for each in (published, true))
        return f"`{key.lstrip('.')}` is {was}, but the games give {due}"
    return next(filter(None, (_difference(*each, may_have_more) for each in parts)), None)


def _of_page(path: Path, made: bytes) -> str | None:
    if not path.is_file():
        return f"{path}: this file is missing"
    # Git may change the ends of lines, when it copies a site to Windows.
    lines = zip_longest(path.read_bytes().splitlines(), made.splitlines())
    line = next((number for number, (was, due) in enumerate(lines, 1) if was != due), None)
    return f"{path}:{line}: this is not what the games give" if line else None
