"""`arbiter league` and its commands."""

from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import PATH, InOrderOfUse, load_numpy, tell, venue_options, warn
from arbiter.text import command_line, printable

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

    Each bot is built and started once. No game is played. Later edits of the file have no effect.

    \b
    Example:
      arbiter league new season league.yaml
    """
    from arbiter.cli.playing import TerminalObserver
    from arbiter.league.founding import found_league
    from arbiter.league.sentences import has_failed, sentence_of
    from arbiter.venues.choice import VenueOptions

    where = VenueOptions(**options)
    for outcome in found_league(folder, file, where, TerminalObserver(where)):
        (warn if has_failed(outcome) else _say)(sentence_of(outcome))
    tell(f"The league is in {folder}. Try next: {command_line('league', 'play', folder)}")


@league.command(short_help="Enter a bot, or a new version of one.")
@league_argument
@click.argument("entry", metavar="PATH")
@click.option("--name", metavar="NAME", help="Default: that of the folder or file.")
@click.option("--alias", metavar="ALIAS", help="Its name on public pages.")
@venue_options
def add(folder: Path, entry: str, name: str | None, alias: str | None, **options: Any) -> None:
    """Enter PATH, a folder, an archive, a source file or a built-in, in the league DIR.

    If the name is known, this is its next version. It works while the league is playing. Exits
    with 2 if the entry can't be built or started; the last good version then plays on.

    \b
    Example:
      arbiter league add season inbox/alice-v2.zip --name alice
    """
    from arbiter.cli.playing import TerminalObserver
    from arbiter.errors import InputError
    from arbiter.league.members import add_entry
    from arbiter.league.sentences import has_failed, sentence_of
    from arbiter.venues.choice import VenueOptions

    where = VenueOptions(**options)
    outcome = add_entry(folder, entry, name, alias, where, TerminalObserver(where))
    if has_failed(outcome):
        raise InputError(sentence_of(outcome))
    _say(sentence_of(outcome))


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

    Newcomers are seated first, and then the bots whose place is in doubt. With --forever, the
    entries are looked at again after every N games a bot.

    \b
    Example:
      arbiter league play season --games 200
      arbiter league play season --forever
    """
    if forever and games == 0:
        raise click.UsageError("with --forever, --games must be at least 1")
    load_numpy()
    from arbiter.cli.playing import TerminalObserver, show_results
    from arbiter.league.play import play_league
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
    from arbiter.league import members

    _say(f"{name} {'is' if members.retire(folder, name) else 'was already'} retired")


def _say(sentence: str) -> None:
    print(printable(sentence, keep="\n"))
