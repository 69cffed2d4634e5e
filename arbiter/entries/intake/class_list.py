"""A class list: its people, and the entrants that they make up alone or in teams."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from arbiter.entries.intake.headings import (
    Columns,
    columns_of,
    known_headings,
    name_in,
    rows_of_people,
)
from arbiter.entries.intake.inbox import Sender
from arbiter.errors import InputError, suggest
from arbiter.inputs.sheet import Sheet, SheetRow
from arbiter.match.model import MAX_NAME
from arbiter.match.people import Member, id_as_meant, id_key, name_key
from arbiter.text import is_printable, listed

MADE_UP = "entrant-"
"""The start of an alias for someone who has none. The rest changes with the class list."""

_SAY_HEADINGS = "call the columns that count `id`, `name` and `alias`"


class _Person(NamedTuple):
    member: Member
    alias: str | None
    team: str
    login: str
    line: int

    @property
    def key(self) -> str:
        return id_key(self.member.id)


@dataclass
class ClassList:
    """The entrants of a list, none of whom has files yet."""

    path: Path
    entrants: list[Sender] = field(default_factory=list)
    """In the order of their aliases, since the order of the bots is public."""
    by_id: dict[str, str] = field(default_factory=dict)
    """The entrant's name for the key of each id, and of each name on GitHub."""
    notes: list[str] = field(default_factory=list)


def read_class_list(
    path: Path, teams: str | None = None, is_in_use: Callable[[str], bool] = lambda id: False
) -> ClassList:
    """`teams` is a heading. `is_in_use` tells whether an id is in the name of some entry."""
    sheet, found = Sheet.read(path), ClassList(path)
    headings, columns = known_headings(sheet) or (None, {"id": 0, "name": 1, "alias": 2})
    rows = rows_of_people(sheet, headings)
    hides_names = False
    if rows and not headings and not _has_no_headings(rows, path, is_in_use):
        # The third column may hold real names, and without it the second would be public.
        if hides_names := any(row.cell(2) for row in rows):
            found.notes.append(
                f"{path}:{rows[0].line} may be headings or a person, so the third column is not "
                f"taken for aliases, and everybody gets a made-up one. Add a row to {_SAY_HEADINGS}"
            )
        del columns["alias"]
    if teams is not None:
        columns["team"] = _column_of_teams(teams, headings, path)
    # GitHub Classroom names each folder after its owner's login.
    is_github = headings and "github" in headings.cell(columns.get("login")).lower()
    logins = columns["login"] if is_github else None
    people = [
        _person(row, columns, row.cell(logins), f"{path}:{row.line}: roster")
        for row in rows
        if any(map(row.cell, columns.values()))
    ]
    if not people:
        raise InputError(f"{path}: roster: it lists nobody; write a row of id and name for each")
    _add_entrants(found, people, hides_names or any(person.alias for person in people))
    found.notes += _notes_on_marks(people, path)
    return found


def _has_no_headings(rows: list[SheetRow], path: Path, is_in_use: Callable[[str], bool]) -> bool:
    """Whether that is clear. It raises if the first row clearly is headings."""
    first, has_digit = rows[0], [bool(re.search(r"\d", row.cell(0))) for row in rows]
    if has_digit[0] or (not columns_of(first.cells) and is_in_use(id_key(first.cell(0)))):
        return True
    if columns_of(first.cells) or (rows[1:] and all(has_digit[1:])):
        problem = f"the headings are {listed(first.cells)}; {_SAY_HEADINGS}"
        raise InputError(f"{path}:{first.line}: roster: {problem}")
    return False


def _column_of_teams(teams: str, headings: SheetRow | None, path: Path) -> int:
    if headings is None:
        raise InputError(f"{path}: teams: the list has no headings, so it has no column `{teams}`")
    keys = list(map(name_key, headings.cells))
    if name_key(teams) not in keys:
        advice = suggest(teams, filter(None, headings.cells))
        raise InputError(f"{path}:{headings.line}: teams: there is no column `{teams}`; {advice}")
    return keys.index(name_key(teams))


