"""`arbiter serve`: the pages and the API in a thread, and the clerk in the main one."""

import fcntl
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import uvicorn

from arbiter.entries.confinement import check_sandbox
from arbiter.errors import HostError, InputError
from arbiter.files import flocked
from arbiter.server.clerk import Clerk
from arbiter.server.contest import Contest, ContestState
from arbiter.server.practice import house_bots
from arbiter.server.web.app import make_app
from arbiter.server.web.desk import Desk
from arbiter.tournament.observer import Observer
from arbiter.tournament.risks import warn_of_weak_sandbox
from arbiter.venues.choice import VenueOptions, open_venue
from arbiter.watch.server import listen

_IDLE_SECONDS = 300  # longer than a proxy keeps a connection, or we may close one that it is using


def serve(
    path: Path,
    address: tuple[str, int],
    base: str | None,
    where: VenueOptions,
    observer: Observer,
    on_ready: Callable[[str], None],
) -> None:
    """Until a signal. `base` is the address that people use, and `on_ready` gets the local one."""
    contest = Contest(path)
    _check_safe(contest.now(), where, observer)
    with (
        flocked(contest.database.folder, fcntl.LOCK_EX | fcntl.LOCK_NB),
        listen(address[1], address[0]) as listener,
        closing(Clerk(contest, where, observer)) as clerk,
    ):
        clerk.recover()
        if base:
            contest.database.set("url", base)
        desk = Desk(contest, base, clerk.troubles, observer.warn)
        server = uvicorn.Server(
            uvicorn.Config(
                make_app(desk),
                workers=1,
                log_level="error",
                lifespan="off",
                ws="none",
                server_header=False,
                timeout_keep_alive=_IDLE_SECONDS,
            )
        )
        # Reading a large league keeps one thread busy, and each request must wait for it often.
        sys.setswitchinterval(0.001)
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        host = f"[{address[0]}]" if listener.family == socket.AF_INET6 else address[0]
        on_ready(f"http://{host}:{listener.getsockname()[1]}/")
        while thread.is_alive():
            clerk.go_on()
    raise HostError("the web server has stopped")


def _check_safe(state: ContestState, where: VenueOptions, observer: Observer) -> None:
    terms, path = state.terms, state.league.path
    overrides = (i.name for i in terms.items if i.name and not i.says_what_plays)
    for name in ("", *overrides):
        if not terms.settings_for(name, "").terms.sandbox:
            raise InputError(
                f"uploads{name and f' of {name}'} would run unconfined, and could read the seed "
                f"and all else. Set `sandbox: true`, and run `arbiter league update {path} FILE`"
            )
    if where.scheduler is None:
        check_sandbox()
    with open_venue([], state.league.match.players, where, observer.warn):
        pass  # so that a wrong address of a cluster is told at once
    house_bots(state)
    upload = state.bot_for("an upload", path / "upload")
    warn_of_weak_sandbox(state.league.match, [upload], observer.warn)
    if None in (upload.terms.clock.move, upload.terms.clock.bank, upload.terms.clock.start):
        observer.warn(
            "the clock has no limit, so a bot that hangs in a game would stop a job for good"
        )
