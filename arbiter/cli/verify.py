"""`arbiter verify`."""

import sys
from pathlib import Path

import click

from arbiter.cli.common import path_argument, warn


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
    from arbiter.transcript.source import DisagreementError, TranscriptError

    archive = Archive(path)
    games = 0
    problems: list[TranscriptError] = []
    for records in archive.transcripts():
        try:
            for _ in records:
                games += 1
        except TranscriptError as problem:
            problems.append(problem)
            print(printable(str(problem)))
    for warning in archive.cut_warnings() + archive.stray_warnings():
        warn(warning)
    if problems:
        print(f"{counted(len(problems), 'transcript')} failed; {counted(games, 'game')} passed.")
        sys.exit(1 if all(isinstance(each, DisagreementError) for each in problems) else 2)
    print(f"Verified {counted(games, 'game')}: every deal, move and score agrees with the rules.")
    if archive.run and not archive.run.is_complete():
        warn("the run is not complete: games are missing, or still to be played")
