"""The console that every view prints to, and the one look of a table."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console(stderr: bool = False) -> Console:
    """No markup, so that a name or a remark is always plain text. A pipe gets no cut lines."""
    made = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = 10_000
    return made


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int]) -> Table:
    """The columns in `left` hold names, and fold if they must; the others hold figures."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, heading in enumerate(headings):
        is_name = column in left
        made.add_column(heading, justify="left" if is_name else "right", overflow="fold")
    for row in rows:
        made.add_row(*row)
    return made
