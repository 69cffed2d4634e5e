"""`arbiter report`."""

from pathlib import Path

import click

from arbiter.cli.common import PATH, exclude_option, run_argument, tell, warn

public_option = click.option(
    "--public", is_flag=True, help="Leave out seeds, commands, standard error and `info`."
)


@click.command(short_help="Write a run's results and replays as a web site.")
@run_argument
@click.option("--out", metavar="DIR", type=PATH, help="Default: RUN/report.")
@public_option
@click.option(
    "--for",
    "entrant",
    metavar="NAME",
    help="Like --public, plus this bot's own output and a replay of each of its games.",
)
@click.option(
    "--for-each",
    is_flag=True,
    help="For every entrant, into DIR/NAME: the standings, and their own pages and games.",
)
@click.option(
    "--reveal",
    is_flag=True,
    help="With --public: publish a sealed seed with every game. That closes the run for good.",
)
@exclude_option
@click.option("--all-replays", is_flag=True, help="Give every game of a large run a replay.")
def report(
    folder: Path,
    out: Path | None,
    public: bool,
    entrant: str | None,
    for_each: bool,
    reveal: bool,
    exclude: tuple[str, ...],
    all_replays: bool,
) -> None:
    """Write the web report of RUN: standings, a page for each bot, the games and their replays.

    It opens from disk or any static host. An earlier report in the same folder is replaced.

    \b
    Example:
      arbiter report runs/league
      arbiter report runs/league --public --exclude cheat --out site
      arbiter report runs/league --for-each --out feedback
      arbiter report runs/cup --public --reveal --out site
    """
    from arbiter.report.web.output import write_each_report, write_report
    from arbiter.report.web.site import FRONT_PAGE, Site
    from arbiter.report.wording import audience_notice
    from arbiter.results.aliases import use_todays_aliases
    from arbiter.runs.reading import reading
    from arbiter.text import command_line, printable
    from arbiter.views.audience import Audience
    from arbiter.views.run import Views

    if reveal:
        if not public or for_each or entrant is not None:
            raise click.UsageError("--reveal goes with --public, and not with --for or --for-each")
        from arbiter.proof.reveal import reveal as write_revealed

        out = out or folder / "report"
        check = command_line(
            "verify", out, "--commitment", write_revealed(folder, exclude, out, warn)
        )
        _print_pages(out)
        tell(f"The seed is revealed, so {folder} is closed. Anyone can check the site:\n  {check}")
        return
    if for_each:
        if entrant is not None or public:
            raise click.UsageError("choose one of --public, --for and --for-each")
        with reading(folder, warn) as run:
            use_todays_aliases(run.folder, warn)
            each = Views(run, exclude).of_each_entrant()
            for own in write_each_report(each, out or folder / "reports"):
                click.echo(printable(str(own / FRONT_PAGE)))
        tell("Each report holds that bot's own output. Give each only to its entrant.")
        return
    audience = Audience(public or entrant is not None, entrant)
    with reading(folder, warn) as run:
        if audience.is_public:
            use_todays_aliases(run.folder, warn)
        site = Site(Views(run, exclude).of(audience), all_replays)
    out = out or folder / "report"
    tell(site.selection.notice)
    write_report(site, out)
    tell(audience_notice(audience))
    if audience.is_public and not any(run.match.aliases().values()):
        tell("No bot has an alias, so every name is shown as it is.")
    if public and entrant is None and run.folder.rulings.revealed:
        warn("the seed was revealed, but nobody can verify this site; for that, add --reveal")
    _print_pages(out)


def _print_pages(site: Path) -> None:
    from arbiter.report.web.site import FRONT_PAGE, SHOW_PAGE

    if (site / SHOW_PAGE).exists():
        tell(f"To present the run without seeing its result first, open {site / SHOW_PAGE}")
    click.echo(site / FRONT_PAGE)
