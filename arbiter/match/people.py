"""The people behind a bot, and what the host knows of their entries."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from arbiter.errors import InputError
from arbiter.text import listed

_NUMBER = re.compile(r"'?(\d+|\d{1,3}(?:[,. ']\d{3})+)(?:[.,]00?)?")


@dataclass(frozen=True)
class Member:
    """A person, with the id and the name that the class list has."""

    id: str
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Entrant:
    """Who stands behind a name. All of this is private."""

    members: tuple[Member, ...] = ()
    notes: tuple[str, ...] = ()
    """What the host should know before grading, such as that the last entry was late."""
    from_version: int | None = None
    """The version that its bot had in the league that it came from."""


def id_as_meant(cell: str) -> str:
    """Without the separators or decimals that a spreadsheet adds to a number."""
    number = _NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1]) if number else cell


def id_key(id: str) -> str:
    """It is the same for all spellings of an id. Spreadsheets drop the zeros in front."""
    plain = id_as_meant(re.sub(r"^(#|participant )", "", id.lower()))
    return (plain.lstrip("0") or "0") if plain.isdecimal() else plain


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def entrant_called(
    word: str, aliases: Mapping[str, str | None], entrants: Mapping[str, Entrant]
) -> str | None:
    """The name of the entrant who has this name or alias, or a member with this id or name.

    `aliases` has every name that has a bot.
    """
    if word in aliases or word in entrants:
        return word
    id, name = id_key(word), name_key(word)
    members = [(team, each) for team, entrant in entrants.items() for each in entrant.members]
    for names in (
        [each for each, alias in aliases.items() if alias == word],
        [team for team, member in members if id_key(member.id) == id],
        [team for team, member in members if name_key(member.name) == name],
    ):
        if len(found := sorted(set(names))) > 1:
            raise InputError(f"`{word}` could mean {listed(found)}; give one of those names")
        if found:
            return found[0]
    return None


def closest_entrant(
    word: str, aliases: Mapping[str, str | None], entrants: Mapping[str, Entrant]
) -> str:
    """The one with the name, alias, member or id that is most like the word. There must be one."""
    words = {text: name for name, alias in aliases.items() for text in (name, alias) if text}
    for name, entrant in entrants.items():
        words |= {text: name for each in entrant.members for text in (each.id, each.name, name)}
    return words[max(words, key=lambda each: _likeness(name_key(word), name_key(each)))]


def _likeness(typed: str, known: str) -> float:
    parts = [known, *re.findall(r"\w+", known)]
    return max(SequenceMatcher(None, typed, part).ratio() for part in parts)


def members_cell(members: Sequence[Member]) -> str:
    return "; ".join(map(str, members))
