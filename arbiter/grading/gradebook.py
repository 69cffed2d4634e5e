"""A class list with a column of grades. All else in it stays as it came."""

import re
from dataclasses import dataclass, field

from arbiter.entries.intake.headings import (
    Columns,
    columns_of,
    known_headings,
    name_in,
    rows_of_people,
)
from arbiter.errors import InputError
from arbiter.grading.grades import Grade
from arbiter.inputs.sheet import Sheet, SheetRow
from arbiter.match.model import Match
from arbiter.match.people import id_key, name_key
from arbiter.text import as_cell, listed, printable

_LAST_COLUMN = "End-of-Line Indicator"  # Brightspace refuses a file with a column after it
_DETAILS = ("note", "version", "win rate", "win rate low", "win rate high")
_UNKNOWN = Grade(notes=("no entry: the run does not know this person",))


@dataclass
class Gradebook:
    """A filled class list, and what the teacher should be told."""

    text: str
    needs_a_look: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def fill_in(
    sheet: Sheet, match: Match, grades: dict[str, Grade], column: str, with_details: bool
) -> Gradebook:
    people = _People(sheet, match, list(grades))
    titles = [column, *(f"{column} {each}" for each in _DETAILS * with_details)]
    book, cells = Gradebook(""), dict[int, list[str]]()
    for row, name in people.entrants:
        grade = grades.get(name or "", _UNKNOWN)
        cells[row.line] = _cells(grade)[: len(titles)]
        if grade.notes:
            team = f", {name}" if name and name not in people.label(row) else ""
            book.needs_a_look.append(f"{people.label(row)}{team}: {'; '.join(grade.notes)}")
    places, added = _places_of(titles, people, book.warnings)
    if people.headings:
        cells[people.headings.line] = titles
    lines = []
    for row in sheet.rows:
        pieces = sheet.pieces(row)
        if row.line in cells or len(pieces) == people.width > 1:
            pieces += [""] * (people.width - len(pieces))
            pieces[added.start : added.start] = [""] * len(added)
            for at, cell in zip(places, cells.get(row.line, ()), strict=False):
                if row is not people.headings or at in added:
                    pieces[at] = sheet.piece_for(cell)
        lines.append(sheet.separator.join(pieces) + "\n")
    book.text = "".join(lines)
    graded = {name for _, name in people.entrants}
    if others := [name for name, each in grades.items() if each.estimate and name not in graded]:
        book.warnings.append(f"nobody in {sheet.path} gets the grade of {listed(others, 20)}")
    return book


def _cells(grade: Grade) -> list[str]:
    estimate = grade.estimate
    rates = (estimate.win_rate, *estimate.win_rate_ci) if estimate else ()
    return [
        f"{grade.points:.2f}".rstrip("0").rstrip("."),
        as_cell(printable("; ".join(grade.notes))),
        str(grade.version or ""),
        *([f"{rate:.4f}" for rate in rates] or [""] * 3),
    ]


def _places_of(
    titles: list[str], people: "_People", warnings: list[str]
) -> tuple[list[int], range]:
    """The column of each title, and the columns that are added."""
    headings = people.headings.cells if people.headings else []
    keys, path = list(map(name_key, headings)), people.sheet.path
    start = headings.index(_LAST_COLUMN) if _LAST_COLUMN in headings else people.width
    new = [title for title in titles if name_key(title) not in keys]
    if keys.count(key := name_key(titles[0])) > 1:
        raise InputError(f"{path} has two columns `{titles[0]}`; rename one")
    if key in keys and keys.index(key) in people.columns_that_name:
        raise InputError(f"--column: `{titles[0]}` says who a row is; give the grades another one")
    if not headings:
        warnings.append(f"{path} has no headings, so the grades are in a last column without one")
    elif titles[0] in new and (near := [h for h in headings if name_key(h).startswith(key)]):
        warnings.append(f"the column `{titles[0]}` is added; to fill `{near[0]}`, name it in full")
    places = [start + new.index(t) if t in new else keys.index(name_key(t)) for t in titles]
    places = [
        at + len(new) * (t not in new and at >= start) for at, t in zip(places, titles, strict=True)
    ]
    return places, range(start, start + len(new))


