"""The console that every view prints to, and the style that all tables share."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.segment import Segment, Segments
from rich.table import Table

_ENDLESS = 10_000
_GAP = "  "


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console(stderr: bool = False) -> Console:
    """A console without markup, so that names and remarks are plain text.

    Lines are not cut when the output goes to a pipe.
    """
    made = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = _ENDLESS
    return made


def print_table(
    out: Console, headings: Sequence[str], rows: Iterable[Sequence[str]], names_at: int | None
) -> None:
    """Print a table. One column holds names, and wraps if needed; the others hold figures.

    Without such a column, all hold text.
    """
    rows = list(rows)
    widths = [max(map(cell_len, cells)) for cells in zip(headings, *rows, strict=True)]
    are_left = [names_at in (column, None) for column in range(len(headings))]
    fits = sum(widths) + len(_GAP) * (len(widths) - 1) <= out.width
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, fits, 0, 0))
    for heading, width, is_left in zip(headings, widths, are_left, strict=True):
        justify: JustifyMethod = "left" if is_left else "right"
        table.add_column(heading, justify=justify, overflow="fold", width=width if fits else None)
    for row in () if fits else rows:
        table.add_row(*row)
    out.print(table)
    if fits:  # nothing wraps, and rich would take seconds over the cells of a large league
        lines = (_GAP.join(map(_padded, row, widths, are_left)) + "\n" for row in rows)
        out.print(Segments(map(Segment, lines)), end="")


def _padded(cell: str, width: int, is_left: bool) -> str:
    blanks = " " * (width - cell_len(cell))
    return cell + blanks if is_left else blanks + cell
