"""`arbiter export`."""

from pathlib import Path

import click

from arbiter.cli.common import path_argument, publish_option, warn


@click.command(short_help="Print the games as JSON, one a line.")
@path_argument
@click.option("--times", is_flag=True, help="Add each move's time, which differs from run to run.")
@click.option("--remarks", is_flag=True, help="Add the bots' `info` lines.")
@publish_option
def export(path: Path, times: bool, remarks: bool, public: bool) -> None:
    """Print one JSON object for each game of PATH, a run folder or a transcript, in game order.

    \b
    Example:
      arbiter export runs/league > games.jsonl
      arbiter export runs/league --public > public-games.jsonl
    """
    if public and remarks:
        raise click.UsageError("the bots' `info` lines are private; choose --public or --remarks")

    import json

    from arbiter.report.export import export_game
    from arbiter.results.archive import Archive
    from arbiter.views.audience import Audience
    from arbiter.views.game import games_in

    encode = json.JSONEncoder(check_circular=False).encode
    for game in games_in(Archive(path), Audience(public), warn):
        print(encode(export_game(game, times, remarks)))