class _People:
    """The rows that are people. The ids are in the column that has the most of the run's."""

    def __init__(self, sheet: Sheet, match: Match, names: list[str]) -> None:
        self.sheet = sheet
        by_id = {id_key(m.id): name for name in names for m in match.entrant(name).members}
        alone = {name_key(name): name for name in names if not match.entrant(name).members}
        self._by_id = {id_key(name): name for name in alone.values()} | by_id
        self._by_name = alone
        found = known_headings(sheet)
        self.headings: SheetRow | None = found[0] if found else None
        self._columns = found[1] if found else Columns()
        self._id = self._column_of_ids()
        if self.headings is None:
            self._find_headings()
        rows = rows_of_people(sheet, self.headings)
        self.columns_that_name = {self._id, *self._columns.values()}
        rows = [row for row in rows if any(map(row.cell, self.columns_that_name))]
        self.entrants = [(row, self._entrant_of(row)) for row in rows]
        if not any(name for _, name in self.entrants):
            raise InputError(
                f"{sheet.path}: no id or name in it belongs to a bot of this run, which has "
                f"{listed(list(by_id or alone))}. Give a list that has those"
            )
        self.width = max(len(row.cells) for row in [*rows, *filter(None, [self.headings])])

    def _column_of_ids(self) -> int:
        """Small ids also fit a column of points, so the one with an id's heading wins a tie."""
        owners: dict[int, dict[int, str]] = {}
        for row in self.sheet.rows:
            for at, cell in enumerate(row.cells):
                if self._owner(cell):
                    owners.setdefault(at, {})[row.line] = id_key(cell)
        usual = self._columns.get("id", 0)
        hits = {
            at: len(ids)
            for at, ids in owners.items()
            if len({*ids.values()}) == len(ids) or at == usual
        }
        best = [at for at in hits if hits[at] == max(hits.values())]
        if usual in best or not best:
            return usual
        if any(owners[at] != owners[best[0]] for at in best):
            columns = listed([str(at + 1) for at in best])
            problem = f"the columns {columns} could each hold the ids; call the right one `id`"
            raise InputError(f"{self.sheet.path}: {problem}")
        return best[0]

    def label(self, row: SheetRow) -> str:
        name, id = name_in(row, self._columns), row.cell(self._id)
        return f"{name} ({id})" if name and id and name != id else name or id

    def _owner(self, cell: str) -> str | None:
        # Moodle puts a word in the site's language before the id.
        number = re.fullmatch(r"\D{6,}(\d+)", cell)
        keys = (id_key(cell), id_key(number[1]) if number else None)
        return next((self._by_id[key] for key in keys if key in self._by_id), None)

    def _entrant_of(self, row: SheetRow) -> str | None:
        """A run that had no class list knows only its bots' names."""
        words = (self.label(row), name_in(row, self._columns), row.cell(self._id))
        by_name = (self._by_name[key] for key in map(name_key, words) if key in self._by_name)
        return self._owner(row.cell(self._id)) or next(by_name, None)

    def _find_headings(self) -> None:
        """They are in a language that we don't know, or there are none."""
        rows = [row for row in self.sheet.rows if any(row.cells[1:])] or self.sheet.rows
        first, others = rows[0].cell(self._id) if rows else "", [r.cell(self._id) for r in rows[1:]]
        has_digits = any(re.search(r"\d", id) for id in others) and not re.search(r"\d", first)
        if rows and not self._owner(first) and (has_digits or columns_of(rows[0].cells)):
            self.headings, self._columns = rows[0], columns_of(rows[0].cells)
        else:
            self._columns = {"id": 0, "name": 1}
