"""`arbiter resume`."""

from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import allow_faults_option, run_argument, venue_options
from arbiter.errors import InputError


@click.command(short_help="Finish a stopped run, or add games to a run.")
@run_argument
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1),
    help="Extend the run to this many games in all.",
)
@click.option("--allow-changed", is_flag=True, help="Go on even if a bot's program has changed.")
@click.option(
    "--exit-as-test",
    "is_test",
    is_flag=True,
    help="For a test: exit with the status that `test` would.",
)
@allow_faults_option
@venue_options
def resume(folder: Path, is_test: bool, **options: Any) -> None:
    """Play the missing games of RUN, and print the standings.

    Every finished game is kept, and none is played twice.

    \b
    Example:
      arbiter resume runs/league
      arbiter resume runs/league --games 2000
    """
    if is_test:
        from arbiter.cli.test import exit_as_test

        exit_as_test(lambda: _resume(folder, is_test, **options))
    _resume(folder, is_test, **options)


def _resume(
    folder: Path,
    is_test: bool,
    games: int | None,
    allow_changed: bool,
    allow_faults: bool,
    **options: Any,
) -> int:
    from arbiter.cli.playing import TerminalObserver, show_results, show_verdict
    from arbiter.formats.sprt import Sprt
    from arbiter.league import resuming
    from arbiter.runs.folder import RunFolder
    from arbiter.venues.choice import VenueOptions

    if is_test and not isinstance(RunFolder.open(folder).match.format, Sprt):
        raise InputError(f"--exit-as-test: {folder} is not the run of a test")
    where = VenueOptions(**options)
    # A failure may come before the run has saved what these flags ask for.
    switches = {
        "--allow-changed": allow_changed,
        "--exit-as-test": is_test,
        "--allow-faults": allow_faults,
    }
    flags = [*(["--games", games] if games else []), *(flag for flag, on in switches.items() if on)]
    run = resuming.resume(folder, games, allow_changed, where, TerminalObserver(where, flags))
    if isinstance(run.match.format, Sprt):
        return show_verdict(run, "text", allow_faults)
    show_results(run)
    return 0
