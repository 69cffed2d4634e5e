"""What the commands that play games show: warnings, progress, how to resume, and the results."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from arbiter.cli.common import Interrupted, load_numpy, tell, warn
from arbiter.errors import ArbiterError
from arbiter.report.terminal.progress import progress_display
from arbiter.runs.location import RUN_FILE
from arbiter.runs.run import Run
from arbiter.text import command_line
from arbiter.tournament.observer import Observer, Progress
from arbiter.venues.choice import VenueOptions

if TYPE_CHECKING:
    from arbiter.views.standings import Standings

_STATUSES = {
    "stronger": 0,
    "no_worse": 0,
    "not_stronger": 1,
    "worse": 1,
    "faults": 2,
    "undecided": 3,
}


class TerminalLog(Observer):
    """Shows messages on standard error."""

    def warn(self, message: str) -> None:
        warn(message)

    def tell(self, message: str) -> None:
        tell(message)


class ProgressOnly(Observer):
    """Shows how far a run has come."""

    @contextmanager
    def playing(self, name: str, may_stop_early: bool) -> Iterator[Progress]:
        with progress_display(name, may_stop_early) as progress:
            yield progress


class TerminalObserver(TerminalLog, ProgressOnly):
    """Also shows how far a run has come, and how to go on with it."""

    def __init__(
        self,
        where: VenueOptions,
        resume_flags: Sequence[object] = (),
        command: Sequence[str] = ("resume",),
    ) -> None:
        """`resume_flags` are those that the command to go on must repeat, besides the venue's."""
        self._where, self._resume_flags, self._command = where, resume_flags, command

    def meanwhile(self) -> None:
        """The results need libraries that are slow to load, so load them while the bots play."""
        load_numpy()
        import arbiter.report.terminal.standings
        import arbiter.views.run  # noqa: F401

    @contextmanager
    def resumable(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except (ArbiterError, Interrupted) as error:
            if (folder / RUN_FILE).exists():
                given = [(name, value) for name, value in asdict(self._where).items() if value]
                flags = [word for n, v in given for word in (f"--{n.replace('_', '-')}", v)]
                resume = command_line(*self._command, folder, *self._resume_flags, *flags)
                kept = "unit of work" if self._where.scheduler else "game"
                error.add_note(f"Every finished {kept} is kept. To go on:\n  {resume}")
            raise


def show_verdict(run: Run, shape: str, allow_faults: bool) -> int:
    """The result of a sequential test. Returns the exit status of `test`."""
    from arbiter.views.run import standings_of

    standings, folder, field = standings_of(run), run.folder.path, run.match.field
    result = standings.judgement.json["sprt"]
    assert isinstance(result, dict)
    verdict = result["verdict"]
    if _STATUSES[verdict] == 0 and result["rests_on_faults"] and not allow_faults:
        verdict = "faults"
    with suppress(BrokenPipeError):  # the status matters even if nobody reads why
        show_answer(standings, folder, shape, "sprt", "lead", verdict=verdict)
    more = command_line("resume", folder, "--games", 2 * field.boards * field.rotations)
    advice = {
        "undecided": f" To go on: {more}",
        "faults": " This is no pass. If the change fixes those faults, add --allow-faults.",
    }
    tell(f"\nThe run is in {folder}.{advice.get(verdict, '')}")
    return _STATUSES[verdict]


def show_answer(
    standings: "Standings", folder: Path, shape: str, key: str, lead_key: str, **in_json: object
) -> None:
    """The result of `test` or `tune`."""
    from arbiter.report.standings_data import answer_json
    from arbiter.report.terminal.details import print_panel
    from arbiter.report.terminal.standings import print_faults, print_standings

    if shape == "json":
        sys.stdout.write(answer_json(standings, key, lead_key, run=str(folder), **in_json))
    else:
        print_standings(standings)
        print_panel(standings)
        print_faults(standings, lambda game: command_line("replay", folder, "--game", game))
    sys.stdout.flush()


def show_results(run: Run) -> None:
    from arbiter.report.terminal.standings import print_faults, print_standings
    from arbiter.views.run import standings_of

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
    kind = "league" if standings.is_league else "run"
    tell(f"\nThe {kind} is in {folder}. Try next:{listed}")
