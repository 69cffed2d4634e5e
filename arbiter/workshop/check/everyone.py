"""`check --all`: every entry of a contest, with a text file for each and one summary."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from rich.console import Console

from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import take_snapshots
from arbiter.errors import InputError
from arbiter.files import replacing, writing
from arbiter.match.model import Bot, Dropped, Match
from arbiter.match.people import Member, members_cell
from arbiter.process.cores import free_cores
from arbiter.text import as_cell, file_names, printable
from arbiter.venues.events import Raised, Returned, WorkerDied
from arbiter.venues.pool import Pool, TaskQueue
from arbiter.venues.venue import table_cores
from arbiter.workshop.check.cases import cases_of
from arbiter.workshop.check.examiner import check_bot
from arbiter.workshop.check.findings import Findings, print_result, print_summary

SUMMARY_FILE = "summary.csv"

_COLUMNS = ("name", "status", "failed", "detail", "notes", "snapshot", "entry", "file", "ids")
_LONGEST_DETAIL = 1000


def check_everyone(
    match: Match, out: Path, jobs: int | None, on_findings: Callable[[Findings], None]
) -> list[Findings]:
    """For a match from `contest.entered`. Built-in bots are no entries, and are left out."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder; choose another --out")
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
    entries = _with_snapshots(match)
    files = dict(zip(entries, (f"{name}.txt" for name in file_names(list(entries))), strict=True))
    found: dict[str, Findings] = {}
    for findings in _in_parallel(entries, match, jobs):
        with replacing(out / files[findings.bot]) as file:
            members = match.entrant(findings.bot).members
            text_of_one = _text_of(findings, entries[findings.bot], members)
            file.write(text_of_one.encode(errors="backslashreplace"))
        found[findings.bot] = findings
        on_findings(findings)
    rows = [_row(found[name], entries[name], files[name]) for name in sorted(entries)]
    rows += [{"name": name, "status": "missing"} for name in match.missing]
    for row in rows:
        row["ids"] = " ".join(member.id for member in match.entrant(row["name"]).members)
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: as_cell(printable(cell)) for key, cell in row.items()} for row in rows)
    with replacing(out / SUMMARY_FILE) as file:
        file.write(text.getvalue().encode())
    return list(found.values())


def _with_snapshots(match: Match) -> dict[str, Bot | Dropped]:
    bots, failures = take_snapshots(match.bots, Surroundings.of(match))
    problems = {each.bot: each.problem for each in failures}
    entries: list[Bot | Dropped] = [b for b in bots if b.files.dir and b.name not in problems]
    entries += [*match.dropped, *(b.dropped(problems[b.name]) for b in bots if b.name in problems)]
    return {each.name: each for each in entries}


def _in_parallel(
    entries: dict[str, Bot | Dropped], match: Match, jobs: int | None
) -> Iterator[Findings]:
    cores = table_cores(each for each in entries.values() if isinstance(each, Bot))
    with closing(Pool(jobs or max(1, free_cores() // cores), cores)) as pool:
        queue: TaskQueue[str, Findings] = TaskQueue(pool)
        check = partial(_check_in_contest, match, Surroundings.of(match))
        for name, entry in entries.items():
            queue.submit(name, partial(check, entry))
        left = len(entries)
        while left:
            for name, event in queue.events(1):
                if isinstance(event, Raised):
                    raise event.error
                if isinstance(event, WorkerDied):
                    lost = Dropped(name, f"the process that checked it died: {event.cause}")
                    queue.submit(name, partial(check, lost))
                elif isinstance(event, Returned):
                    left -= 1
                    yield event.result


def _check_in_contest(match: Match, around: Surroundings, entry: Bot | Dropped) -> Findings:
    return check_bot(entry, cases_of(match, is_contest=True), around)


def _path_of(entry: Bot | Dropped) -> str:
    return (entry.files.entry_path if isinstance(entry, Bot) else entry.dir) or ""


def _text_of(findings: Findings, entry: Bot | Dropped, members: Sequence[Member]) -> str:
    text = io.StringIO()
    out = Console(file=text, markup=False, emoji=False, highlight=False, color_system=None)
    if file := Path(_path_of(entry)).name:
        out.print(printable(f"{findings.bot}: {file}"), soft_wrap=True)
    if members:
        out.print(printable(f"by {members_cell(members)}"), soft_wrap=True)
    for note in findings.notes:
        out.print(printable(f"note: {note}"), soft_wrap=True)
    for result in findings.results:
        print_result(out, result)
    print_summary(out, findings)
    for warning in findings.warnings:
        out.print(printable(f"warning: {warning}"), soft_wrap=True)
    return text.getvalue()


def _row(findings: Findings, entry: Bot | Dropped, file: str) -> dict[str, str]:
    failed = [result for result in findings.results if result.status == "fail"]
    return {
        "name": findings.bot,
        "status": "fail" if failed else "pass",
        "failed": " ".join(result.name for result in failed),
        "detail": " ".join(failed[0].detail.split())[:_LONGEST_DETAIL] if failed else "",
        "notes": ". ".join([*findings.notes, *findings.warnings]),
        "snapshot": findings.snapshot or "",
        "entry": _path_of(entry),
        "file": file,
    }
