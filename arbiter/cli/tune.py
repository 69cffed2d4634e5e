"""`arbiter tune`."""

from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import PATH, experiment_options, tell, warn
from arbiter.text import command_line, listed


@click.command(short_help="Find good values for a bot's parameters.")
@click.argument("bot")
@click.option(
    "--param",
    "parameters",
    metavar="NAME=START:LOW:HIGH",
    multiple=True,
    help="An environment variable to tune. Three whole numbers mean an integer. Repeatable.",
)
@click.option(
    "--params",
    "listing",
    metavar="FILE",
    type=PATH,
    help="More of them, one on each line. Up to 500 in all.",
)
@click.option(
    "--field",
    metavar="BOT",
    multiple=True,
    help="Tune against this bot, and not against itself. Repeatable.",
)
@click.option("--games", metavar="N", help="Games in all, with the final check. Default: 8000.")
@click.option("--rebuild", is_flag=True, help="Give the values to the build too, for each trial.")
@experiment_options
def tune(
    bot: str,
    parameters: tuple[str, ...],
    listing: Path | None,
    field: tuple[str, ...],
    rebuild: bool,
    file: Path | None,
    out: Path | None,
    shape: str,
    **options: Any,
) -> None:
    """Search for the values with which BOT plays best against itself, or against a field.

    The bot reads each value from its environment when it starts. At the end, the best values play
    the starting ones on fresh deals, which shows the gain. `arbiter resume` goes on after a stop.

    \b
    Example:
      arbiter tune mybot --param MARGIN=0.1:-1.0:1.0 --param DEPTH=3:1:8
    """
    from arbiter.cli.playing import TerminalObserver, show_answer
    from arbiter.tournament.play import play_match
    from arbiter.venues.choice import VenueOptions
    from arbiter.workshop.experiments import Setting, match_to_tune
    from arbiter.workshop.parameters import never_named, read_parameters

    flags = {key: options.pop(key) for key in ("games", "players", "rules", "seed")}
    tuned = read_parameters(parameters, listing)
    match = match_to_tune(bot, tuned, rebuild, Setting(file, flags), field)
    if unread := never_named(tuned, match.bots[0].files):
        warn(f"no file of the bot names {listed(unread)}; check the spelling")
    where = VenueOptions(**options)
    run = play_match(match, out, where=where, observer=TerminalObserver(where))

    from arbiter.views.run import standings_of

    standings, folder = standings_of(run), run.folder.path
    show_answer(standings, folder, shape, "tuning", "gain")
    result = standings.judgement.json["tuning"]
    assert isinstance(result, dict)
    if names := result["at_bound"]:
        warn(f"the best value of {listed(names)} is at or near a bound; widen its range if you can")
    tell(f"\nThe run is in {folder}. For larger plots: {command_line('report', folder)}")
