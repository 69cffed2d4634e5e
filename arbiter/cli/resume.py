"""`arbiter resume`."""

from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import run_argument, tell, venue_options, warn


@click.command(short_help="Play what a stopped run lacks, or extend a run.")
@run_argument
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1),
    help="Extend a round robin, gauntlet or SPRT to this many games in all.",
)
@click.option("--allow-changed", is_flag=True, help="Go on even if a bot's program has changed.")
@venue_options
def resume(folder: Path, games: int | None, allow_changed: bool, **options: Any) -> None:
    """Play the games that RUN lacks, and print the standings.

    Every finished game is kept, and none is played twice.

    \b
    Example:
      arbiter resume runs/league
      arbiter resume runs/league --games 2000
    """
    from arbiter.cli import playing
    from arbiter.tournament.entry import accept_changes, extend_run, take_up_run
    from arbiter.tournament.folder import taken_over
    from arbiter.tournament.run import Run

    with taken_over(folder) as stored:
        if games is not None:
            extend_run(stored, games)
        changed = accept_changes(stored, allow_changed, warn)
        run = Run(stored)
        if run.is_complete():
            tell("The run is complete: there is nothing to play.")
            run.compress_finished()
        else:
            with (
                playing.resumable(folder, options),
                playing.open_venue(run.match, **options) as venue,
            ):
                take_up_run(stored, venue, changed)
                run.compress_finished()
                playing.play(run, venue)
    playing.show_results(run)
