"""`arbiter serve`, and the two commands of `arbiter league` that go with it."""

import csv
import sys
from pathlib import Path
from typing import Any

import click

from arbiter.cli.common import PATH, Interrupted, load_numpy, tell, venue_options
from arbiter.cli.league import league, league_argument
from arbiter.errors import InputError
from arbiter.text import as_cell, command_line, listed


@click.command(short_help="Put a league online, so that entrants hand in their own bots.")
@click.argument("folder", metavar="LEAGUE", type=PATH)
@click.option("--host", metavar="H", default="127.0.0.1", show_default=True, help="Listen here.")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8643,
    help="Default: 8643. 0 picks a free one.",
)
@click.option("--url", metavar="URL", help="The address that people use, if there is a proxy.")
@venue_options
def serve(folder: Path, host: str, port: int, url: str | None, **options: Any) -> None:
    """Serve the pages and the API of LEAGUE, check uploads, and play it without end.

    Entrants sign in with the links of `arbiter league invite`. For HTTPS, put a proxy in front.

    \b
    Example:
      arbiter serve season
      arbiter serve season --url https://example.org/pitch/
    """
    load_numpy()
    from arbiter.cli.playing import TerminalLog
    from arbiter.server import serving
    from arbiter.server.invitations import base_of
    from arbiter.venues.choice import VenueOptions

    def on_ready(address: str) -> None:
        click.echo(address)
        invite = command_line("league", "invite", folder, "--url", base or address)
        tell(f"Serving {folder}; Ctrl-C stops. To make links: {invite}")

    base = None if url is None else base_of(url)
    try:
        serving.serve(folder, (host, port), base, VenueOptions(**options), TerminalLog(), on_ready)
    except Interrupted as stop:
        sys.exit(stop.exit_status)


@league.command(short_help="Make the links with which people sign in to `arbiter serve`.")
@league_argument
@click.argument("name", required=False)
@click.option("--url", metavar="URL", help="The server's address. Default: the last one given.")
@click.option("--new", metavar="NAME", help="Make an entrant who is on no class list.")
@click.option("--staff", metavar="NAME", help="Make a link for an assistant.")
@click.option("--revoke", metavar="NAME", help="End the access of a person, or of a whole team.")
@click.option("--open", "is_open", is_flag=True, help="Make one link with which anyone can join.")
@click.option(
    "--cap", metavar="N", type=click.IntRange(1, 1000), help="The most who join. Default: 100."
)
@click.option("--close", is_flag=True, help="End the open link.")
def invite(
    folder: Path,
    name: str | None,
    url: str | None,
    new: str | None,
    staff: str | None,
    revoke: str | None,
    is_open: bool,
    cap: int | None,
    close: bool,
) -> None:
    """Print a CSV of links for each person on the class list of DIR who has none yet.

    With NAME, make a new link for that person. Their old link and its sign-ins stop working.
    Only the hash of a link is stored, so keep what this prints.

    \b
    Example:
      arbiter league invite season --url https://example.org/pitch/ > links.csv
      arbiter league invite season --staff Kim
    """
    from arbiter.server.accounts import Accounts
    from arbiter.server.contest import Contest
    from arbiter.server.invitations import Invitations, base_of, link_to

    asked = [each is not None for each in (name, new, staff, revoke)] + [is_open, close]
    if sum(asked) > 1 or (cap and not is_open):
        raise click.UsageError(
            "give one of NAME, --new, --staff, --revoke, --close and --open with --cap"
        )
    invitations = Invitations(contest := Contest(folder))
    log = contest.database.log
    if close:
        invitations.close_open_link()
        log("the host", "closed the open link")
        return tell("The open link is closed.")
    if revoke is not None:
        for person in invitations.people_called(revoke):
            Accounts(contest).revoke(person)
            log("the host", f"ended the access of {person.name}")
            tell(f"{person.name} has no access now. A bot of theirs plays on until you retire it.")
        return None
    if (base := contest.database.setting("url") if url is None else base_of(url)) is None:
        raise InputError("give the server's address, as in --url http://127.0.0.1:8643/")
    if name is not None:
        made = [invitations.renew(invitations.person_called(name))]
    elif new is not None:
        made = [invitations.for_new_entrant(new)]
    elif staff is not None:
        made = [invitations.for_staff(staff)]
    else:
        made = [invitations.open_link(cap)] if is_open else invitations.for_class_list()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(("id", "name", "entrant", "link"))
    writer.writerows((*map(as_cell, each[:3]), link_to(base, each.token)) for each in made)
    contest.database.set("url", base)
    if made:
        return log(
            "the host", f"made a link for {listed([e.name or 'anyone to join' for e in made])}"
        )
    return tell(
        "Everybody on the class list has had a link. For a new one, give that person's NAME."
    )


@league.command(short_help="Write a league as one archive, also while it is served.")
@league_argument
@click.argument("target", metavar="FILE.tar.gz", type=PATH)
def backup(folder: Path, target: Path) -> None:
    """Write the league DIR, with its uploads and links, as a consistent archive.

    Unpacked anywhere, it plays and serves again. It holds the seed, so keep it to yourself.

    \b
    Example:
      arbiter league backup season season.tar.gz
    """
    from arbiter.server.backup import back_up

    back_up(folder, target)
    tell(f"Wrote {target}.")
