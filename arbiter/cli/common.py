"""What the commands share: arguments, options, and speaking to the user on standard error."""

import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import click

from arbiter.text import printable

_Function = TypeVar("_Function", bound=Callable[..., Any])

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"

PATH = click.Path(path_type=Path)

run_argument = click.argument("folder", metavar="RUN", type=PATH)
path_argument = click.argument("path", type=PATH)
text_or_json_option = click.option(
    "--format",
    "shape",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    show_default=True,
)
exclude_option = click.option(
    "--exclude",
    metavar="NAME",
    multiple=True,
    help="Leave out every game of this bot. Repeatable.",
)
allow_faults_option = click.option(
    "--allow-faults", is_flag=True, help="Count a pass that rests on the other bot's faults."
)
publish_option = click.option(
    "--public", is_flag=True, help="To publish: leave out what the bots wrote, and use aliases."
)


class InOrderOfUse(click.Group):
    """Lists its commands in the order in which they were added."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, SIGTERM or a closed terminal."""

    def __init__(self, number: int) -> None:
        super().__init__(f"Stopped by {signal.Signals(number).name}.")
        self.number, self.exit_status = number, 128 + number


def venue_options(command: _Function) -> _Function:
    """Where to play. The command takes these as keyword arguments, the fields of VenueOptions."""
    pem = click.Path(exists=True, dir_okay=False)
    options = [
        click.option(
            "--jobs",
            "-j",
            metavar="N",
            type=click.IntRange(1, 4096),
            help="Tables to play at once. Default: one for each free core.",
        ),
        click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead."),
        click.option("--tls-ca-file", type=pem, help="The cluster's certificate authority."),
        click.option("--tls-cert", type=pem, help="Your certificate for the cluster."),
        click.option("--tls-key", type=pem, help="Its key, unless the certificate holds it."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def experiment_options(command: _Function) -> _Function:
    """What `test` and `tune` share."""
    options = [
        click.option("--players", metavar="N", help="Seats at a table, 2 to 7. Default: 4."),
        click.option("--rules", metavar="PRESET", help="auction, hoyle, cutthroat or partnership."),
        click.option("--seed", metavar="TEXT", help="Decides every deal. Default: a random seed."),
        click.option(
            "--match",
            "file",
            metavar="FILE",
            type=PATH,
            help="Take the seats, rules, clock and sandbox from this match file.",
        ),
        click.option(
            "--out", metavar="RUN", type=PATH, help="The run folder. Default: new, under runs/."
        ),
        text_or_json_option,
    ]
    command = venue_options(command)
    for option in reversed(options):
        command = option(command)
    return command


def tell(message: str) -> None:
    """Print a message on standard error. If that is closed, the run still goes on."""
    try:
        print(printable(message, keep="\n\t"), file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def warn(message: str) -> None:
    tell(f"warning: {message}")


def load_numpy() -> None:
    """Load numpy with one thread. Our matrices are small, and the bots need the other cores."""
    is_ours = _BLAS_THREADS not in os.environ
    os.environ.setdefault(_BLAS_THREADS, "1")
    try:
        import_module("numpy")
    finally:
        if is_ours:  # bots inherit the environment
            del os.environ[_BLAS_THREADS]
