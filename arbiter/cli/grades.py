"""`arbiter grades`."""

import sys
from pathlib import Path

import click

from arbiter.cli.common import PATH, load_numpy, run_argument, tell, warn
from arbiter.errors import InputError
from arbiter.text import counted, listed


@click.command(short_help="Fill a class list's column with a benchmark's grades.")
@run_argument
@click.option(
    "--roster", metavar="FILE", type=PATH, help="Default: the run's or its league's list."
)
@click.option("--column", metavar="NAME", required=True, help="The heading to fill, or to add.")
@click.option("--scale", metavar="STEPS", required=True, help="Win rates with their points.")
@click.option("--details", is_flag=True, help="Add the notes, version and win rate as columns.")
def grades(folder: Path, roster: Path | None, column: str, scale: str, details: bool) -> None:
    """Print the class list as it came, with the points of the benchmark RUN in one column.

    The scale is straight between its steps, and flat outside. Teammates get the same points, and
    whoever has no bot that played gets 0. Standard error lists all whose grade needs a look.

    \b
    Example:
      arbiter grades runs/grades --column Bot --scale 0.15=0,0.30=10 > import.csv
    """
    load_numpy()
    from arbiter.grading.gradebook import fill_in
    from arbiter.grading.grades import grades_of
    from arbiter.grading.scale import Scale
    from arbiter.inputs.sheet import Sheet
    from arbiter.runs.reading import reading
    from arbiter.views.run import standings_of

    steps = Scale.read(scale)
    if not column.strip():
        raise InputError("--column must be the heading of a column")
    with reading(folder, warn) as run:
        standings, lists = standings_of(run), run.match.class_lists
    if not standings.match.field.house:
        raise InputError(
            f"{folder} is no benchmark, so a win rate there depends on the classmates. Play its "
            f"bots with `format: benchmark`, a `field` and `bots: [{{from: {folder}}}]`"
        )
    if roster is None and len(lists) != 1:
        used = listed(lists) or "no class list"
        raise InputError(f"{folder} used {used}; name the list to fill with --roster")
    sheet = Sheet.read(roster or Path(lists[0]))
    book = fill_in(sheet, standings.match, grades_of(standings, steps), column, details)
    # Without a byte-order mark, Excel takes the file for the old encoding of its own country.
    sys.stdout.buffer.write(book.text.encode("utf-8" if book.text.isascii() else "utf-8-sig"))
    sys.stdout.flush()
    for warning in book.warnings:
        warn(warning)
    if book.needs_a_look:
        tell(f"Look at {counted(len(book.needs_a_look), 'grade')}:")
        for line in book.needs_a_look:
            tell(f"  {line}")
