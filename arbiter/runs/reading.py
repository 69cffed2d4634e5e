"""Opening a run to look at its results, and warning of the games that it lacks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arbiter.files import is_locked
from arbiter.runs.run import Run
from arbiter.runs.wrong_rounds import first_wrong_round
from arbiter.text import command_line, counted

STILL_PLAYING = "the run is not complete: it is still being played"


@contextmanager
def reading(path: Path, warn: Callable[[str], None]) -> Iterator[Run]:
    """The run without any wrong round. Missing games are reported when the block ends."""
    was_live, run = is_locked(path), Run.open(path)
    if wrong := first_wrong_round(run):
        warn(f"{wrong}. Until then, those games are left out")
        run = run.until(wrong.tables_before)
    yield run
    for cut in dict.fromkeys(run.transcripts.cuts):
        warn(str(cut))
    if not wrong and (warning := missing_games_warning(run, was_live)):
        warn(warning)


def missing_games_warning(run: Run, was_live: bool = False) -> str | None:
    """This goes by the transcripts that have been read, so call it after the reading.

    `was_live` says whether the run was being played before the reading began.
    """
    path, rounds, scheduled = run.folder.path, run.folder.rounds, run.folder.tables
    if run.is_decided():
        return None
    gaps = [
        (unit, games)
        for tables in run.rounds_in_doubt()
        for unit in run.folder.units_in(tables)
        if (games := run.transcripts.games_missing(unit))
    ]
    if not gaps and (rounds.are_all_scheduled(run.match.field, scheduled) or run.is_complete()):
        return None
    is_live = was_live or is_locked(path)
    played = sum(table.rotations for table in scheduled[: rounds.surely_finished(scheduled)])
    lost = [
        unit
        for unit, _ in gaps
        if unit.number <= played or (not is_live and run.transcripts.is_lost(unit))
    ]
    if is_live and not lost:
        return STILL_PLAYING
    resume = f"`{command_line('resume', path)}`"
    missing = counted(sum(games for _, games in gaps), "game")
    if lost:
        files = str(run.folder.transcript(lost[0]))
        files += f" and {counted(len(lost) - 1, 'other transcript')}" if lost[1:] else ""
        return (
            f"the run is not complete: it lacks {missing}, and has lost games that were in "
            f"{files}. Restore what is lost from a copy, or play those games again with {resume}"
        )
    return (
        f"the run is not complete: it lacks {missing if gaps else 'its later rounds'}. It was "
        f"stopped early, or transcripts were lost. To play the rest, run {resume}"
    )
