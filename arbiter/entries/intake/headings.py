"""The headings of a class list, and which of its rows are people."""

import re
from collections.abc import Sequence

from arbiter.inputs.sheet import Sheet, SheetRow

_HEADINGS = {
    "id": r"(student |user |participant |canvas )?(id( number)?|number|identifier)"
    r"|org ?defined ?id|id nummer|kennung|matrikelnummer",
    "name": r"(full |student |vollständiger )?name|student",
    "first": r"(first|given) ?name|vorname",
    "last": r"(last|family|sur) ?name|nachname",
    "login": r"(github )?user ?name",
    "alias": r"alias|nickname|pseudonym|public name",
}
_NAMES = {"name", "first", "last", "login"}
_NO_PERSON = "Points Possible"  # a row of Canvas's gradebook

Columns = dict[str, int]
"""Where each of id, name, first, last, login and alias is."""


def columns_of(cells: Sequence[str]) -> Columns:
    columns: Columns = {}
    for at, cell in enumerate(cells):
        for key, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, re.sub(r"[\s_-]+", " ", cell.lower())):
                columns.setdefault(key, at)
    if "name" in columns and "first" in columns and "last" not in columns:
        columns["last"] = columns.pop("name")  # as in "Name, Vorname"
    return columns


def known_headings(sheet: Sheet) -> tuple[SheetRow, Columns] | None:
    """The first row that names an id and a name. Whatever is above it is a title."""
    for row in sheet.rows:
        columns = {} if row.cell(0).startswith("#") else columns_of(row.cells)
        if "login" in columns and columns.keys() & _NAMES - {"login"}:
            columns.setdefault("id", columns["login"])
        if "id" in columns and columns.keys() & _NAMES:
            return row, columns
    return None


def rows_of_people(sheet: Sheet, headings: SheetRow | None) -> list[SheetRow]:
    rows = [row for row in sheet.rows if any(row.cells) and _NO_PERSON not in row.cells]
    rows = [row for row in rows if not headings or row.line > headings.line]
    are_all_marked = all(row.cell(0).startswith("#") for row in rows)
    return [row for row in rows if not _is_remark(row, are_all_marked)]


def _is_remark(row: SheetRow, are_all_marked: bool) -> bool:
    """Brightspace puts a # before each id."""
    first = row.cell(0)
    if not first.startswith("#"):
        return first.lower().startswith("sep=")
    return not (any(row.cells[1:]) and (are_all_marked or re.fullmatch(r"#\S*\d\S*", first)))


def name_in(row: SheetRow, columns: Columns) -> str:
    first, last, login = (row.cell(columns.get(key)) for key in ("first", "last", "login"))
    return row.cell(columns.get("name")) or f"{first} {last}".strip() or login.removeprefix("#")
