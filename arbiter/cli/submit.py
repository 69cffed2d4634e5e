"""`arbiter submit`."""

import sys
from pathlib import Path

import click

from arbiter.cli.common import PATH, tell, warn
from arbiter.text import printable


@click.command(short_help="Hand in a bot to a contest's server, and wait for its checks.")
@click.argument("bot", type=PATH)
@click.option("--to", "link", metavar="LINK", help="Default: $ARBITER_LINK, or else the last one.")
def submit(bot: Path, link: str | None) -> None:
    """Upload BOT, a folder, an archive or a source file, and print what the server's checks find.

    Exits with 0 if it is accepted or unchanged, 1 if it is rejected or late, and 2 if the server
    refuses it or can't be reached.

    \b
    Example:
      arbiter submit mybot --to 'https://example.org/signin.html#TOKEN'
      arbiter submit mybot
    """
    from arbiter.report.terminal.console import console
    from arbiter.workshop.check.findings import print_result, result_from_json
    from arbiter.workshop.submitting import ContestClient, known_link, packed, remember

    server, file = ContestClient(link or known_link()), packed(bot)
    if server.is_open_to_listeners:
        warn("this link has no HTTPS, so others on the network can read it")
    server.ask("GET", "api/submissions")  # a refusal would cut a large upload off without a word
    if link:
        remember(link)
    receipt = server.ask("POST", "api/submissions", file=file)
    tell(f"{server.base} received {file[0]}. The receipt is {receipt['id']}.")
    done = server.wait_for(receipt, tell)
    findings = server.ask("GET", f"api/submissions/{done['id']}/checks") or {}
    for check in (each for each in findings.get("checks", ()) if each["status"] != "skip"):
        print_result(console(), result_from_json(check))
    for warning in findings.get("warnings", ()):
        warn(warning)
    first_line = done["detail"].partition("\n")[0]
    verdicts = {
        "accepted": f"Accepted as version {done['version']}.",
        "unchanged": f"Unchanged: it is the same as version {done['version']}.",
        "late": f"Late, so it does not play: {done['detail']}",
        "rejected": f"Rejected: {first_line}",
    }
    print(printable(verdicts.get(done["state"], done["state"]), keep="\n"))
    sys.exit(0 if done["state"] in ("accepted", "unchanged") else 1)
