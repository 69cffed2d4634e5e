"""The routes of an entrant: submissions, the active version, games and practice."""

import json
import sqlite3
from itertools import islice
from typing import Annotated, Any

import msgspec
from python_multipart.exceptions import FormParserError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.responses import Response

from arbiter.inputs.times import now, spoken
from arbiter.league.decisions import use_version
from arbiter.report.export import export_game, own_output
from arbiter.results.game_row import GameRow
from arbiter.server.contest import RefusalError
from arbiter.server.uploads import megabytes, receipt_of
from arbiter.server.web.desk import (
    Routes,
    Visit,
    attachment,
    json_answer,
    limited,
    not_found,
    refusing,
)
from arbiter.views.run import RunView

routes = Routes()

_GAMES_A_PAGE = 100
_FORM_BYTES = 2**12  # what a form adds to its file
_UPLOADS_AT_ONCE = 8
_CAN_PLAY = ("accepted", "unchanged", "late")


class _Choice(msgspec.Struct):
    version: int


class _PracticeWish(msgspec.Struct, forbid_unknown_fields=True):
    against: list[str]
    games: Annotated[int, msgspec.Meta(ge=1, le=10**7)] = 100
    version: int | None = None
    submission: str | None = None
    """The id of one that is late, and so has no version."""


@routes.add("POST", "/api/submissions", "entrant")
async def upload(visit: Visit) -> Response:
    desk, request, entrant = visit.desk, visit.request, visit.entrant
    size = max(0, int(request.headers.get("content-length", 0)) - _FORM_BYTES)
    await run_in_threadpool(desk.uploads.check_allowed, entrant, size)
    most = (await run_in_threadpool(desk.contest.now)).terms.uploads.size
    if desk.uploading[entrant] >= _UPLOADS_AT_ONCE:
        raise RefusalError(429, "Your other uploads are still on their way.", 10)
    body = limited(request, most + _FORM_BYTES, f"An upload may have at most {megabytes(most)}.")
    desk.uploading[entrant] += 1
    try:
        if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise MultiPartException("it is not multipart/form-data")
        form = await MultiPartParser(request.headers, body, max_files=1, max_fields=10).parse()
    except (MultiPartException, FormParserError, LookupError) as error:
        raise RefusalError(400, f"Send one file in the multipart field `file`: {error}") from None
    finally:
        desk.uploading[entrant] -= 1
    try:
        if not isinstance(file := form.get("file"), UploadFile) or not file.filename:
            raise RefusalError(400, "Send one file, with its name, in the multipart field `file`.")
        id = await run_in_threadpool(desk.uploads.take, visit.who, file.filename, file.file, now())
    finally:
        await form.close()
    return json_answer(await run_in_threadpool(_submission, visit, id), 202)


@routes.add("GET", "/api/submissions", "signed in")
def submissions(visit: Visit) -> Response:
    return json_answer(visit.desk.uploads.submissions_of(visit.entrant))


@routes.add("GET", "/api/submissions/{id}", "signed in")
def submission(visit: Visit) -> Response:
    return json_answer(_submission(visit, visit.part("id")))


def _submission(visit: Visit, id: str) -> dict[str, Any]:
    desk = visit.desk
    owners = [row["entrant"] for row in filter(None, [desk.uploads.get(id)])]
    owners = owners or [e.entrant for e in desk.contest.now().register.submissions if e.id == id]
    own = desk.uploads.submissions_of(owners[0]) if owners and visit.may_see(owners[0]) else []
    if found := next((each for each in own if each["id"] == id), None):
        return found
    raise not_found("submission")


@routes.add("GET", "/api/submissions/{id}/checks", "signed in")
def checks(visit: Visit) -> Response:
    return json_answer(visit.desk.uploads.checks_of(_submission(visit, visit.part("id"))["id"]))


@routes.add("GET", "/api/submissions/{id}/file", "signed in")
def file_sent(visit: Visit) -> Response:
    uploads = visit.desk.uploads
    if (row := uploads.get(_submission(visit, visit.part("id"))["id"])) is None:
        raise RefusalError(
            404, "This entry came through the host, so the server has no copy of it."
        )
    receipt = receipt_of(row)
    return attachment(uploads.path_of(receipt.id, receipt.file), receipt.file)


