"""`arbiter check`."""

import sys
from pathlib import Path

import click

from arbiter.cli.common import PATH, tell, warn


@click.command(short_help="Test a bot against the protocol.")
@click.argument("bot", required=False)
@click.option(
    "--match",
    "file",
    metavar="MATCH",
    type=PATH,
    help="Use just this match file's players, rules, clock, limits and sandbox.",
)
@click.option("--no-sandbox", is_flag=True, help="Run unconfined, whatever the match file says.")
@click.option("--all", "contest", metavar="MATCH", type=PATH, help="Check every entry of a match.")
@click.option("--out", metavar="DIR", type=PATH, help="With --all: where the feedback is written.")
@click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(1, 4096),
    help="With --all: entries to check at once.",
)
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def check(
    bot: str | None,
    file: Path | None,
    no_sandbox: bool,
    contest: Path | None,
    out: Path | None,
    jobs: int | None,
    form: str,
) -> None:
    """Build BOT and play it through every kind of game and line that it must handle.

    BOT is a folder, an archive, a source file, a command in quotes, or a built-in. Exits with 1 if
    a check fails, and shows the last lines exchanged and the likely fix.

    \b
    Example:
      arbiter check mybot
      arbiter check "python3 bot.py" --match contest.yaml --format json
      arbiter check --all contest.yaml --out feedback
    """
    if contest is not None:
        if bot is not None or file is not None or out is None:
            raise click.UsageError("--all takes a match file and --out DIR, and no BOT or --match")
        _check_all(contest, out, not no_sandbox, jobs, form)
    elif bot is None:
        raise click.UsageError("Missing argument 'BOT'. For a whole contest, use --all MATCH.")
    elif out is not None or jobs is not None:
        raise click.UsageError("--out and --jobs go with --all")
    else:
        _check_one(bot, file, not no_sandbox, form)


def _check_all(file: Path, out: Path, is_confined: bool, jobs: int | None, form: str) -> None:
    import json

    from arbiter.text import counted, printable
    from arbiter.workshop.check.contest import entered
    from arbiter.workshop.check.everyone import SUMMARY_FILE, check_everyone
    from arbiter.workshop.check.findings import Findings, findings_json

    def show(findings: Findings) -> None:
        failed = ", ".join(result.name for result in findings.results if result.status == "fail")
        line = f"FAIL  {findings.bot}: {failed}" if failed else f"pass  {findings.bot}"
        (click.echo if form == "table" else tell)(printable(line))

    match = entered(None, file, is_confined)
    for note in match.all_notes():
        tell(f"note: {note}")
    found = check_everyone(match, out, jobs, show)
    if form == "json":
        print(
            json.dumps(
                [findings_json(each) for each in sorted(found, key=lambda f: f.bot)], indent=2
            )
        )
    failures = sum(bool(findings.count("fail")) for findings in found)
    passed = f"{len(found) - failures:,} of {counted(len(found), 'bot')} passed"
    tell(f"{passed}. See {out / SUMMARY_FILE}")
    if failures:
        sys.exit(1)


def _check_one(bot: str, file: Path | None, is_confined: bool, form: str) -> None:
    import json

    from arbiter.entries.surroundings import Surroundings
    from arbiter.report.terminal.console import console
    from arbiter.workshop.check.cases import cases_of
    from arbiter.workshop.check.contest import entered
    from arbiter.workshop.check.examiner import check_bot
    from arbiter.workshop.check.findings import (
        CheckResult,
        findings_json,
        print_result,
        print_summary,
    )

    out = console()

    def show(result: CheckResult) -> None:
        if form == "table":
            print_result(out, result)

    match = entered(bot, file, is_confined)
    entry, cases = (match.bots or match.dropped)[0], cases_of(match, is_contest=file is not None)
    findings = check_bot(entry, cases, Surroundings.of(match), show)
    findings.notes[:0] = match.notes
    if form == "json":
        print(json.dumps(findings_json(findings), indent=2))
    else:
        print_summary(out, findings)
    for note in findings.notes:
        tell(f"note: {note}")
    for warning in findings.warnings:
        warn(warning)
    if findings.count("fail"):
        sys.exit(1)
