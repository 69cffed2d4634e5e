"""The server of `watch`. It answers on loopback, from memory: no URL ever names a file."""

import errno
import os
import socket
from pathlib import PurePosixPath

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arbiter.errors import ArbiterError, InputError
from arbiter.report.web.site import FRONT_PAGE
from arbiter.watch.live import LiveSite

LOOPBACK = "127.0.0.1"

_NICENESS = 10
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Cache-Control": "no-store",
    # The data files are scripts. Without this header, any other site could load and read them.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(f"--host: {host} is no address of this machine") from None
        why = "is in use" if error.errno == errno.EADDRINUSE else "can't be opened by this user"
        raise InputError(
            f"port {port} {why}; choose another with --port, or any free one with --port 0"
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def serve(site: LiveSite, listener: socket.socket) -> None:
    """Until a signal, which is raised again once the server has stopped."""

    def tell_status(_: Request) -> Response:
        return JSONResponse(site.status()._asdict() | site.edition._asdict(), 200, HEADERS)

    def answer(request: Request) -> Response:
        path = request.path_params["path"] or FRONT_PAGE
        try:
            content = site.file(path, request.query_params.get("run"))
        except (ArbiterError, OSError):
            problem = "This part of the run can't be read; `arbiter verify` says why."
            return Response(problem, 500, HEADERS, "text/plain")
        if content is None and path.endswith(".html") and "/" not in path:
            return Response(site.missing_page(), 404, HEADERS, MEDIA_TYPES[".html"])
        if content is None:
            return Response("The report has no such page.", 404, HEADERS, "text/plain")
        kind = MEDIA_TYPES.get(PurePosixPath(path).suffix, "text/plain")
        return Response(content, 200, HEADERS, kind)

    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    routes = [Route("/status", tell_status), Route("/{path:path}", answer)]
    app = Starlette(routes=routes, middleware=[hosts])
    config = uvicorn.Config(
        app,
        workers=1,  # or it would read WEB_CONCURRENCY, which is meant for other servers
        log_level="error",
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=5,
    )
    config.load()
    os.nice(_NICENESS)
    uvicorn.Server(config).run([listener])
