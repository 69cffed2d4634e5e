"""Making links: for the class list, for newcomers and for staff."""

import secrets
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from arbiter.entries.intake.class_list import MADE_UP
from arbiter.errors import InputError, suggest
from arbiter.league.recording import changing, why_no_name
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import MAX_BOTS
from arbiter.match.people import Entrant, entrant_called, id_key, name_key
from arbiter.runs.league.register import INVITED
from arbiter.server.accounts import (
    Accounts,
    Person,
    PersonKind,
    hash_of_token,
    listed_person,
    new_token,
)
from arbiter.server.contest import Contest, RefusalError
from arbiter.server.database import THE_SERVER
from arbiter.text import is_printable, listed

SIGN_IN_PAGE = "signin.html"
USUAL_CAP = 100
_LONGEST_NAME, _LARGEST_TEAM = 60, 10


class Invitation(NamedTuple):
    """A row of what `league invite` prints."""

    id: str
    name: str
    entrant: str
    token: str


def base_of(url: str) -> str:
    """The address of a server, ending with a slash."""
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or parts.query or parts.fragment or " " in url.strip() or not url.isprintable():
        raise InputError(f"--url: `{url}` is not an address such as https://example.org/pitch/")
    return url.strip().rstrip("/") + "/"


def link_to(base: str, token: str) -> str:
    return f"{base}{SIGN_IN_PAGE}#{token}"


class Invitations:
    """Each method that returns a token has made it just now. It can't be had again."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._database, self._accounts = contest, contest.database, Accounts(contest)

    def for_class_list(self) -> list[Invitation]:
        """For those who never had a link."""
        state = self._contest.now()
        if state.problem or not state.look.members:
            no_list = "the league has no class list; use --new NAME or --open, or add `roster`"
            raise InputError(state.problem or no_list)
        ids = [member.id for own in state.look.members.values() for member in own]
        if twice := [id for id in ids if id_key(id) not in state.people]:
            raise InputError(f"the id {twice[0]} is on two class lists; give each person their own")
        with self._database.transaction():
            people, known = (
                (listed_person(key, state) for key in state.people),
                self._accounts.links(),
            )
            return [self.renew(each) for each in people if each.key not in known]

    def renew(self, person: Person) -> Invitation:
        member = self._contest.now().people.get(person.key.removeprefix("id "))
        id = member[0].id if member and person.kind == "listed" else ""
        return Invitation(id, person.name, person.entrant or "", self._accounts.give_link(person))

    def people_called(self, word: str) -> list[Person]:
        """One person by an id or a name; or else all of an entrant's."""
        state, unlisted = self._contest.now(), self._accounts.unlisted()
        everyone = [*(listed_person(key, state) for key in state.people), *unlisted]
        by_id = [each for each in everyone if each.key in (word, f"id {id_key(word)}")]
        by_name = by_id or [each for each in everyone if name_key(each.name) == name_key(word)]
        if len(by_name) > 1:
            whose = listed([f"`{each.key}` of {each.entrant or 'the staff'}" for each in by_name])
            raise InputError(f"`{word}` could mean {whose}; give one of those")
        entrants = {each.entrant: Entrant() for each in everyone if each.entrant}
        entrant = None if by_name else entrant_called(word, state.aliases, entrants)
        if found := by_name or [each for each in everyone if entrant and each.entrant == entrant]:
            return found
        if entrant and entrant not in state.register.listed:  # the host has entered its bot
            return [Person(_new_key(), "invited", entrant, entrant)]
        advice = suggest(word, [each.name for each in everyone]) if everyone else "there is nobody"
        raise InputError(f"nobody here is called `{word}`; {advice.rstrip('?')}, or use --new")

    def person_called(self, word: str) -> Person:
        first, *others = people = self.people_called(word)
        if others:
            names = listed([each.name for each in people])
            raise InputError(f"{first.entrant} is a team, and a link is for one of {names}")
        return first

    def for_staff(self, name: str) -> Invitation:
        name, staff = _checked(name), (p for p in self._accounts.unlisted() if p.kind == "staff")
        known = next((each for each in staff if name_key(each.name) == name_key(name)), None)
        return self.renew(known or Person(_new_key(), "staff", name))

    def for_new_entrant(self, name: str, kind: PersonKind = "invited") -> Invitation:
        name = _checked(name)
        with self._contest.league_to_change() as league, changing(league) as register:
            state, unlisted = self._contest.now(), self._accounts.unlisted()
            entrants = {each.entrant for each in unlisted if each.kind == "joined"}
            if kind == "joined" and len(entrants) >= int(self._database.setting("cap") or 0):
                raise RefusalError(403, "This contest has no room for more entrants.")
            taken = [*state.aliases, *state.aliases.values(), *state.look.members, *BUILTINS]
            taken += [text for each in unlisted for text in (each.entrant, each.alias)]
            self._check_free(name, taken)
            if problem := why_no_name(register, name, None):
                raise RefusalError(400, problem)
            # Whoever joins chooses a public name. One that the host gives may be a real one.
            is_hidden = kind == "invited" and any(state.aliases.values())
            alias = MADE_UP + secrets.token_hex(4) if is_hidden else None
            register.senders[name] = INVITED
            return self.renew(Person(_new_key(), kind, name, name, alias))

    def for_teammate(self, of: Person, name: str) -> Invitation:
        name = _checked(name)
        with self._database.transaction():
            if of.kind != "joined":
                raise RefusalError(403, "Only the host can change this team.")
            self._check_free(name, ())
            if (
                sum(each.entrant == of.entrant for each in self._accounts.unlisted())
                >= _LARGEST_TEAM
            ):
                raise RefusalError(403, f"A team has at most {_LARGEST_TEAM} people.")
            return self.renew(Person(_new_key(), "joined", name, of.entrant))

    def _check_free(self, name: str, taken: Sequence[str | None]) -> None:
        """Nor may it stand for somebody on the class list, or on the staff."""
        people = self._contest.now().people
        staff = [each.name for each in self._accounts.unlisted() if each.kind == "staff"]
        known = [*taken, *staff, THE_SERVER, *(member.name for member, _ in people.values())]
        is_known = _look_of(name) in map(_look_of, filter(None, known)) or id_key(name) in people
        if is_known or name.startswith(MADE_UP):
            raise RefusalError(409, f"The name {name} can't be used; choose another.")

    def open_link(self, cap: int | None) -> Invitation:
        """An earlier open link stops working."""
        with self._database.transaction():
            self._database.set("open link", hash_of_token(token := new_token()))
            self._database.set(
                "cap", min(MAX_BOTS, cap or int(self._database.setting("cap") or USUAL_CAP))
            )
        return Invitation("", "", "", token)

    def is_open_link(self, token: str) -> bool:
        return self._database.setting("open link") == hash_of_token(token)

    def close_open_link(self) -> None:
        self._database.set("open link", None)


def _new_key() -> str:
    return f"person-{secrets.token_hex(4)}"


def _checked(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not (is_printable(name) and _look_of(name) and len(name) <= _LONGEST_NAME):
        raise RefusalError(
            400, f"A name must be printable text of 1 to {_LONGEST_NAME} characters."
        )
    return name


def _look_of(name: str) -> str:
    """It is the same for names that differ only in case, blanks or marks that can't be seen."""
    return "".join(
        c for c in unicodedata.normalize("NFKC", name).casefold() if c.isprintable() and c != " "
    )
