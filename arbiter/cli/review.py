"""`arbiter review`."""

import sys
from pathlib import Path

import click

from arbiter.cli.common import load_numpy, run_argument, tell, text_or_json_option, warn
from arbiter.errors import HostError, InputError
from arbiter.text import command_line


@click.command(short_help="Show where a bot gives away its chance of winning.")
@run_argument
@click.option("--bot", "name", metavar="NAME", required=True, help="The bot to review.")
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1),
    default=60,
    help="Review its first so many games. Default: 60.",
)
@click.option("--seed", metavar="TEXT", default="", help="Gives the judge other guesses.")
@click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(1, 4096),
    help="Games to judge at once. Default: one for each free core.",
)
@text_or_json_option
def review(folder: Path, name: str, games: int, seed: str, jobs: int | None, shape: str) -> None:
    """Have a judge value every decision of one bot in RUN, from what its seat could see.

    It shows the loss in bids, pitches, leads and follows, the worst habit, and the costliest
    positions. The replays of a later report show the judge's values.

    \b
    Example:
      arbiter review runs/first --bot mybot
    """
    load_numpy()
    from arbiter.report.review import print_review, review_json
    from arbiter.report.terminal.progress import count_display
    from arbiter.review.reviewing import keep_for_pages, review_bot
    from arbiter.runs.reading import reading

    with reading(folder, warn) as run:
        found, moves = review_bot(run, name, games, seed, jobs, count_display)
    try:
        keep_for_pages(folder, found, moves)
    except (HostError, InputError) as error:
        warn(f"the replays will not show the judge's values: {error}")
        moves = []
    if shape == "json":
        sys.stdout.write(review_json(found, folder))
        return
    print_review(found, folder)
    sys.stdout.flush()
    if moves:
        tell(f"\nTo make the links work, with the judge's values: {command_line('report', folder)}")
