"""Changing a league's register: recording an entry that has been checked, and what became of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from arbiter.config.league import LeagueFile, LeagueTerms
from arbiter.entries.fingerprint import fingerprint_of
from arbiter.entries.intake.attempts import Attempt
from arbiter.entries.keeping import keep_snapshots
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError, SettingError
from arbiter.inputs.times import now, spoken
from arbiter.match.model import Bot, Dropped, Files, Identity
from arbiter.match.validation import check_aliases
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import MAX_VERSIONS, MAX_VERSIONS_OF_A_NAME, Register
from arbiter.runs.league.submissions import SeenFile, Submission
from arbiter.runs.stored.side_files import editing


@dataclass(frozen=True)
class HandIn:
    """An entrant, and the files that they hand in."""

    bot: Bot
    """Under the entrant's plain name, with the settings that the match file has for it."""
    attempt: Attempt | None
    """The entry to read. Without one, the bot says where its files are."""
    receipt: Submission
    """If that has a `cause` already, it is recorded as it is, and nothing is read."""
    is_timed: bool = False
    """Whether the time of its receipt is when it was sent, and so can make it late."""
    is_by_host: bool = False
    overtaken: str | None = None
    """If it was found together with a later one: why it is passed over, unless that can't play."""
    sender: str | None = None
    """Who or what keeps this name from now on; see `Register.senders`."""
    seen: Mapping[str, SeenFile] = field(default_factory=dict)
    """What no `each` should find again."""


@dataclass(frozen=True)
class Outcome:
    """What became of an entry."""

    submission: Submission
    playing: int | None
    """The version of that name which plays from now on."""
    played_before: int | None
    notes: tuple[str, ...] = ()

    @property
    def has_failed(self) -> bool:
        return self.submission.cause in ("broken", "refused")

    @property
    def needs_a_look(self) -> bool:
        return self.has_failed or self.submission.state == "late"


def register_of(league: RunFolder) -> Register:
    """As it was when the side files were last read."""
    if not isinstance(league.participants, Register):
        raise InputError(f"{league.path} is a run, and not a league; see `arbiter league new`")
    return league.participants


def terms_of(register: Register) -> LeagueTerms:
    return _terms_in(register.match_file, register.match_text)


@lru_cache(maxsize=1)
def _terms_in(path: str, text: str) -> LeagueTerms:
    return LeagueFile(Path(path), text).terms


def bot_for(
    register: Register, who: Identity, entry: Path | str, first_decides: bool = True
) -> Bot:
    """`entry` is a path, or the name of a built-in. A new version keeps the terms of the last."""
    source = entry if isinstance(entry, Path) else None
    settings = terms_of(register).settings_for(who.name, str(entry), first_decides)
    bot, old = (
        settings.bot(who, source, None if source else str(entry)),
        register.current_version(who.name),
    )
    return replace(bot, terms=old.terms) if old and not old.files.builtin else bot


def deadline_of(register: Register, name: str) -> datetime | None:
    usual = terms_of(register).deadline
    return usual and max(usual, register.deadlines.get(name, usual))


@contextmanager
def changing(league: RunFolder) -> Iterator[Register]:
    """The register as it is now, for this command alone. It is stored when the block ends."""
    with editing(league.path):
        league.read_side_files()
        league.rulings.check_open(league.path)
        (register := register_of(league)).begin_change()
        before = snapshots_in(register)
        yield register
        league.change_setup(league.setup)
        register.check(league.match)
        keep_snapshots(snapshots_in(register) - before, league.path, Store.of_user())
        register.write(league.path)


def snapshots_in(register: Register) -> set[str]:
    late = (each.kept for each in register.submissions if each.kept)
    return {f.snapshot for f in (*(bot.files for bot in register.versions), *late) if f.snapshot}


def same_version(register: Register, name: str, files: Files) -> Bot | None:
    """The active or the latest version, if it has these files. bot.yaml is part of a snapshot."""
    fingerprint = fingerprint_of(files, Surroundings())
    for bot in filter(None, (register.active_version(name), *register.versions_of(name)[-1:])):
        old = bot.files.snapshot, bot.files.builtin, register.fingerprints.get(bot.name, {})
        if old == (files.snapshot, files.builtin, fingerprint):
            return bot
    return None


def why_no_name(register: Register, name: str, alias: str | None) -> str | None:
    if re.search(r"@[0-9]+$", name):
        return "a name can't end with @ and a number, as versions do"
    try:
        check_aliases(register.aliases() | {name: alias})
    except SettingError as error:
        return error.problem
    return None


def record_all(
    register: Register, entries: Sequence[HandIn], checked: Sequence[Bot | Dropped | None]
) -> list[Outcome]:
    """One entrant's entries are together, with the latest last."""
    outcomes, has_deadline = [], terms_of(register).deadline is not None
    for at, (entry, bot) in enumerate(zip(entries, checked, strict=True)):
        later = zip(entries[at + 1 :], checked[at + 1 :], strict=True) if entry.overtaken else ()
        good = [
            e.receipt for e, own in later if isinstance(own, Bot) and own.name == entry.bot.name
        ]
        if any(
            not (has_deadline and e.is_marked_late) or entry.receipt.is_marked_late for e in good
        ):
            entry = passed_over(entry)
        outcomes.append(_record(register, entry, None if entry.receipt.cause else bot))
    return outcomes


