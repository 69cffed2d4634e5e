"""Finding the files under a league's `each` items that it has not dealt with yet."""

import hashlib
import os
import time
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from arbiter.config.items import entry_path
from arbiter.config.patterns import Found
from arbiter.entries.contents import contents_of, digest_of
from arbiter.entries.intake.attempts import Attempt, Attempts, attempts_of
from arbiter.entries.intake.file_names import FileName
from arbiter.entries.intake.kinds import is_paper
from arbiter.errors import EntryError
from arbiter.inputs.times import now
from arbiter.league.admission import read_bot, receipt_for, surroundings
from arbiter.league.people import Look
from arbiter.league.recording import (
    HandIn,
    passed_over,
    register_of,
    terms_of,
    why_no_name,
    why_no_room,
)
from arbiter.match.model import Bot, Identity
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.submissions import SeenFile, Submission

_MOST_TRIED = 3


@dataclass
class NewFiles:
    """What has changed under the `each` items."""

    entries: list[HandIn] = field(default_factory=list)
    """One entrant's are together, with the latest last."""
    seen: dict[str, SeenFile] = field(default_factory=dict)
    """Files that are no new entry, but that need not be read again."""
    notes: list[str] = field(default_factory=list)


class Inboxes:
    """One look. A file that changed less than `calm_seconds` ago may still be on its way."""

    def __init__(self, league: RunFolder, look: Look, calm_seconds: float = 0) -> None:
        self._league, self._register, self._look = league, register_of(league), look
        self._terms, self._time = terms_of(self._register), now()
        self._calm_ns = time.time_ns() - calm_seconds * 1e9 if calm_seconds else None
        paths = (str(p) for own in look.found.values() for each in own for p in _paths_of(each))
        self._around = surroundings(league).with_rivals(paths)
        self._copies = {_copy_key(path, each) for path, each in self._register.seen.items()}
        barred = {each.name for each in league.rulings.disqualified}
        self._pardoned = {
            name: last
            for name, last in self._register.last_entries().items()
            if name not in barred and (last.cause == "disqualified" or self._is_welcome_now(last))
        }
        """Last entries that were rejected for a cause which the host has since removed."""

    def _is_welcome_now(self, last: Submission) -> bool:
        name, register = last.entrant, self._register
        return last.cause == "refused" and not (
            why_no_name(register, name, self._look.aliases.get(name)) or why_no_room(register, name)
        )

    def new_files(self, busy: Container[str] = ()) -> NewFiles:
        new = NewFiles()
        for name, found in self._look.found.items():
            if name not in busy:
                self._add_files_of(name, found, new)
        return new

    def seen_now(self, name: str, path: Path) -> dict[str, SeenFile]:
        """For an entry that the host adds, and that an `each` would also find."""
        own = [p for each in self._look.found.get(name, ()) for p in _paths_of(each)]
        same = [each for each in own if entry_path(self._terms.folder, each) == path]
        changed = self._changed(same, self._look.senders[name]) if same else ()
        return {path: seen for path, seen in changed if seen}

    def _add_files_of(self, name: str, found: list[Found], new: NewFiles) -> None:
        by_path = {path: each for each in found for path in _paths_of(each)}
        changed = dict(self._changed(list(by_path), self._look.senders[name]))
        if not (changed or name in self._pardoned) or None in changed.values():
            return
        seen = {path: each for path, each in changed.items() if each}

        def is_new(path: Path) -> bool:
            if (now := seen.get(str(path))) is None:
                return False
            before = self._register.seen.get(str(path))
            return (
                before.digest != now.digest
                if before
                else _copy_key(str(path), now) not in self._copies
            )

        attempts = attempts_of(list(by_path), is_new)
        has_new_attempt = any(is_new(path) for each in attempts.in_order for path in each.paths)
        unread = [path for path in by_path if is_new(path) and _is_meant_to_play(path)]
        if unread and not has_new_attempt:  # it can't be a bot, but it is the entrant's last word
            attempts = attempts_of(unread)

        def hand_in(attempt: Attempt) -> HandIn:
            own = by_path.get(attempt.path) or by_path[attempt.path.parent]
            return self._hand_in(name, attempt, own)

        fresh = [each for each in attempts.in_order if any(map(is_new, each.paths))]
        entries = [_unless_overtaken(hand_in(each), each, attempts) for each in fresh]
        if name in self._register.seen_by_version_1:
            entries = [each for each in entries[-1:] if not self._was_entered(each)]
        elif not fresh and (last := self._pardoned.get(name)):
            again = hand_in(attempts.in_order[-1])
            receipt = replace(again.receipt, id=last.id, received=last.received)
            entries = [replace(again, receipt=receipt)] if receipt.file == last.file else []
        if entries:
            entries[-1] = replace(entries[-1], seen=seen)
        else:
            new.seen |= seen
        new.entries += entries
        new.notes += attempts.notes() if any(map(is_new, by_path)) else ()

    def _changed(self, paths: list[Path], sender: str) -> Iterator[tuple[str, SeenFile | None]]:
        """Those whose sizes or times have changed. One that is still changing has None."""
        for path in paths:
            stamp, changed_ns = self._stamp(path)
            before = self._register.seen.get(str(path))
            if self._calm_ns and self._calm_ns < changed_ns <= time.time_ns():
                yield str(path), None
            elif not before or before.stamp != stamp:
                yield str(path), SeenFile(sender, stamp, self._digest(path))
                if FileName(path.name).moodle and os.path.isdir(path):
                    with suppress(OSError):
                        yield from self._changed([p for p in path.iterdir() if p.is_file()], sender)

    def _stamp(self, path: Path) -> tuple[str, int]:
        """And the time of its last change."""
        try:
            inside = contents_of(path, self._around.foreign_to(str(path))) if path.is_dir() else ()
            stats = {"": path.stat()} | {each: (path / each).lstat() for each in inside}
        except (EntryError, OSError) as error:
            return _hash_of(str(error)), 0
        facts = [(n, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in stats.items()]
        return _hash_of(repr(facts)), max(each.st_ctime_ns for each in stats.values())

    def _digest(self, path: Path) -> str:
        try:
            return digest_of(path, self._around.foreign_to(str(path)))
        except EntryError as error:
            return _hash_of(str(error))

    def _hand_in(self, name: str, attempt: Attempt, found: Found) -> HandIn:
        terms, who = self._terms, Identity(name, self._look.aliases.get(name))
        path = entry_path(terms.folder, attempt.path)
        is_entry = path != terms.folder or not found.settings.recipe.command
        bot = found.settings.over(terms.usual).bot(who, path)
        receipt = replace(receipt_for(bot, path, self._time), is_marked_late=attempt.is_marked_late)
        to_read = replace(attempt, path=attempt.path if attempt.others else path)
        return HandIn(bot, to_read if is_entry else None, receipt, sender=self._look.senders[name])

    def _was_entered(self, entry: HandIn) -> bool:
        """By an arbiter that knew an entry by its snapshot, or by the reason why it was broken."""
        read = read_bot(entry, self._around)
        known = read.files.snapshot if isinstance(read, Bot) else _hash_of(read.reason)
        return self._register.seen_by_version_1[entry.bot.name] == known


def _paths_of(found: Found) -> tuple[Path, ...]:
    return (found.instead,) if found.instead else found.sender.files


def _copy_key(path: str, seen: SeenFile) -> tuple[str, ...]:
    """It is the same for a file that was moved, and for the copies that Moodle gives a group."""
    name = os.path.basename(path)
    return seen.sender, seen.digest, "" if FileName(name).moodle else name


def _is_meant_to_play(path: Path) -> bool:
    return not (is_paper(path.name) or FileName(path.name).is_typed_text or os.path.isdir(path))


def _unless_overtaken(entry: HandIn, attempt: Attempt, attempts: Attempts) -> HandIn:
    """The last few are tried, since the latest may be broken. So are the last that are in time."""
    if attempt == attempts.in_order[-1]:
        return entry
    entry = replace(entry, overtaken=attempts.passed_over[attempt.path])
    for path in attempt.paths:  # its own outcome will say that
        attempts.passed_over.pop(path, None)
    in_time = [each for each in attempts.in_order if not each.is_marked_late]
    is_tried = attempt in (*attempts.in_order[-_MOST_TRIED:], *in_time[-_MOST_TRIED:])
    return entry if is_tried else passed_over(entry)


def _hash_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
