"""`arbiter audit`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import (
    PATH,
    load_numpy,
    run_argument,
    tell,
    text_or_json_option,
    venue_options,
    warn,
)


@click.command(short_help="Look for copied bots, and for bots that collude.")
@run_argument
@click.option(
    "--against",
    metavar="BOT",
    multiple=True,
    help="Compare with this bot from outside too. Repeatable.",
)
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(0),
    help="The most fresh games for the suspects. Default: as many as RUN has.",
)
@click.option("--out", metavar="DIR", type=PATH, help="Write the evidence there, as private pages.")
@text_or_json_option
@venue_options
def audit(
    folder: Path,
    against: tuple[str, ...],
    games: int | None,
    out: Path | None,
    shape: str,
    **options: Any,
) -> None:
    """Compare the files, source and play of the bots of RUN, and look for games given to a friend.

    RUN may be a league. No result changes. Exits with 1 if it finds anything, which is evidence and
    not a verdict.

    \b
    Example:
      arbiter audit season --against last-year/winner.zip --out evidence
    """
    load_numpy()
    from arbiter.audit.auditing import audit_run
    from arbiter.audit.pages import write_pages
    from arbiter.audit.wording import audit_json, audit_text
    from arbiter.cli.playing import ProgressOnly
    from arbiter.report.terminal.progress import count_display
    from arbiter.report.web.output import check_replaceable
    from arbiter.report.web.site import FRONT_PAGE
    from arbiter.runs.reading import reading
    from arbiter.text import printable
    from arbiter.venues.choice import VenueOptions

    if out:
        check_replaceable(out)
    with reading(folder, warn) as run:
        stage = partial(count_display, unit="bots")
        found = audit_run(run, against, games, VenueOptions(**options), ProgressOnly(), stage)
    sys.stdout.write(
        audit_json(found) if shape == "json" else printable(audit_text(found), keep="\n") + "\n"
    )
    sys.stdout.flush()
    if out:
        write_pages(found, out)
        tell(f"\nThe evidence is private. Open {out / FRONT_PAGE}")
    sys.exit(1 if found.findings else 0)
