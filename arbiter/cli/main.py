"""The `arbiter` command. Each command imports what it needs when it runs, so that help is quick."""

import os
import signal
import sys
from contextlib import suppress
from typing import Any

import click

from arbiter import __version__
from arbiter.cli.audit import audit
from arbiter.cli.cache import cache
from arbiter.cli.check import check
from arbiter.cli.common import InOrderOfUse, Interrupted, tell
from arbiter.cli.disqualify import disqualify
from arbiter.cli.export import export
from arbiter.cli.games import games
from arbiter.cli.grades import grades
from arbiter.cli.init import init
from arbiter.cli.league import league
from arbiter.cli.new import new
from arbiter.cli.play import play
from arbiter.cli.replay import replay
from arbiter.cli.report import report
from arbiter.cli.rerun import rerun
from arbiter.cli.resume import resume
from arbiter.cli.review import review
from arbiter.cli.run import run
from arbiter.cli.schema import schema
from arbiter.cli.seal import seal
from arbiter.cli.serve import serve
from arbiter.cli.standings import standings
from arbiter.cli.streams import prepare_streams
from arbiter.cli.submit import submit
from arbiter.cli.test import test
from arbiter.cli.tune import tune
from arbiter.cli.verify import verify
from arbiter.cli.watch import watch
from arbiter.errors import ArbiterError
from arbiter.files import explained

COMMANDS = (
    run,
    resume,
    league,
    serve,
    standings,
    games,
    replay,
    report,
    watch,
    verify,
    export,
    grades,
    audit,
    disqualify,
    seal,
    new,
    check,
    submit,
    rerun,
    review,
    test,
    tune,
    play,
    init,
    cache,
    schema,
)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Commands(InOrderOfUse):
    """Turns our errors into messages and statuses."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError as error:
            on_its_way = error.__context__
            status = on_its_way.code if isinstance(on_its_way, SystemExit) else 0
        except OSError as error:
            tell(f"error: {error.filename or 'the output'}: {explained(error)}")
            status = 1
        except (ArbiterError, Interrupted) as error:
            tell(f"error: {error}" if isinstance(error, ArbiterError) else str(error))
            for note in getattr(error, "__notes__", ()):
                tell(note)
            status = error.exit_status
        # Without this, Python would fail again and print an error when it flushes at exit.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(status)


@click.group(
    cls=_Commands,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pitch-arbiter")
def cli() -> None:
    """Referee Auction Pitch between bot programs: tournaments, tests and replays.

    \b
    Example:
      arbiter run --bot greedy --bot random
      arbiter new python mybot
    """


def _interrupt(number: int, _: object) -> None:
    if not isinstance(sys.exception(), Interrupted):  # a second signal must not stop clean-up
        raise Interrupted(number)


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a finalizer, where a signal may also come."""
    if isinstance(stop := lost.exc_value, Interrupted):
        signal.signal(signal.SIGALRM, lambda _, frame: _interrupt(stop.number, frame))
        signal.setitimer(signal.ITIMER_REAL, 0.01)
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    sys.unraisablehook = _interrupt_again
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, _interrupt)
    prepare_streams()
    try:
        cli(prog_name="arbiter")
    except Interrupted as stop:
        sys.exit(stop.exit_status)
