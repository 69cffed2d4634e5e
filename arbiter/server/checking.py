"""Checking an upload, in a worker process: it is read as any entry is, and then meets `check`."""

import os
import re
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from arbiter.entries.contents import contents_of
from arbiter.entries.surroundings import Surroundings
from arbiter.league.admission import read_bot
from arbiter.league.recording import HandIn
from arbiter.match.model import Bot, Dropped, Match
from arbiter.process.cores import give_way, leave_cores
from arbiter.server.uploads import megabytes
from arbiter.venues.choice import VenueOptions, work_on
from arbiter.workshop.check.cases import cases_of
from arbiter.workshop.check.examiner import check_bot
from arbiter.workshop.check.findings import CheckResult, Findings, findings_json
from arbiter.workshop.subject import with_finite_clock

_HARMLESS = ("quit", "end-of-input", "unknown-lines", "unknown-rules", "extra-words")
"""Checks that a bot can fail without losing a game for it."""
_NICENESS = 4  # behind the pages, and before the league

_held: list[str] = []
"""The snapshot of this process's last check, which the server needed until it was recorded."""


class Checked(NamedTuple):
    """What a check found. Its text has the upload's own name in place of its path."""

    bot: Bot | Dropped
    findings: dict[str, Any]
    unpacked: int
    """The bytes of its snapshot, if it passed."""


def check_upload(
    entry: HandIn, match: Match, around: Surroundings, where: VenueOptions, room: int
) -> Checked:
    """`room` is the storage that the entrant has left."""
    give_way(_NICENESS)
    while _held:
        around.store.release(_held.pop())
    read = bot = read_bot(entry, around)
    snapshot, size = read.files.snapshot or "" if isinstance(read, Bot) else "", 0
    if isinstance(bot, Bot):
        files = around.store.sources(snapshot)
        size = sum(os.lstat(files / path).st_size for path in contents_of(files))
        if size > room:
            left = megabytes(max(0, room))
            bot = bot.dropped(
                f"unpacked it takes {megabytes(size)}, and your storage has {left} left"
            )
    if isinstance(bot, Bot):
        findings = work_on(with_finite_clock(bot), around, where, partial(_check, match))
    else:
        findings = _check(match, bot, around)
    findings = _with_own_name(findings, entry, around)
    failed = [r for r in findings.results if r.status == "fail" and r.name not in _HARMLESS]
    if not failed:
        assert isinstance(bot, Bot)
        _held.append(snapshot)
        files_seen = replace(bot.files, notes=tuple(findings.notes))
        return Checked(bot.with_files(files_seen), findings_json(findings), size)
    if snapshot:
        around.store.release(snapshot)
        around.store.clear(only={snapshot})
    return Checked(entry.bot.dropped(_reason(failed[0])), findings_json(findings), 0)


def _check(match: Match, bot: Bot | Dropped, around: Surroundings) -> Findings:
    try:
        return check_bot(bot, cases_of(match, is_contest=True), around)
    finally:
        leave_cores()


def _with_own_name(findings: Findings, entry: HandIn, around: Surroundings) -> Findings:
    """Where the server keeps an upload, and its built copy, is nothing to the entrant."""
    upload, store = re.escape(str(entry.bot.files.dir)), re.escape(str(around.store.root))
    paths = re.compile(rf"{upload}|{store}/builds/\w+/[\w-]+/bot|{store}")

    def rename(text: str) -> str:
        return paths.sub(lambda _: entry.receipt.file, text)

    def renamed(texts: list[str]) -> list[str]:
        return list(map(rename, texts))

    results = [
        replace(r, detail=rename(r.detail), advice=rename(r.advice), lines=renamed(r.lines))
        for r in findings.results
    ]
    notes, warnings = renamed(findings.notes), renamed(findings.warnings)
    return replace(findings, results=results, notes=notes, warnings=warnings)


def _reason(failed: CheckResult) -> str:
    lines = [f"it fails the check `{failed.name}`: {failed.detail}"]
    if failed.lines:
        lines += ["The last lines (> it read, < it wrote, ! its standard error):", *failed.lines]
    return "\n".join([*lines, f"Likely fix: {failed.advice}"])