def _person(row: SheetRow, columns: Columns, login: str, place: str) -> _Person:
    id, alias, team = (row.cell(columns.get(key)) for key in ("id", "alias", "team"))
    name = name_in(row, columns) or id * ("login" in columns)
    if not (id_key(id) and name):
        raise InputError(f"{place}: a row needs an id and a name, and may then have an alias")
    if not all(is_printable(cell) and len(cell) <= MAX_NAME for cell in (id, name, alias, team)):
        raise InputError(f"{place}: a cell is not printable text of at most {MAX_NAME} characters")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.I):
        raise InputError(
            f"{place}: the spreadsheet has rounded the id to {id}; format that column as "
            "text, and save it again"
        )
    if re.fullmatch(r"[^@ ]+@[^@ ]+\.\w+", alias):
        raise InputError(
            f"{place}: the alias {alias} is an email address, and would be public; change "
            "it, or add the headings `id`, `name` and `alias` above the right columns"
        )
    return _Person(Member(id_as_meant(id), name), alias or None, team, login, row.line)


def _add_entrants(found: ClassList, people: list[_Person], has_aliases: bool) -> None:
    """Names that repeat get the id. If anyone has an alias, everyone gets one."""
    groups: dict[tuple[str, str], list[_Person]] = {}
    for person in people:
        unit = ("team", name_key(person.team)) if person.team else ("id", person.key)
        groups.setdefault(unit, []).append(person)
    _check_unique(found.path, "id", ((each.key, each.line) for each in people))
    firsts = [next((each for each in group if each.alias), None) for group in groups.values()]
    _check_unique(found.path, "alias", ((each.alias, each.line) for each in firsts if each))
    names = Counter(group[0].team or group[0].member.name for group in groups.values())
    secret = _secret_of(people)
    for ((_, key), group), first in zip(groups.items(), firsts, strict=True):
        name = group[0].team or group[0].member.name
        if names[name] > 1 and not group[0].team:
            name = f"{name} ({key})"
        made_up = MADE_UP + hashlib.sha256(f"{key} {secret}".encode()).hexdigest()[:8]
        alias = first.alias if first else made_up if has_aliases else None
        members = tuple(each.member for each in group)
        found.entrants.append(Sender(name, alias, members, is_team=bool(group[0].team)))
        found.by_id |= {each.key: name for each in group}
    for person in (each for each in people if each.login):
        found.by_id.setdefault(id_key(person.login), found.by_id[person.key])
    found.entrants.sort(key=lambda entrant: entrant.alias or entrant.name)
    teams = {
        re.sub(r"\W", "", normalize("NFKC", e.name).casefold()): e.name
        for e in found.entrants
        if e.is_team
    }
    found.notes += [
        f"{found.path} has a team `{each.name}` and another with nearly that name; is that meant?"
        for each in found.entrants
        if each.is_team and each.name not in teams.values()
    ]
    if not has_aliases:
        found.notes.append(f"{found.path} has no aliases, so public pages will show the real names")


def _secret_of(people: list[_Person]) -> str:
    """Keeps classmates from working out who has which made-up alias.

    Its spelling must stay, since the aliases decide the order of the bots, and so a run's games.
    """
    rows = sorted((each.key, each.member.name, each.alias) for each in people)
    spelled = (f"Student(id={id!r}, name={name!r}, alias={alias!r})" for id, name, alias in rows)
    return f"[{', '.join(spelled)}]"


def _check_unique(path: Path, what: str, values: Iterable[tuple[str | None, int]]) -> None:
    lines: dict[str | None, int] = {}
    for value, line in values:
        if (first := lines.setdefault(value, line)) != line:
            problem = f"the {what} {value} is also on line {first}; change one"
            raise InputError(f"{path}:{line}: roster: {problem}")


def _notes_on_marks(people: list[_Person], path: Path) -> list[str]:
    marked = [each for each in people if each.member.id.startswith("#")]
    return [
        f"{path}:{each.line}: {each.member} is taken for a person. To leave a row out, put a "
        "blank after its #"
        for each in (marked if len(marked) < len(people) else ())
    ]
