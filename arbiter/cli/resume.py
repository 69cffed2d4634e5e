"""`arbiter resume`."""

from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import run_argument, venue_options


@click.command(short_help="Finish a stopped run, or add games to a run.")
@run_argument
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1),
    help="Extend the run to this many games in all.",
)
@click.option("--allow-changed", is_flag=True, help="Go on even if a bot's program has changed.")
@venue_options
def resume(folder: Path, games: int | None, allow_changed: bool, **options: Any) -> None:
    """Play the missing games of RUN, and print the standings.

    Every finished game is kept, and none is played twice.

    \b
    Example:
      arbiter resume runs/league
      arbiter resume runs/league --games 2000
    """
    from arbiter.cli.playing import TerminalObserver, show_results
    from arbiter.league import resuming
    from arbiter.venues.choice import VenueOptions

    where = VenueOptions(**options)
    # A failure may come before the run has saved what these flags ask for.
    flags = [*(["--games", games] if games else []), *["--allow-changed"] * allow_changed]
    observer = TerminalObserver(where, flags)
    show_results(resuming.resume(folder, games, allow_changed, where, observer))
