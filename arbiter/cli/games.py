"""`arbiter games`."""

from pathlib import Path

import click

from arbiter.cli.common import run_argument, tell, warn
from arbiter.text import command_line


@click.command(short_help="List a run's games, to find one worth replaying.")
@run_argument
@click.option(
    "--bot",
    "names",
    metavar="NAME",
    multiple=True,
    help="Only this bot's games. With several, they all play, and other options mean the first.",
)
@click.option("--faults", is_flag=True, help="Only games with a fault; with --bot, one of its own.")
@click.option("--lost", is_flag=True, help="Only games that --bot lost; by default the first bot.")
@click.option(
    "--slow",
    metavar="TIME",
    help="Only games with a move that took this long, such as 500ms; with --bot, one of its own.",
)
def games(folder: Path, names: tuple[str, ...], faults: bool, lost: bool, slow: str | None) -> None:
    """List the games of RUN, each with its bots by seat, their scores and the winner.

    \b
    Example:
      arbiter games runs/league --bot alice --lost
    """
    from arbiter.report.terminal.games import game_lines
    from arbiter.results.listing import bots_named, chosen_games
    from arbiter.runs.reading import reading
    from arbiter.text import counted, listed
    from arbiter.views.audience import HOST
    from arbiter.views.projection import Projection

    slow_ms = None
    if slow is not None:
        from arbiter.config.schema import milliseconds_in

        slow_ms = milliseconds_in(slow, "--slow")
    shown, first = 0, None
    with reading(folder, warn) as run:
        if not names and lost and run.match.bots:
            names = (run.match.bots[0].plain_name,)
        bots = [bots_named(run.match, name) for name in names]
        seen, rows = Projection(HOST, run.match), chosen_games(run, bots, faults, lost, slow_ms)
        for row, line in game_lines(seen.match(), map(seen.row, rows)):
            print(line)
            shown, first = shown + 1, first or row.number
    whose = f" of {listed(names)}" if names else ""
    replay = f" To see one: {command_line('replay', folder, '--game', first)}" if first else ""
    for ruling in run.folder.rulings.disqualified:
        if ruling.name not in names:
            tell(f"The games of {ruling.name} are left out. It is disqualified: {ruling.reason}")
    tell(f"{counted(shown, 'game')}{whose}.{replay}")
