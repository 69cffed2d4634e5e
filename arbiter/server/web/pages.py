"""The pages: the report's own, live, and those of an entrant and of the staff."""

import zlib
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path, PurePosixPath

from starlette.responses import Response

from arbiter.files import is_locked
from arbiter.report.web.markup import asset, asset_names, policy, render
from arbiter.report.web.site import FRONT_PAGE, Site
from arbiter.runs.location import RUN_FILE
from arbiter.runs.run import Run
from arbiter.server.invitations import SIGN_IN_PAGE
from arbiter.server.web.desk import Routes, Visit, json_answer, not_found
from arbiter.server.web.entrant_api import practice_of
from arbiter.server.web.own_page import entrant_state, entrant_values, staff_state, staff_values
from arbiter.server.web.results import Reading
from arbiter.server.web.staff import entrants_of
from arbiter.watch.server import MEDIA_TYPES

routes = Routes()

_PACKAGE = "arbiter.server.web"
_POLICY = policy("'self'", "'self'", "'self'")


def _number_of(state: object) -> int:
    return zlib.crc32(repr(state).encode(errors="replace"))


def _page(
    visit: Visit, template: str, state: object = None, status: int = 200, **values: object
) -> Response:
    reading = visit.desk.results.latest()
    assert reading.edition is not None
    edition = reading.edition._replace(number=_number_of(state))
    page = render(
        template, _PACKAGE, match=reading.standings.match, edition=edition, policy=_POLICY,
        person=visit.person, audience_notice="", **values,
    )  # fmt: skip
    return Response(page, status, media_type="text/html")


def _own_state(visit: Visit) -> object:
    person, entrant = visit.person, visit.request.query_params.get("entrant")
    if person is None:
        return None
    return entrant_state(visit, visit.entrant) if person.entrant or entrant else staff_state(visit)


@routes.add("GET", "/status", "anyone")
def status(visit: Visit) -> Response:
    desk, reading = visit.desk, visit.desk.results.latest()
    assert reading.edition is not None
    is_own = "own" in visit.request.query_params
    number = _number_of(_own_state(visit)) if is_own else reading.edition.number
    state = "resting" if reading.standings.complete else "playing"
    if not is_locked(desk.contest.path):
        state = "finished" if reading.standings.is_over else "stopped"
    edition = {"run": reading.edition.run, "number": number, "revision": reading.edition.revision}
    return json_answer({"state": state, **edition, "pause_ms": desk.pause_ms()})


@routes.add("GET", f"/{SIGN_IN_PAGE}", "anyone")
def sign_in_page(visit: Visit) -> Response:
    return _page(visit, "signin.html")


@routes.add("GET", "/me.html", "anyone")
def own_page(visit: Visit) -> Response:
    """For staff, it is the staff's page, or that of the entrant whom the address names."""
    if visit.person is None:
        return _page(visit, "signin.html", status=401)
    state = _own_state(visit)
    if visit.person.entrant is None and not visit.request.query_params.get("entrant"):
        return _page(visit, "staff.html", state, **staff_values(visit))
    if visit.person.entrant is None and visit.entrant not in entrants_of(visit):
        raise not_found("entrant")
    return _page(visit, "me.html", state, **entrant_values(visit, visit.entrant))


@routes.add("GET", "/practice/{id}/{path:path}", "signed in")
def practice_page(visit: Visit) -> Response:
    practice, path = practice_of(visit, visit.part("id")), visit.part("path") or FRONT_PAGE
    folder = visit.desk.practices.folder / practice["id"]
    if practice["state"] != "done" or not (folder / RUN_FILE).exists():
        raise not_found("replay, since only the latest finished practices keep theirs")
    with _practice_reading(folder).seen_by(practice["bot"]) as (_, site):
        return _file_of(site, path)


@lru_cache(maxsize=8)
def _practice_reading(folder: Path) -> Reading:
    return Reading(Run.open(folder), None, None)


@routes.add("GET", "/assets/{name}", "anyone")
def static_file(visit: Visit) -> Response:
    if (content := _assets().get(name := visit.part("name"))) is None:
        raise not_found("file")
    return Response(content, media_type=MEDIA_TYPES[PurePosixPath(name).suffix])


@cache
def _assets() -> dict[str, bytes]:
    own = {each.name: each.read_bytes() for each in (files(_PACKAGE) / "assets").iterdir()}
    return own | {name: asset(name).encode() for name in asset_names()}


@routes.add("GET", "/{path:path}", "anyone")
def report_page(visit: Visit) -> Response:
    """An entrant gets their own bot's output with it."""
    reading, path = visit.desk.results.latest(), visit.part("path") or FRONT_PAGE
    if path == FRONT_PAGE:
        return Response(reading.front_page, media_type="text/html")
    with reading.seen_by(visit.person.entrant if visit.person else None) as (_, site):
        return _file_of(site, path)


def _file_of(site: Site, path: str) -> Response:
    if (content := site.file(path)) is not None:
        return Response(content, media_type=MEDIA_TYPES[PurePosixPath(path).suffix])
    if path.endswith(".html") and "/" not in path:
        return Response(site.missing_page(), 404, media_type="text/html")
    raise not_found("page")
