"""`arbiter replay`."""

import signal
import sys
from pathlib import Path

import click

from arbiter.cli.common import Interrupted, path_argument, tell, warn


@click.command(short_help="Show a game, hand by hand.")
@path_argument
@click.option("--game", metavar="N", type=click.IntRange(1), help="Default: the first.")
@click.option("--seat", metavar="S", type=int, help="Show only what this seat saw.")
@click.option("--hand", metavar="N", type=click.IntRange(1), help="Show only this hand.")
@click.option("--times", is_flag=True, help="Show how long each move took.")
@click.option("--step", is_flag=True, help="Wait for a key after each deal, auction and trick.")
@click.option("--wire", is_flag=True, help="Print the lines that --seat was sent, to feed a bot.")
@click.option("--from-start", is_flag=True, help="With --wire: that process's earlier games too.")
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(),
    help="Write the game as one web page instead; - is standard output.",
)
def replay(
    path: Path,
    game: int | None,
    seat: int | None,
    hand: int | None,
    times: bool,
    step: bool,
    wire: bool,
    from_start: bool,
    html: str | None,
) -> None:
    """Show one game of PATH, a run folder or a transcript: hands, bids, tricks and points.

    \b
    Example:
      arbiter replay runs/league --game 7
      arbiter replay runs/league --game 7 --seat 2 --wire | python3 bot.py
    """
    if wire and seat is None:
        raise click.UsageError("--wire needs --seat, since each seat is sent different lines")
    if from_start and not wire:
        raise click.UsageError("--from-start goes with --wire")
    if wire + step + (html is not None) > 1:
        raise click.UsageError("choose one of --wire, --step and --html")
    if (hand or times) and (wire or html is not None):
        raise click.UsageError("--hand and --times do not go with --wire or --html")

    from arbiter.results.archive import Archive, check_hand, check_seat
    from arbiter.runs.reading import missing_games_warning
    from arbiter.views.game import game_for_host

    archive = Archive(path)
    record = archive.record(game)
    if archive.run and (missing := missing_games_warning(archive.run)):
        warn(missing)
    if seat is not None:
        check_seat(record, seat)
    if hand is not None:
        check_hand(record, hand)
    if wire and seat is not None:
        from arbiter.transcript.wire import sent_lines
        from protocol.messages import HELLO, QUIT

        games = archive.games_to_feed(record, seat, from_start)
        sys.stdout.writelines(
            [HELLO, *(line for each in games for line in sent_lines(*each)), QUIT]
        )
    elif html is not None:
        from arbiter.report.web.single import game_page, write_game_page

        page = game_page(game_for_host(archive, record, seat))
        if html == "-":
            sys.stdout.buffer.write(page)
        else:
            write_game_page(page, Path(html))
        whose = "every bot's" if seat is None else f"seat {seat}'s"
        written = "the page" if html == "-" else html
        tell(f"Wrote {written}. It holds {whose} `info` and standard error.")
    else:
        from arbiter.report.terminal.replay import print_replay

        view = game_for_host(archive, record, seat)
        print_replay(view, _wait_for_key if step else lambda: True, hand, times)


def _wait_for_key() -> bool:
    """Whether to go on."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip().lower() != "q"
    click.echo("[Enter: next, q: quit]", nl=False, err=True)
    try:
        return click.getchar().lower() not in ("q", "")
    except EOFError:
        return False
    except KeyboardInterrupt:  # getchar reads Ctrl-C as a key, so no signal comes
        raise Interrupted(signal.SIGINT) from None
    finally:
        click.echo("\r\033[K", nl=False, err=True)
