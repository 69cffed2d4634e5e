"""Who may come in. A person has one link, whose token is stored only as a hash."""

import hashlib
import secrets
import sqlite3
import time
from dataclasses import dataclass
from typing import Literal

from arbiter.server.contest import Contest, ContestState

SESSION_SECONDS = 30 * 86400
_SESSIONS_OF_A_PERSON = 20

PersonKind = Literal["listed", "invited", "joined", "staff"]
"""On the class list; invited by the host; came by the open link or a teammate; an assistant."""


@dataclass(frozen=True)
class Person:
    """Somebody who has access now."""

    key: str
    kind: PersonKind
    name: str
    entrant: str | None = None
    """None for staff."""
    alias: str | None = None
    """Of an entrant who is on no class list."""


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_of_token(token: str) -> str:
    """A token is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Accounts:
    """The links and sign-ins of a contest."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._database = contest, contest.database

    def by_token(self, token: str) -> Person | None:
        return self._one("SELECT * FROM people WHERE token_hash = ?", hash_of_token(token))

    def by_session(self, session: str) -> Person | None:
        return self._one(
            "SELECT * FROM people JOIN sessions ON person = key WHERE hash = ? AND began > ?",
            hash_of_token(session),
            time.time() - SESSION_SECONDS,
        )

    def _one(self, query: str, *values: object) -> Person | None:
        rows = self._database.run(query, *values)
        return (
            _with_access(rows[0], self._contest.now()) if rows and rows[0]["token_hash"] else None
        )

    def unlisted(self) -> list[Person]:
        """All who are on no class list, also those whose link was revoked."""
        rows = self._database.run("SELECT * FROM people WHERE kind != 'listed' ORDER BY rowid")
        return [Person(*tuple(row)[:5]) for row in rows]

    def links(self) -> dict[str, bool]:
        """By key, for all who ever had a link: whether it works."""
        rows = self._database.run("SELECT key, token_hash FROM people")
        return {key: token_hash is not None for key, token_hash in rows}

    def give_link(self, person: Person) -> str:
        """Returns its token. The old link and its sign-ins stop working."""
        self._set_token(person, hash_of_token(token := new_token()))
        return token

    def revoke(self, person: Person) -> None:
        self._set_token(person, None)

    def _set_token(self, person: Person, token_hash: str | None) -> None:
        entrant = None if person.kind == "listed" else person.entrant
        row = person.key, person.kind, person.name, entrant, person.alias, token_hash
        self._database.run("DELETE FROM sessions WHERE person = ?", person.key)
        self._database.run("REPLACE INTO people VALUES (?, ?, ?, ?, ?, ?)", *row)

    def begin_session(self, token: str) -> str:
        session, run = new_token(), self._database.run
        with self._database.transaction():
            run(
                "INSERT INTO sessions SELECT ?, key, ? FROM people WHERE token_hash = ?",
                hash_of_token(session), time.time(), hash_of_token(token),
            )  # fmt: skip
            run(
                "DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions JOIN people ON "
                "person = key WHERE token_hash = ? ORDER BY began DESC LIMIT -1 OFFSET ?)",
                hash_of_token(token), _SESSIONS_OF_A_PERSON,
            )  # fmt: skip
        return session

    def end_session(self, session: str) -> None:
        self._database.run("DELETE FROM sessions WHERE hash = ?", hash_of_token(session))


def listed_person(key: str, state: ContestState) -> Person:
    """`key` is that of an id on the class list."""
    member, entrant = state.people[key]
    return Person(f"id {key}", "listed", member.name, entrant)


def _with_access(row: sqlite3.Row, state: ContestState) -> Person | None:
    """The class list decides, as it is now."""
    if row["kind"] == "listed":
        key = row["key"].removeprefix("id ")
        return listed_person(key, state) if key in state.people else None
    return None if row["entrant"] in state.look.members else Person(*tuple(row)[:5])
