"""`arbiter run`."""

from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import PATH, venue_options, warn


@click.command(short_help="Play a match and print the standings.")
@click.argument("file", metavar="[MATCH]", type=PATH, required=False)
@click.option(
    "--bot",
    "bots",
    metavar="BOT",
    multiple=True,
    help="random, greedy, expert, a folder with a bot.yaml, or a command in quotes. Repeatable; "
    "takes the place of the file's bots.",
)
@click.option("--games", metavar="N", help="Games that each bot is in.")
@click.option("--players", metavar="N", help="Seats at a table, 2 to 7.")
@click.option("--rules", metavar="PRESET", help="auction, hoyle, cutthroat or partnership.")
@click.option("--seed", metavar="TEXT", help="Settles every deal. Default: a fresh one.")
@click.option("--out", metavar="RUN", type=PATH, help="The run folder. Default: new, under runs/.")
@click.option(
    "--dry-run", is_flag=True, help="Check the match and show its schedule; play nothing."
)
@click.option("--skip-broken", is_flag=True, help="Drop bots that fail before the first game.")
@venue_options
def run(
    file: Path | None,
    bots: tuple[str, ...],
    out: Path | None,
    dry_run: bool,
    skip_broken: bool,
    **options: Any,
) -> None:
    """Play the match in the YAML file MATCH, and print the standings.

    The options override the file, or stand in for it.

    \b
    Example:
      arbiter run match.yaml
      arbiter run --bot greedy --bot "python3 mybot.py" --players 2 --games 1000
    """
    if file is None and not bots:
        raise click.UsageError("give a match file, or the bots: --bot greedy --bot random")

    from dataclasses import replace

    from arbiter.cli import playing
    from arbiter.config.load import load_match
    from arbiter.schedule.seeds import new_seed
    from arbiter.tournament.entry import begin_run, warn_of_weak_sandbox
    from arbiter.tournament.location import check_unused, new_run_folder
    from arbiter.tournament.run import Run

    flags = {key: options.pop(key) for key in ("games", "players", "rules", "seed")}
    match = load_match(file, bots, flags, skip_broken)
    warn_of_weak_sandbox(match, warn)
    match = replace(match, seed=match.seed or new_seed())
    if out:
        check_unused(out)
    if dry_run:
        from arbiter.report.terminal.outline import print_outline

        print_outline(match)
        return
    with (
        new_run_folder(out, match.name) as path,
        playing.resumable(path, options),
        playing.open_venue(match, **options) as venue,
        begin_run(match, path, venue, skip_broken) as folder,
    ):
        for dropped in folder.match.dropped:
            warn(f"dropped {dropped.name}: {dropped.reason}")
        playing.play(played := Run(folder), venue)
    playing.show_results(played)
