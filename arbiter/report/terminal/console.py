"""The console that every view prints to, and the style that all tables share."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

_ENDLESS = 10_000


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
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, heading in enumerate(headings):
        table.add_column(
            heading, justify="left" if names_at in (column, None) else "right", overflow="fold"
        )
    columns = [[row[at] for row in rows] for at in range(len(headings))]
    widths = [
        max(map(cell_len, [top, *cells])) for top, cells in zip(headings, columns, strict=True)
    ]
    if rows and sum(widths) + 2 * (len(widths) - 1) <= out.width:
        table.add_row(*map("\n".join, columns))  # nothing wraps, and rich is slow for each cell
    else:
        for row in rows:
            table.add_row(*row)
    if out.measure(table, options=out.options.update_width(_ENDLESS)).maximum > out.width:
        table.padding = (0, 0, 0, 0)
    out.print(table)
