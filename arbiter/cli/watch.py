"""`arbiter watch`."""

import sys
from pathlib import Path

import click

from arbiter.cli.common import Interrupted, exclude_option, run_argument, tell, warn
from arbiter.cli.report import public_option


@click.command(short_help="Follow a run in the browser while it is played.")
@run_argument
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8642,
    help="Default: 8642. 0 picks a free one.",
)
@public_option
@exclude_option
def watch(folder: Path, port: int, public: bool, exclude: tuple[str, ...]) -> None:
    """Serve the web report of RUN to this machine, and update it as games finish.

    \b
    Example:
      arbiter watch runs/league
      arbiter watch runs/league --public --port 0
    """
    from arbiter.report.wording import audience_notice
    from arbiter.views.audience import Audience
    from arbiter.watch.live import LiveSite
    from arbiter.watch.server import LOOPBACK, listen, serve

    audience = Audience(public)
    try:
        site = LiveSite(folder, audience, exclude, warn)
        with listen(port) as listener:
            tell(audience_notice(audience))
            tell("Open this address. Ctrl-C stops watching, not the run.")
            click.echo(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
            serve(site, listener)
    except Interrupted as stop:
        sys.exit(stop.exit_status)
