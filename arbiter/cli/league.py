"""`arbiter league` and its commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arbiter.cli.common import PATH, InOrderOfUse, load_numpy, tell, venue_options, warn
from arbiter.text import command_line, printable

if TYPE_CHECKING:
    from arbiter.league.recording import Outcome

league_argument = click.argument("folder", metavar="DIR", type=PATH)


@click.group(cls=InOrderOfUse, short_help="Keep a league that takes new bots and versions.")
def league() -> None:
    """A league is a folder that grows: bots join late, hand in new versions, and keep playing.

    Every command that reads a run, such as `standings` and `report`, also reads a league.

    \b
    Example:
      arbiter league new season league.yaml
      arbiter league play season --games 200
      arbiter league add season late-entry.zip --name alice
    """


@league.command(short_help="Found a league with a match file's rules and bots.")
@league_argument
@click.argument("file", metavar="MATCH_FILE", type=PATH)
@venue_options
def new(folder: Path, file: Path, **options: Any) -> None:
    """Found a league in DIR, with the rules, clock, sandbox and bots of MATCH_FILE.

    Each bot is built and started once. No game is played. The league keeps its own copy of the
    file; see `league update`.

    \b
    Example:
      arbiter league new season league.yaml
    """
    from arbiter.cli.playing import TerminalObserver
    from arbiter.league.founding import found_league
    from arbiter.venues.choice import VenueOptions

    where = VenueOptions(**options)
    for outcome in found_league(folder, file, where, TerminalObserver(where)):
        _report(outcome)
    tell(f"The league is in {folder}. Try next: {command_line('league', 'play', folder)}")


@league.command(short_help="Enter a bot, or a new version of one.")
@league_argument
@click.argument("entry", metavar="PATH")
@click.option(
    "--name", metavar="NAME", help="A name, alias or member. Default: by the file's name."
)
@click.option("--alias", metavar="ALIAS", help="Its name on public pages.")
@click.option("--received", metavar="TIME", help="When it came, if that was earlier. Default: now.")
@venue_options
def add(
    folder: Path,
    entry: str,
    name: str | None,
    alias: str | None,
    received: str | None,
    **options: Any,
) -> None:
    """Enter PATH, a folder, an archive, a source file, a built-in or git:REF, in the league DIR.

    If the name is known, this is its next version. It works while the league is playing. Exits
    with 2 if the entry can't be built or started; the last good version then plays on. After the
    deadline it is kept, but does not play.

    \b
    Example:
      arbiter league add season inbox/alice-v2.zip --name alice
    """
    from arbiter.cli.playing import TerminalObserver
    from arbiter.errors import InputError
    from arbiter.inputs.times import moment_in
    from arbiter.league.adding import add_entry
    from arbiter.league.sentences import sentence_of
    from arbiter.venues.choice import VenueOptions

    where, time = (
        VenueOptions(**options),
        None if received is None else moment_in(received, "--received"),
    )
    outcome = add_entry(folder, entry, name, alias, time, where, TerminalObserver(where))
    if outcome.has_failed or outcome.submission.cause == "disqualified":
        raise InputError(sentence_of(outcome))
    _report(outcome)


@league.command(short_help="Take in new entries, and play more games.")
@league_argument
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(0),
    help="About this many more for each bot. Default: `games` of the match file.",
)
@click.option("--forever", is_flag=True, help="Go on until stopped, and rest when all is settled.")
@venue_options
def play(folder: Path, games: int | None, forever: bool, **options: Any) -> None:
    """Look at every `each` of the league DIR for new and changed entries, and play more games.

    Newcomers are seated first, and then the bots whose place is in doubt. With --forever, entries
    are taken in while the games go on, and a round has at most N games a bot.

    \b
    Example:
      arbiter league play season --games 200
      arbiter league play season --forever
    """
    if forever and games == 0:
        raise click.UsageError("with --forever, --games must be at least 1")
    load_numpy()
    from arbiter.cli.playing import TerminalObserver, show_results
    from arbiter.league.playing.play import play_league
    from arbiter.venues.choice import VenueOptions

    where = VenueOptions(**options)
    flags = [*(["--games", games] if games is not None else []), *["--forever"] * forever]
    observer = TerminalObserver(where, flags, command=("league", "play"))
    show_results(play_league(folder, games, forever, where, observer))


@league.command(short_help="Seat a bot no more.")
@league_argument
@click.argument("name")
def retire(folder: Path, name: str) -> None:
    """Seat NAME in no later round of the league DIR. Its games and its rating stay.

    `arbiter league add` brings it back. A broken entry of that name is no longer listed.

    \b
    Example:
      arbiter league retire season alice
    """
    from arbiter.league import decisions

    opened, look = decisions.open_league(folder, warn)
    name = decisions.entrant_in(opened, name, look)
    _say(f"{name} {'is' if decisions.retire(opened, name) else 'was already'} retired")


@league.command(short_help="Remove an entrant who has no games, without a trace.")
@league_argument
@click.argument("name")
def remove(folder: Path, name: str) -> None:
    """Remove NAME from the league DIR, with its versions and submissions. It must have no games.

    \b
    Example:
      arbiter league remove season alcie
    """
    from arbiter.league import decisions

    opened, look = decisions.open_league(folder, warn)
    decisions.remove(opened, name := decisions.entrant_in(opened, name, look))
    _say(f"{name} is removed")


@league.command(short_help="List everything that was handed in.")
@league_argument
@click.argument("name", required=False)
@click.option(
    "--format",
    "shape",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
)
def submissions(folder: Path, name: str | None, shape: str) -> None:
    """List the submissions to the league DIR, or those of NAME, oldest first.

    \b
    Example:
      arbiter league submissions season
      arbiter league submissions season alice --format json
    """
    import json

    from arbiter.league.decisions import entrant_in
    from arbiter.league.listing import submission_json, submissions_csv
    from arbiter.league.recording import register_of
    from arbiter.report.terminal.console import console, print_table
    from arbiter.runs.folder import RunFolder

    opened = RunFolder.open(folder)
    found = register_of(opened).in_order_of_receipt()
    if name is not None:
        name = entrant_in(opened, name)
        found = [each for each in found if each.entrant == name]
    if shape == "json":
        print(json.dumps(list(map(submission_json, found))))
    elif shape == "csv":
        print(submissions_csv(found), end="")
    else:
        rows = (
            [
                each.received.isoformat(" ", "seconds") if each.received else "not recorded",
                *map(printable, (each.entrant, each.file, each.state, str(each.version or ""))),
                printable(each.detail.partition("\n")[0][:120]),
            ]
            for each in found
        )
        headings = ("received", "entrant", "file", "state", "version", "detail")
        print_table(console(), headings, rows, names_at=None)


@league.command(short_help="Move one entrant's deadline.")
@league_argument
@click.argument("name")
@click.argument("time")
def extend(folder: Path, name: str, time: str) -> None:
    """Move the deadline of NAME in the league DIR to TIME.

    Their latest good entry before that time then plays, also one that is late only by its name.

    \b
    Example:
      arbiter league extend season alice "2027-02-08 12:00 Europe/Berlin"
    """
    from arbiter.inputs.times import moment_in, spoken
    from arbiter.league import decisions
    from arbiter.league.recording import register_of

    deadline, (opened, look) = moment_in(time, "TIME"), decisions.open_league(folder, warn)
    outcome = decisions.extend(
        opened, name := decisions.entrant_in(opened, name, look), deadline, look
    )
    _say(f"The deadline of {name} is {spoken(deadline)}.")
    if outcome:
        _report(outcome)
    elif any(each.kept and each.entrant == name for each in register_of(opened).submissions):
        tell(
            "No late entry plays now: it came after that time or before the active version, or the "
            "name is retired."
        )


@league.command(short_help="Make an earlier version the active one.")
@league_argument
@click.argument("version", metavar="NAME@N")
def use(folder: Path, version: str) -> None:
    """Let version N of NAME play from the next round of the league DIR, with its games and rating.

    \b
    Example:
      arbiter league use season alice@2
    """
    from arbiter.league import decisions

    opened, _ = decisions.open_league(folder, warn)
    _say(f"{decisions.use_version(opened, version)} is the active version")


@league.command(short_help="Take over a new deadline, clock, class list or `each`.")
@league_argument
@click.argument("file", metavar="MATCH_FILE", type=PATH)
def update(folder: Path, file: Path) -> None:
    """Give the league DIR the terms of MATCH_FILE, from its next round.

    The deadline, clock, limits, class list and `each` can change. The rules, seats and seed can't.

    \b
    Example:
      arbiter league update season league.yaml
    """
    from arbiter.league.updating import update_terms
    from arbiter.report.wording import update_sentence

    updated = update_terms(folder, file)
    for note in updated.notes:
        tell(f"note: {note}")
    nothing = "The league keeps this file now. No term of its games has changed."
    _say(update_sentence(updated.update) if updated.update else nothing)
    for outcome in updated.outcomes:
        _report(outcome)


def _report(outcome: "Outcome") -> None:
    from arbiter.league.sentences import sentence_of

    (warn if outcome.needs_a_look else _say)(sentence_of(outcome))


def _say(sentence: str) -> None:
    print(printable(sentence, keep="\n"))
