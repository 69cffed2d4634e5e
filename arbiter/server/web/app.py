"""The one way in for every request: who asks, whether they may, and what an error becomes."""

import inspect
import math
from collections.abc import Awaitable, Callable
from typing import cast
from urllib.parse import unquote, urlsplit

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from arbiter.errors import HostError, InputError
from arbiter.server.contest import RefusalError
from arbiter.server.web import entrant_api, handouts, pages, signing_in, staff
from arbiter.server.web.desk import Access, Desk, Handler, Visit, json_answer, limited
from arbiter.watch.server import HEADERS

ROUTES = [
    route
    for module in (signing_in, entrant_api, handouts, staff, pages)  # the last takes any path
    for route in module.routes.all
]

_HEADERS = HEADERS | {"Referrer-Policy": "no-referrer"}
_LARGEST_BODY = 2**16
_SIGN_IN = "Open your link again, or send its token as `Authorization: Bearer`."
_READING_THREADS, _WRITING_THREADS = 4, 16
_OWN_PAGE_HEADER = "x-requested-with"


def make_app(desk: Desk) -> ASGIApp:
    # Readers have few threads, since more would only slow each other. No upload waits for them.
    readers, writers = CapacityLimiter(_READING_THREADS), CapacityLimiter(_WRITING_THREADS)
    routes = [
        Route(
            path,
            _guarded(desk, access, handler, readers if method == "GET" else writers),
            methods=[method],
        )
        for method, path, access, handler in ROUTES
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _no_route, 500: _our_fault})
    app.router.redirect_slashes = False
    prefix = unquote(urlsplit(desk.base or "").path).rstrip("/")

    async def without_prefix(scope: Scope, receive: Receive, send: Send) -> None:
        """Some proxies pass the path of --url on, and some take it off."""
        if prefix and scope["path"] == prefix:
            return await RedirectResponse(f"{prefix}/")(scope, receive, send)
        if prefix and scope["path"].startswith(f"{prefix}/"):
            scope = {**scope, "path": scope["path"].removeprefix(prefix)}
        return await app(scope, receive, send)

    return without_prefix


def _guarded(
    desk: Desk, access: Access, handler: Handler, threads: CapacityLimiter
) -> Callable[[Request], Awaitable[Response]]:
    def answer_in_thread(request: Request, body: bytes) -> Response:
        return cast(Response, handler(_admitted(desk, request, access, body)))

    async def answer(request: Request) -> Response:
        try:
            if inspect.iscoroutinefunction(handler):
                response = await handler(await run_in_threadpool(_admitted, desk, request, access))
            else:
                body = b"".join([each async for each in limited(request, _LARGEST_BODY)])
                response = await run_sync(answer_in_thread, request, body, limiter=threads)
        except (RefusalError, ClientDisconnect, InputError, HostError, OSError) as error:
            response = _refusal(desk, error)
        response.headers.update(_HEADERS)
        return cast(Response, response)

    return answer


def _admitted(desk: Desk, request: Request, access: Access, body: bytes = b"") -> Visit:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    session = request.cookies.get(desk.cookie)
    if token:
        person = desk.accounts.by_token(token)
    else:
        person = desk.accounts.by_session(session) if session else None
        # Another site can make a browser send the cookie, but not with a header of its choice.
        is_ours = (
            _OWN_PAGE_HEADER in request.headers
            and request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
        )
        if person and request.method not in ("GET", "HEAD") and not is_ours:
            raise RefusalError(403, "This request did not come from the contest's own pages.")
    if access != "anyone" and person is None:
        raise RefusalError(
            401, "This link does not work. Ask the host for a new one." if token else _SIGN_IN
        )
    if (
        person
        and access in ("entrant", "staff")
        and (access == "staff") != (person.kind == "staff")
    ):
        raise RefusalError(403, f"This is only for {'staff' if access == 'staff' else 'entrants'}.")
    return Visit(desk, request, person, token or None, body)


def _refusal(desk: Desk, error: Exception) -> Response:
    if isinstance(error, RefusalError):
        response = json_answer({"error": str(error)}, error.status)
        if error.retry_seconds is not None:
            response.headers["Retry-After"] = str(max(1, math.ceil(error.retry_seconds)))
        if error.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response
    if isinstance(error, ClientDisconnect):
        return json_answer({"error": "The request was cut short."}, 400)
    # Its words may name the host's files, or other people.
    if desk.troubles.get("the last failed request") != str(error):
        desk.troubles["the last failed request"] = str(error)
        desk.warn(f"a request failed: {error}")
    if any(words in str(error) for words in ("disk is full", "No space left", "quota")):
        return json_answer(
            {"error": "The server's disk is full, so nothing was stored. Try again later."}, 507
        )
    return json_answer(
        {"error": "The server has trouble, and its staff are told. Try again later."}, 503
    )


def _no_route(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 500
    response = json_answer(
        {"error": f"There is no route for {request.method} at this address."}, status
    )
    response.headers.update(_HEADERS)
    return response


def _our_fault(request: Request, error: Exception) -> Response:
    return json_answer({"error": "The server has failed. Its terminal says why."}, 500)
