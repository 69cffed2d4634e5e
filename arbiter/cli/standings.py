"""`arbiter standings`."""

import atexit
import gc
import sys
from pathlib import Path

import click

from arbiter.cli.common import exclude_option, load_numpy, publish_option, run_argument, warn
from arbiter.text import command_line


@click.command(short_help="Show a run's results, also while it is going.")
@run_argument
@click.option(
    "--format",
    "shape",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
)
@exclude_option
@click.option("--all-versions", is_flag=True, help="In a league, also rank the past versions.")
@publish_option
def standings(
    folder: Path, shape: str, exclude: tuple[str, ...], all_versions: bool, public: bool
) -> None:
    """Show the results of RUN so far: ratings, head to head, bids, points, times and faults.

    \b
    Example:
      arbiter standings runs/league
      arbiter standings runs/league --public --exclude cheat --format csv > results.csv
    """
    # A large league has millions of values, and searching them for cycles takes half the time.
    gc.set_threshold(10_000_000)
    atexit.register(gc.freeze)
    load_numpy()
    from arbiter.report.standings_data import standings_csv, standings_json
    from arbiter.results.aliases import use_todays_aliases
    from arbiter.runs.reading import reading
    from arbiter.views.audience import Audience
    from arbiter.views.run import Views

    with reading(folder, warn) as run:
        if public:
            use_todays_aliases(run.folder, warn)
        results = Views(run, exclude, all_versions).of(Audience(public)).standings
    if shape != "table":
        sys.stdout.write(standings_json(results) if shape == "json" else standings_csv(results))
        return

    from arbiter.report.terminal.details import print_details
    from arbiter.report.terminal.standings import print_faults, print_standings

    print_standings(results)
    print_details(results)
    shown = "RUN" if public else folder
    print_faults(results, lambda game: command_line("replay", shown, "--game", game))
