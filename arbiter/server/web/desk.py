"""What every route can use, and how a route says who may ask it."""

import json
import time
from collections import Counter, deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import quote

import msgspec
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from arbiter.errors import InputError
from arbiter.server.accounts import Accounts, Person
from arbiter.server.contest import Contest, RefusalError
from arbiter.server.invitations import Invitations
from arbiter.server.practice import Practices
from arbiter.server.uploads import Uploads
from arbiter.server.web.results import LiveResults

Access = Literal["anyone", "signed in", "entrant", "staff"]

_Body = TypeVar("_Body")
_PAUSE_MS_A_PAGE = 30


class _Number(IntegerConvertor):
    regex = "[0-9]{1,12}"


register_url_convertor("number", _Number())


class Desk:
    """One server's parts."""

    def __init__(
        self,
        contest: Contest,
        base: str | None,
        troubles: dict[str, str],
        warn: Callable[[str], None],
    ) -> None:
        self.contest, self.database, self.base = contest, contest.database, base
        self.accounts, self.invitations = Accounts(contest), Invitations(contest)
        self.uploads, self.practices = Uploads(contest), Practices(contest)
        self.results, self.troubles, self.warn = LiveResults(contest.path, warn), troubles, warn
        # Browsers send one host's cookies to all its ports.
        self.cookie = f"pitch-{self.database.setting('id')}"
        self.uploading = Counter[str]()
        self._polls: deque[tuple[float, int]] = deque(maxlen=2000)

    def pause_ms(self) -> int:
        """How long a live page should wait before it asks again. It grows with their number."""
        now = time.monotonic()
        recent = takewhile(lambda poll: poll[0] > now - 10, reversed(list(self._polls)))
        pages = sum(pause for _, pause in recent) / 10_000
        self._polls.append((now, pause := round(min(10_000, max(1000, pages * _PAUSE_MS_A_PAGE)))))
        return pause


@dataclass(frozen=True)
class Visit:
    """A request that has passed its route's check of access."""

    desk: Desk
    request: Request
    person: Person | None
    token: str | None
    body: bytes = b""

    @property
    def who(self) -> Person:
        assert self.person is not None
        return self.person

    @property
    def entrant(self) -> str:
        """The person's own; or for staff, the one that the address names."""
        if self.who.entrant is None and not self.request.query_params.get("entrant"):
            raise RefusalError(
                403, "Staff have no entries. To see an entrant's, add ?entrant=NAME."
            )
        return self.who.entrant or self.request.query_params["entrant"]

    def may_see(self, entrant: str) -> bool:
        return self.who.kind == "staff" or self.who.entrant == entrant

    def part(self, name: str) -> Any:
        return self.request.path_params[name]

    def json(self, kind: type[_Body]) -> _Body:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise RefusalError(
                400, f"The request's JSON is not as it should be: {error}."
            ) from None


Handler = Callable[[Visit], Response | Awaitable[Response]]


@dataclass
class Routes:
    """The routes of one module."""

    all: list[tuple[str, str, Access, Handler]] = field(default_factory=list)

    def add(self, method: str, path: str, access: Access) -> Callable[[Handler], Handler]:
        """A handler that is a coroutine reads the body itself. Any other runs in a thread."""

        def register(handler: Handler) -> Handler:
            self.all.append((method, path, access, handler))
            return handler

        return register


def json_answer(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content) + "\n", status, media_type="application/json")


def not_found(what: str) -> RefusalError:
    return RefusalError(404, f"There is no such {what}.")


async def limited(
    request: Request, most: int, problem: str = "The request is too large."
) -> AsyncGenerator[bytes, None]:
    """Its body. One that is too large is refused before it is all read."""
    if int(request.headers.get("content-length", 0)) > most:
        raise RefusalError(413, problem)
    async for chunk in request.stream():
        if (most := most - len(chunk)) < 0:
            raise RefusalError(413, problem)
        yield chunk


@contextmanager
def refusing() -> Iterator[None]:
    """For work whose errors the asker may read."""
    try:
        yield
    except RefusalError:
        raise
    except InputError as error:
        raise RefusalError(400, str(error)) from None


def attachment(content: bytes | Path, name: str) -> Response:
    """A browser saves it, and never shows or runs it."""
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}",
        "Content-Security-Policy": "sandbox",
    }
    if isinstance(content, Path):
        return FileResponse(content, headers=headers, media_type="application/octet-stream")
    return Response(content, headers=headers, media_type="application/octet-stream")
