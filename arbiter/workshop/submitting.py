"""`arbiter submit`: sending a bot to a contest's server, and waiting for its verdict."""

import gzip
import io
import os
import tarfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import urllib3

from arbiter.entries.bot_file import is_bot_file, read_bot_file
from arbiter.entries.contents import contents_of
from arbiter.entries.intake.inbox import why_no_entry
from arbiter.entries.intake.kinds import no_such_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import left_out_of
from arbiter.errors import InputError
from arbiter.files import replacing, writing
from arbiter.match.model import Recipe

LINK_VARIABLE = "ARBITER_LINK"
_POLL_SECONDS, _OUTAGE_SECONDS = 0.5, 60


class _UnreachableError(InputError):
    pass


def _link_file() -> Path:
    given = os.environ.get("XDG_CONFIG_HOME", "")
    return Path(
        given if os.path.isabs(given) else os.path.expanduser("~/.config"), "pitch-arbiter", "link"
    )


def known_link() -> str:
    with suppress(OSError):
        return os.environ.get(LINK_VARIABLE) or _link_file().read_text()
    raise InputError(f"give your link with --to, in quotes, or in ${LINK_VARIABLE}")


def remember(link: str) -> None:
    with writing(path := _link_file()):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(link.encode())


def packed(path: Path) -> tuple[str, bytes]:
    """A file's name and content. A folder is packed with the files that its snapshot would have."""
    if not path.exists():
        raise InputError(no_such_entry(path))
    if why_not := why_no_entry(path):
        raise InputError(f"{path} can't be sent: {why_not}")
    if not path.is_dir():
        return path.name, path.read_bytes()
    path, recipe, content = path.resolve(), Recipe(), io.BytesIO()
    for name in filter(is_bot_file, os.listdir(path)):
        recipe = read_bot_file(path / name, str(path / name))[0]
    is_left_out = left_out_of(str(path), recipe, Surroundings(private=(str(_link_file().parent),)))
    with (
        gzip.GzipFile("", "wb", 6, content, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as archive,
    ):
        for name in contents_of(path, is_left_out):
            archive.add(path / name, name, recursive=False, filter=_without_owner)
    return f"{path.name}.tar.gz", content.getvalue()


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


class ContestClient:
    """One person's way to a server."""

    def __init__(self, link: str) -> None:
        address, _, token = link.strip().partition("#")
        if not (
            address.startswith(("http://", "https://"))
            and token
            and token.isascii()
            and token.isprintable()
        ):
            raise InputError(
                "a link looks like https://example.org/signin.html#TOKEN; give all of it"
            )
        is_page = address.endswith((".html", "/"))
        self.base = urljoin(address, ".") if is_page else f"{address}/"
        self._headers = {"Authorization": f"Bearer {token}"}

    @property
    def is_open_to_listeners(self) -> bool:
        parts = urlsplit(self.base)
        return parts.scheme == "http" and parts.hostname not in ("127.0.0.1", "localhost", "::1")

    def ask(self, method: str, path: str, **fields: tuple[str, bytes]) -> Any:
        try:
            # A redirect is not followed, since it could take the token elsewhere.
            answer = urllib3.PoolManager().request(
                method, self.base + path, fields=fields or None, headers=self._headers,
                retries=False, timeout=urllib3.Timeout(connect=15, read=120),
            )  # fmt: skip
        except urllib3.exceptions.HTTPError as error:
            cause = error.__cause__ or error.__context__ or error
            raise _UnreachableError(f"{self.base} can't be reached: {cause}") from None
        problem = f"it answered with the status {answer.status}, and not as a contest's server does"
        with suppress(ValueError, KeyError, TypeError):
            if answer.status < 300:
                return answer.json()
            problem = answer.json()["error"]
        kind = _UnreachableError if answer.status >= 500 else InputError
        raise kind(f"{self.base} has refused that: {problem}")

    def wait_for(self, submission: dict[str, Any], tell: Callable[[str], None]) -> dict[str, Any]:
        """It waits through a restart of the server."""
        said, answered = "", time.monotonic()
        while (state := submission["state"]) in ("queued", "checking"):
            place = f"It is number {submission.get('place')} in the queue."
            if said != (said := place if state == "queued" else "It is being checked."):
                tell(said)
            time.sleep(_POLL_SECONDS if submission.get("place", 0) < 10 else 10 * _POLL_SECONDS)
            try:
                submission = self.ask("GET", f"api/submissions/{submission['id']}")
                answered = time.monotonic()
            except _UnreachableError as error:
                if time.monotonic() > answered + _OUTAGE_SECONDS:
                    raise InputError(
                        f"{error}. Your receipt holds, and your page will have the verdict"
                    ) from None
        return submission
