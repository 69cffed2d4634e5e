"""`arbiter test`."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import allow_faults_option, experiment_options, tell, warn
from arbiter.errors import ArbiterError, InputError
from arbiter.files import explained

_HOST_FAILED = 4
_ELO = click.FloatRange(-2000, 2000)
_RATE = click.FloatRange(0, 0.5, min_open=True, max_open=True)


@click.command(short_help="Find out whether a change made a bot better.")
@click.argument("new")
@click.argument("old", required=False)
@click.option(
    "--field",
    metavar="BOT",
    multiple=True,
    help="Compare the two against this bot, and not against each other. Repeatable.",
)
@click.option("--no-worse", is_flag=True, help="Ask only that nothing was lost.")
@click.option("--games", metavar="N", help="The most games for each of the two. Default: 20000.")
@click.option("--elo0", metavar="ELO", type=_ELO, help="The gain that counts as none. Default: 0.")
@click.option("--elo1", metavar="ELO", type=_ELO, help="The gain worth finding. Default: 20.")
@click.option("--alpha", metavar="P", type=_RATE, help="The chance of a false pass. Default: 0.05.")
@click.option("--beta", metavar="P", type=_RATE, help="The chance of a false fail. Default: 0.05.")
@allow_faults_option
@experiment_options
def test(**options: Any) -> None:
    """Play NEW against OLD until it is clear whether NEW is better, and no longer.

    Each is a folder, a file, a built-in, git:REF or git:REF:PATH. OLD is by default the last commit
    of NEW's folder. Both play from snapshots, so you can go on editing.

    Exits with 0 if NEW passes, 1 if it does not, 2 for bad input or a pass that rests on
    faults, 3 if --games ran out first, and 4 if the host failed.

    \b
    Example:
      arbiter test mybot
      arbiter test mybot git:v1 --field greedy --field expert --match contest.yaml
    """
    exit_as_test(lambda: _test(**options))


def exit_as_test(work: Callable[[], int]) -> None:
    """Any other failure would exit with 1, which here means that NEW is not better."""
    try:
        sys.exit(work())
    except ArbiterError as error:
        if not isinstance(error, InputError):
            error.exit_status = _HOST_FAILED
        raise
    except OSError as error:
        tell(f"error: {error.filename or 'the output'}: {explained(error)}")
    except Exception:
        traceback.print_exc()
    sys.exit(_HOST_FAILED)


def _test(
    new: str,
    old: str | None,
    field: tuple[str, ...],
    no_worse: bool,
    allow_faults: bool,
    file: Path | None,
    out: Path | None,
    shape: str,
    **options: Any,
) -> int:
    from arbiter.cli.playing import TerminalObserver, show_verdict
    from arbiter.tournament.play import play_match
    from arbiter.venues.choice import VenueOptions
    from arbiter.workshop.experiments import Setting, match_to_test

    flags = {key: options.pop(key) for key in ("games", "players", "rules", "seed")}
    bounds = {key: options.pop(key) for key in ("elo0", "elo1", "alpha", "beta")}
    given = {key: value for key, value in bounds.items() if value is not None}
    where = VenueOptions(**options)
    setting = Setting(file, flags, is_here=where.scheduler is None)
    match = match_to_test(new, old, field, setting, given, no_worse, warn)
    run = play_match(match, out, where=where, observer=TerminalObserver(where))
    return show_verdict(run, shape, allow_faults)