@routes.add("PUT", "/api/active", "entrant")
def choose_version(visit: Visit) -> Response:
    version, entrant, state = visit.json(_Choice).version, visit.entrant, visit.desk.contest.now()
    if not 0 < version <= len(state.register.indices_of(entrant)):
        raise RefusalError(404, f"You have no version {version}.")
    if barred := state.why_barred(entrant):
        raise RefusalError(403, f"{entrant} is {barred}, and only the host can change that.")
    if (deadline := state.deadline_of(entrant)) and now() > deadline:
        raise RefusalError(403, f"The deadline was {spoken(deadline)}, so your version is fixed.")
    with refusing(), visit.desk.contest.league_to_change() as league:
        use_version(league, f"{entrant}@{version}")
    visit.desk.results.hurry()
    return json_answer({"version": version})


@routes.add("GET", "/api/games", "signed in")
def games(visit: Visit) -> Response:
    """The latest first. `?before=N` gives the next page."""
    before = visit.request.query_params.get("before", "0")
    if not (before.isascii() and before.isdecimal() and len(before) < 12):
        raise RefusalError(400, "`before` must be the number of a game.")
    with visit.desk.results.latest().seen_by(visit.entrant) as (view, _):
        rows = islice(view.latest_rows(view.own_bots, int(before) or None), _GAMES_A_PAGE)
        return json_answer([_game_json(row, view) for row in rows])


def _game_json(row: GameRow, view: RunView) -> dict[str, Any]:
    match = view.standings.match
    seating = row.lineup * (match.players // len(row.lineup))
    return {
        "game": row.number,
        "board": row.board,
        "bots": [match.bots[bot].plain_name for bot in seating],
        "versions": [match.bots[bot].who.version for bot in seating],
        "own_seats": [seat for seat, bot in enumerate(seating) if bot in view.own_bots],
        "places": row.places,
        "scores": row.scores,
        "end": row.end,
        "faults": [{"seat": each.seat, "kind": each.kind} for each in row.faults],
    }


@routes.add("GET", "/api/games/{game:number}", "signed in")
def game(visit: Visit) -> Response:
    with visit.desk.results.latest().seen_by(visit.entrant) as (view, _):
        if (seen := view.game(visit.part("game"))) is None:
            raise not_found("game yet. A game is shown once its board has all its games")
        return json_answer(export_game(seen, with_remarks=True) | {"output": own_output(seen)})


@routes.add("GET", "/api/games/{game:number}/file", "signed in")
def game_file(visit: Visit) -> Response:
    with visit.desk.results.latest().seen_by(visit.entrant) as (view, _):
        if (text := view.transcript(number := visit.part("game"))) is None:
            raise not_found("game of yours")
    return attachment(text.encode(errors="surrogateescape"), f"game-{number}.txt")


@routes.add("POST", "/api/practice", "entrant")
def practise(visit: Visit) -> Response:
    wish, entrant = visit.json(_PracticeWish), visit.entrant
    version: int | str | None = wish.version
    if wish.submission is not None:
        if (sent := _submission(visit, wish.submission))["state"] not in _CAN_PLAY:
            raise RefusalError(409, f"That submission is {sent['state']}, so it can't play.")
        version = sent["version"] or f"late-{wish.submission}"
    bot = None if version is None else f"{entrant}@{version}"
    id = visit.desk.practices.ask(entrant, bot, wish.against, wish.games)
    return json_answer(practice_json(practice_of(visit, id)), 202)


@routes.add("GET", "/api/practice/{id}", "signed in")
def practice(visit: Visit) -> Response:
    return json_answer(practice_json(practice_of(visit, visit.part("id"))))


def practice_of(visit: Visit, id: str) -> sqlite3.Row:
    row = visit.desk.practices.get(id)
    if row is None or not visit.may_see(row["entrant"]):
        raise not_found("practice")
    return row


def practice_json(row: sqlite3.Row) -> dict[str, Any]:
    return {key: row[key] for key in ("id", "state", "bot", "games", "verdict")} | {
        "against": json.loads(row["against"]),
        "standings": row["standings"] and json.loads(row["standings"])["standings"],
    }


@routes.add("GET", "/api/standings", "anyone")
def standings(visit: Visit) -> Response:
    return Response(visit.desk.results.latest().json, media_type="application/json")
