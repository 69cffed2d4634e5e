"""`arbiter verify`."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from arbiter.cli.common import path_argument, tell, warn


@click.command(short_help="Referee transcripts again, and name any line that disagrees.")
@path_argument
def verify(path: Path) -> None:
    """Referee every game of PATH, a run folder or a transcript, again: deals, moves and scores.

    Exits with 1 if a line disagrees. This shows that a transcript is consistent, not who wrote it.

    \b
    Example:
      arbiter verify runs/league
    """
    from arbiter.text import counted, printable
    from arbiter.tournament.archive import Archive
    from arbiter.transcript.source import Cut, DisagreementError, TranscriptError

    archive = Archive(path)
    games = 0
    problems: list[TranscriptError | Cut] = []
    for records in archive.transcripts():
        try:
            for _ in records:
                games += 1
        except TranscriptError as problem:
            problems.append(problem)
    problems += [cut for cut in archive.cuts if cut.hides_games]
    for warning in [cut for cut in archive.cuts if not cut.hides_games] + archive.stray_warnings():
        warn(str(warning))
    if problems:
        with suppress(BrokenPipeError):  # the status matters even if nobody reads why
            print(*(printable(str(problem)) for problem in problems), sep="\n")
            print(
                f"{counted(len(problems), 'transcript')} failed; {counted(games, 'game')} passed."
            )
        is_readable = all(isinstance(each, DisagreementError | Cut) for each in problems)
        sys.exit(1 if is_readable else 2)
    print(f"Verified {counted(games, 'game')}: every deal, move and score agrees with the rules.")
    if archive.run and not archive.run.is_complete():
        warn("the run is not complete: games are missing, or still to be played")
    elif archive.run and archive.run.is_decided():
        tell("That includes any games past the deciding board, which no result counts.")
