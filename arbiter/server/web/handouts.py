"""What an entrant takes home: the starters, and a match file with the contest's terms."""

import io
import zipfile
from dataclasses import asdict

import yaml
from starlette.responses import Response

from arbiter.server.web.desk import Routes, Visit, attachment, not_found
from arbiter.workshop.starters import starter_files, starters

routes = Routes()

_SIZES = ("memory", "stack", "disk")
_ADVICE = """\
# The terms of this contest, to rehearse with:
#   arbiter check mybot --match contest.yaml
#   arbiter run contest.yaml --bot mybot --bot greedy
# Without Linux, set `sandbox: false`.
"""


def starter_names() -> list[str]:
    return [*starters(), *(f"{language}-search" for language in starters(search=True))]


@routes.add("GET", "/starters/{name}.zip", "anyone")
def starter(visit: Visit) -> Response:
    if (name := visit.part("name")) not in starter_names():
        raise not_found("starter")
    language, _, search = name.partition("-")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in starter_files(language, bool(search)).items():
            archive.writestr(str(path), content)
    return attachment(packed.getvalue(), f"{name}.zip")


@routes.add("GET", "/contest.yaml", "anyone")
def rehearsal_file(visit: Visit) -> Response:
    """It names what it lets through, and so has no seed, seal, entrant or path."""
    state = visit.desk.contest.now()
    match, entrant = state.league.setup, visit.person.entrant if visit.person else None
    terms = state.bot_for(entrant or "", state.league.path).terms
    settings = {
        "name": match.name,
        "players": match.players,
        "rules": match.rules._asdict(),
        "duplicate": match.duplicate,
        "on_fault": match.on_fault,
        "clock": {k: "none" if ms is None else f"{ms}ms" for k, ms in asdict(terms.clock).items()},
        "limits": {
            k: f"{n // 1024}KiB" if k in _SIZES else n for k, n in asdict(terms.limits).items()
        },
        "sandbox": True,
        "pause": terms.pause,
        "fresh": terms.fresh,
        "bots": ["greedy", "random"],
    }
    text = _ADVICE + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    return attachment(text.encode(), "contest.yaml")
