"""Whose file is whose, by the ids of a class list."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from arbiter.entries.intake.class_list import ClassList, read_class_list
from arbiter.entries.intake.file_names import FileName
from arbiter.entries.intake.inbox import Inbox, unpacked_archives, why_no_entry
from arbiter.match.people import id_key, name_key
from arbiter.text import listed


def inbox_of_class(paths: list[Path], roster: Path, teams: str | None) -> Inbox:
    inbox = Inbox(passed_over=unpacked_archives(paths))
    paths = [p for p in paths if p not in inbox.passed_over and Path(os.path.realpath(p)) != roster]
    people = read_class_list(roster, teams, lambda id: any(_has_word(p.name, id) for p in paths))
    inbox.notes += people.notes
    owners = Owners(people)
    files: dict[str, list[Path]] = {each.name: [] for each in people.entrants}
    for path in paths:
        names = owners.of(path.name)
        if len(names) == 1 and os.path.exists(path):
            files[names[0]].append(path)
        elif why_not := why_no_entry(path):
            inbox.passed_over[path] = why_not
        else:
            inbox.notes.append(
                f"{path} is unmatched, and does not play: {owners.why_not(path.name)}. To enter "
                "it, rename it so that its owner's id is its only number"
            )
    inbox.senders = [replace(each, files=tuple(files[each.name])) for each in people.entrants]
    return inbox


class Owners:
    """Finds the entrants of a class list in the names of files."""

    def __init__(self, people: ClassList) -> None:
        self._people, self._by_id = people, people.by_id
        self._teams = {name_key(each.name): each.name for each in people.entrants if each.is_team}

    def of(self, file: str) -> list[str]:
        """The names of all the entrants that it could belong to."""
        name = FileName(file)
        # In the names that course sites give, the other numbers are no ids, even if they look it.
        if site := name.moodle:
            owner = self._teams.get(name_key(site[1])) or self._by_number.get(id_key(site[2]))
            return [owner] if owner else []
        if (site := name.canvas) and id_key(site[1]) not in self._by_id:
            if (owner := self._by_number.get(id_key(site[2]))) is None:
                return []
            other = self._by_id.get(id_key(site[3]), owner)
            return [owner] if self._is_named(owner, site[1]) else sorted({owner, other})
        # A browser puts a counter in brackets after the name of a second download.
        return self._in(re.sub(r"\(\d{1,3}\)", "", name.without_dates)) or self._in(
            name.without_dates
        )

    def _in(self, text: str) -> list[str]:
        return sorted({self._by_id[id] for id in self._by_id if _has_word(text, id)})

    def why_not(self, file: str) -> str:
        name, roster = FileName(file), self._people.path.name
        if len(names := self.of(file)) > 1:
            return f"its name has ids of {listed(names)}"
        example = f"{roster}, whose ids are like {next(iter(self._by_id))}"
        if site := name.moodle or name.canvas:
            return (
                f"a course site would put the id where it has {site[2]}, which is not in {example}"
            )
        return f"its name has no id from {example}"

    @cached_property
    def _by_number(self) -> dict[str, str]:
        """Moodle puts a word in the site's language before every id, but not in a file's name."""
        parts = [re.fullmatch(r"(\D+)(\d+)", id) for id in self._by_id]
        numbers = {id_key(each[2]): self._by_id[each[0]] for each in parts if each}
        words = {each[1] if each else None for each in parts}
        return self._by_id | (numbers if len(words) == 1 else {})

    def _is_named(self, entrant: str, text: str) -> bool:
        members = next(each.members for each in self._people.entrants if each.name == entrant)
        words = _words([entrant, *(each.name for each in members)])
        return any(word in "".join(_words([text])) for word in words)


def _has_word(text: str, id: str) -> bool:
    whole_word = rf"(?<![^\W_])0*{re.escape(id)}(?![^\W_])"
    return id in text.lower() and bool(re.search(whole_word, text, re.I))


def _words(texts: Iterable[str]) -> list[str]:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", " ".join(texts).casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
