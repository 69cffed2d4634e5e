"""`arbiter test`."""

import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import experiment_options, tell, warn
from arbiter.errors import ArbiterError, InputError
from arbiter.files import explained
from arbiter.text import command_line

_STATUSES = {"stronger": 0, "no_worse": 0, "not_stronger": 1, "worse": 1, "undecided": 3}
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
@experiment_options
def test(**options: Any) -> None:
    """Play NEW against OLD until it is clear whether NEW is better, and no longer.

    Each is a folder, a file, a built-in, git:REF or git:REF:PATH. OLD is by default the last commit
    of NEW's folder. Both play from snapshots, so you can go on editing.

    Exits with 0 if NEW passes, 1 if it does not, 2 for bad input, 3 if --games ran out first, and
    4 if the host failed.

    \b
    Example:
      arbiter test mybot
      arbiter test mybot git:v1 --field greedy --field expert --match contest.yaml
    """
    # Any other failure would exit with 1, which here means that NEW is not better.
    try:
        sys.exit(_test(**options))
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
    file: Path | None,
    out: Path | None,
    shape: str,
    **options: Any,
) -> int:
    from arbiter.cli.playing import TerminalObserver, show_answer
    from arbiter.tournament.play import play_match
    from arbiter.venues.choice import VenueOptions
    from arbiter.workshop.experiments import Setting, match_to_test

    flags = {key: options.pop(key) for key in ("games", "players", "rules", "seed")}
    bounds = {key: options.pop(key) for key in ("elo0", "elo1", "alpha", "beta")}
    given = {key: value for key, value in bounds.items() if value is not None}
    match = match_to_test(new, old, field, Setting(file, flags), given, no_worse, warn)
    where = VenueOptions(**options)
    run = play_match(match, out, where=where, observer=TerminalObserver(where))

    from arbiter.views.run import standings_of

    standings, folder = standings_of(run), run.folder.path
    with suppress(BrokenPipeError):  # the status matters even if nobody reads why
        show_answer(standings, folder, shape, "sprt", "lead")
    result = standings.judgement.json["sprt"]
    assert isinstance(result, dict)
    more = command_line("resume", folder, "--games", 2 * match.field.boards * match.field.rotations)
    tell(f"\nThe run is in {folder}." + f" To go on: {more}" * (result["verdict"] == "undecided"))
    return _STATUSES[result["verdict"]]