def passed_over(entry: HandIn) -> HandIn:
    return replace(
        entry, receipt=replace(entry.receipt, cause="passed over", detail=entry.overtaken or "")
    )


def _record(register: Register, entry: HandIn, checked: Bot | Dropped | None) -> Outcome:
    """`checked` is None if the receipt has its cause."""
    name, submission = entry.bot.name, entry.receipt
    before = register.playing(name)
    register.seen |= entry.seen
    register.seen_by_version_1.pop(name, None)
    if entry.sender:
        register.senders[name] = entry.sender
    alias = entry.bot.alias or register.aliases().get(name)
    if checked and (problem := why_no_name(register, name, alias)):
        submission = replace(submission, cause="refused", detail=problem)
    elif checked:
        submission = _judged(register, entry, checked)
        set_aliases(register, {name: alias})
    register.submissions = [each for each in register.submissions if each.id != submission.id]
    register.submissions.append(submission)
    if submission.cause in (None, "broken") and register.last_entries()[name] is submission:
        register.broken = [each for each in register.broken if each.name != name]
        if isinstance(checked, Dropped):
            register.broken.append(replace(checked, alias=alias, is_optional=True))
    notes = checked.files.notes if isinstance(checked, Bot) else ()
    if submission.is_marked_late and not terms_of(register).deadline:
        notes += (f"{submission.file} is marked LATE, but the league has no `deadline`",)
    return Outcome(submission, register.playing(name), before, notes)


def _judged(register: Register, entry: HandIn, checked: Bot | Dropped) -> Submission:
    receipt, lateness = entry.receipt, _why_late(register, entry)
    deadline, received = deadline_of(register, entry.bot.name), receipt.received or now()
    if deadline and deadline < received and not lateness:
        receipt = replace(receipt, sent_by=deadline)
    if isinstance(checked, Dropped):
        also = f"\nIt was also late: {lateness}" if lateness else ""
        return replace(receipt, cause="broken", detail=checked.reason + also)
    if lateness:
        return replace(
            receipt,
            state="late",
            detail=lateness,
            kept=checked.files,
            was_confined=checked.terms.sandbox,
        )
    is_retired = register.versions_of(checked.name) and not register.active_version(checked.name)
    return enter(register, receipt, checked, now() if is_retired else received, receipt.sent_by)


def _why_late(register: Register, entry: HandIn) -> str | None:
    receipt, deadline = entry.receipt, deadline_of(register, entry.bot.name)
    if deadline is None or receipt.received is None:
        return None
    if entry.is_timed and receipt.received > deadline:
        received = spoken(receipt.received.astimezone(deadline.tzinfo))
        return f"it came at {received}, after the deadline of {spoken(deadline)}"
    if receipt.is_marked_late and entry.bot.name not in register.deadlines:
        return "its name says LATE"
    if receipt.is_marked_late and receipt.received > deadline:
        return f"its name says LATE, and it was found after the extension to {spoken(deadline)}"
    return None


def enter(
    register: Register, receipt: Submission, bot: Bot, since: datetime, sent: datetime | None
) -> Submission:
    """Make a good entry a version of its name, unless it is one already."""
    name, submission = bot.name, replace(receipt, kept=None, detail=". ".join(bot.files.notes))
    if same := same_version(register, name, bot.files):
        submission = replace(submission, state="unchanged", version=same.who.version)
    elif problem := why_no_room(register, name):
        return replace(submission, state="rejected", cause="refused", detail=problem)
    else:
        bot = register.add_version(bot)
        if fingerprint := fingerprint_of(bot.files, Surroundings()):
            register.fingerprints[bot.name] = fingerprint
        submission = replace(submission, state="accepted", version=bot.who.version)
    register.activate(name, submission.version, since, sent)
    return submission


def why_no_room(register: Register, name: str) -> str | None:
    if len(register.indices_of(name)) >= MAX_VERSIONS_OF_A_NAME:
        limit = f"{name} has the limit of {MAX_VERSIONS_OF_A_NAME} versions for one entrant"
        return f"{limit}; an earlier version can still be made the active one"
    if len(register.versions) >= MAX_VERSIONS:
        return f"the league has its limit of {MAX_VERSIONS:,} versions"
    return None


def set_aliases(register: Register, aliases: Mapping[str, str | None]) -> None:
    for name, alias in aliases.items():
        for at in register.indices_of(name):
            if (bot := register.versions[at]).alias != alias:
                register.versions[at] = replace(bot, who=replace(bot.who, alias=alias))
    register.broken = [replace(e, alias=aliases.get(e.name, e.alias)) for e in register.broken]
