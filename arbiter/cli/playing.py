"""What `run` and `resume` share: choosing the venue, playing, and showing the results."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from arbiter.cli.common import Interrupted, command_line, load_numpy, tell, warn
from arbiter.config.match import Match
from arbiter.errors import ArbiterError, InputError
from arbiter.report.terminal.progress import progress_display
from arbiter.tournament.location import RUN_FILE
from arbiter.tournament.run import Run
from arbiter.tournament.runner import Runner
from arbiter.tournament.venue import ThisMachine, Venue


@contextmanager
def open_venue(
    match: Match, jobs: int | None, scheduler: str | None, **tls: str | None
) -> Iterator[Venue]:
    venue: Venue
    if scheduler is None:
        if any(tls.values()):
            raise InputError("the --tls options go with --scheduler")
        venue = ThisMachine(match, jobs, warn)
    else:
        try:
            from arbiter.cluster.venue import Cluster
        except ModuleNotFoundError as error:
            raise InputError(
                f"--scheduler needs Dask ({error.name} is missing): install pitch-arbiter with "
                "its extra `cluster`, as in `pip install '.[cluster]'`"
            ) from None
        venue = Cluster(match, scheduler, jobs, warn, **tls)
    with closing(venue):
        yield venue


@contextmanager
def resumable(folder: Path, where: dict[str, Any]) -> Iterator[None]:
    """Whatever stops a run that has begun, say how to go on with it."""
    try:
        yield
    except (ArbiterError, Interrupted) as error:
        if (folder / RUN_FILE).exists():
            flags = [w for k, v in where.items() if v for w in (f"--{k.replace('_', '-')}", v)]
            resume = command_line("resume", folder, *flags)
            kept = "sitting" if where["scheduler"] else "game"
            error.add_note(f"Every finished {kept} is kept. To go on:\n  {resume}")
        raise


def play(run: Run, venue: Venue) -> None:
    with progress_display(run.match.name) as progress:
        Runner(run, venue, progress, warn).play(meanwhile=_load_views)


def _load_views() -> None:
    """The results need libraries that are slow to load, so load them while the bots play."""
    load_numpy()
    import_module("arbiter.report.terminal.standings")


def show_results(run: Run) -> None:
    from arbiter.report.terminal.standings import print_faults, print_standings
    from arbiter.tournament.standings import standings_of

    folder, standings = run.folder.path, standings_of(run)
    print_standings(standings)
    print_faults(standings, lambda game: command_line("replay", folder, "--game", game))
    sys.stdout.flush()
    suggestions = {
        command_line("replay", folder, "--game", 1): "watch a game",
        command_line("games", folder): "list the games",
        command_line("standings", folder): "bids, points, times, head to head",
        command_line("report", folder): "write the web report",
    }
    width = max(map(len, suggestions))
    listed = "".join(f"\n  {line:{width}}  # {why}" for line, why in suggestions.items())
    tell(f"\nThe run is in {folder}. Try next:{listed}")
