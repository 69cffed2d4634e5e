"""A CSV file as a spreadsheet saves it, which can be written again with only some cells changed."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from arbiter.errors import InputError
from arbiter.inputs.text import read_text

MAX_SHEET_MIB = 1


@dataclass(frozen=True)
class SheetRow:
    """One row, which may span several lines."""

    line: int
    cells: list[str]
    """Without quotes, and with single blanks between their words."""
    text: str
    """As it is in the file, without the end of its last line."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """All the rows of a file, the empty ones included."""

    path: Path
    separator: str
    rows: list[SheetRow]

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        lines = io.StringIO(read_text(path, MAX_SHEET_MIB)).readlines()
        try:  # a name may hold a comma, so the comma comes last
            ways = [cls(path, separator, _rows(lines, separator)) for separator in "\t;,"]
        except csv.Error as error:
            raise InputError(f"{path}: this is not a CSV file ({error})") from None
        return max(ways, key=lambda sheet: sum(any(row.cells[1:]) for row in sheet.rows))

    def pieces(self, row: SheetRow) -> list[str]:
        """Its cells as they are in the file. Joined by the separator, they give its text."""
        rest = f"[^{self.separator}]*"
        return re.findall(
            rf'( *"(?:[^"]|"")*"{rest}|{rest}){self.separator}', row.text + self.separator
        )

    def piece_for(self, cell: str) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator="\n").writerow([cell])
        return text.getvalue()[:-1] if cell else ""


def _rows(lines: list[str], separator: str) -> list[SheetRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[SheetRow] = []
    for cells in reader:
        text = "".join(lines[rows[-1].line if rows else 0 : reader.line_num]).removesuffix("\n")
        clean = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
        rows.append(SheetRow(reader.line_num, clean, text))
    return rows
