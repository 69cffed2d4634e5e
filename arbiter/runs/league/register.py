"""league.json: who has joined a league, what they handed in and when, and every version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from arbiter.errors import SettingError
from arbiter.inputs.times import spoken
from arbiter.match.model import Bot, Dropped, Match, SystemText, with_version
from arbiter.match.people import Entrant, Member
from arbiter.match.validation import check_anchor, check_values
from arbiter.runs.league.migration import from_version_1
from arbiter.runs.league.submissions import Activation, SeenFile, Submission, in_time_order
from arbiter.runs.location import LEAGUE_FILE
from arbiter.runs.sources import Participants, Roll
from arbiter.runs.stored.encoding import opening
from arbiter.runs.stored.history import Fingerprint, TermsUpdate
from arbiter.runs.stored.side_files import SideFile

MAX_VERSIONS = 20_000  # of all the bots of a league together
MAX_VERSIONS_OF_A_NAME = 500
INVITED = "invited"
"""The sender of a name that only a server's link stands for."""


@dataclass
class Register(SideFile, Participants):
    """A league's bots. Any command may add to them, so they are not in run.json."""

    file_name = LEAGUE_FILE
    format_version = 2
    lists_of_bots = ("versions",)
    is_open = True

    versions: list[Bot] = field(default_factory=list)
    """In the order of entry. Tables name a bot by its index here, so none ever loses its place."""
    broken: list[Dropped] = field(default_factory=list)
    """For each name whose last entry could not play."""
    updates: list[TermsUpdate] = field(default_factory=list)
    not_seated: dict[SystemText, SystemText] = field(default_factory=dict)
    """The versions that did not start when they were last tried, each with the reason."""
    submissions: list[Submission] = field(default_factory=list)
    """In the order in which they were recorded, which need not be that of their receipt."""
    activations: list[Activation] = field(default_factory=list)
    deadlines: dict[SystemText, datetime] = field(default_factory=dict)
    """By name, for those who have an extension."""
    members: dict[SystemText, tuple[Member, ...]] = field(default_factory=dict)
    """By name, everybody on the class lists when those were last read."""
    listed_aliases: dict[SystemText, SystemText] = field(default_factory=dict)
    """Theirs, also of those who have no version yet."""
    class_lists: list[SystemText] = field(default_factory=list)
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    """Of the versions that are built in."""
    seen: dict[SystemText, SeenFile] = field(default_factory=dict)
    """By path, so that a file is recorded only once."""
    seen_by_version_1: dict[str, SystemText] = field(default_factory=dict)
    """By name, a hash of the last entry that an `each` found. It goes at the next look."""
    senders: dict[str, SystemText] = field(default_factory=dict)
    """By name, the person, team or path that has it, so that the name stays with them."""
    listed: list[str] = field(default_factory=list)
    """The names of the match file's own bots, which no entry of an `each` can take."""
    match_file: SystemText = ""
    match_text: str = ""
    """The file as it was when the league was founded, or last updated."""

    @classmethod
    def migrated(cls, stored: dict[str, Any], version: int) -> dict[str, Any]:
        return from_version_1(stored) if version == 1 else stored

    def added_to(self, setup: Match) -> Match:
        lasts = self.last_entries().items()
        notes = {n: [_note_on(s)] for n, s in lasts if s.state == "late" or s.cause == "refused"}
        present = {*self._indices, *(each.name for each in self.broken), *notes}
        return replace(
            setup.with_bots(self.versions, self.broken),
            entrants={
                name: Entrant(self.members.get(name, ()), tuple(notes.get(name, ())))
                for name in (*self.members, *notes)
            },
            missing=tuple(name for name in self.members if name not in present),
            class_lists=tuple(self.class_lists),
            not_seated=dict(self.not_seated),
            sources=tuple(filter(None, (*setup.sources, self.match_file, *self.class_lists))),
        )

    def check(self, match: Match) -> None:
        if len(match.bots) > MAX_VERSIONS:
            raise SettingError("bots", f"the league has its limit of {MAX_VERSIONS:,} versions")
        check_values(match)

    def known_fingerprints(self) -> Mapping[str, Fingerprint]:
        return self.fingerprints

    def terms_updates(self) -> Sequence[TermsUpdate]:
        return self.updates

    def times_received(self) -> Mapping[str, datetime | None]:
        sent = reversed(self.in_order_of_receipt())
        return {with_version(e.entrant, e.version): e.received for e in sent if e.version}

    def roll_at(self, match: Match, time: datetime | None) -> Roll:
        active, lasts = self._last_activations(time), self.last_entries(time)
        roll = Roll([], {})
        for name in dict.fromkeys([*self._indices, *lasts]):
            last, activation = lasts.get(name), active.get(name)
            notes = [_note_on(last)] if last and last.state in ("late", "rejected") else []
            if activation and activation.version:
                roll.bots.append(self._indices[name][activation.version - 1])
                if time and activation.since is None:
                    notes.append("its version is from before the league recorded times")
            elif activation:
                notes.insert(0, "it is retired, so it does not play")
            else:
                by_then = f" by {spoken(time)}" if time else ""
                notes.insert(0, f"no entry of it was accepted{by_then}, so it does not play")
            if name and notes:
                roll.notes[name] = notes
        return roll

    def read_again(self, folder: Path, setup: Match) -> "Register":
        if self.is_up_to_date(folder):
            return self
        register = self.read(folder)
        with opening(folder / self.file_name):
            register.check(match := register.added_to(setup))
            register._check_numbers()
            check_anchor(match.anchor, [*match.current_versions, *(b.name for b in match.bots)])
        return register

    def of_copy(
        self,
        bots: Sequence[Bot],
        dropped: Sequence[Dropped],
        updates: Sequence[TermsUpdate],
        setup: Match,
    ) -> tuple[Match, Participants]:
        register = Register(list(bots), list(dropped), list(updates), setup.not_seated)
        return replace(setup, not_seated={}), register

    def add_version(self, bot: Bot) -> Bot:
        """As the next version of its name. It is not yet active."""
        own = self._indices.setdefault(bot.plain_name, [])
        own.append(len(self.versions))
        who = replace(bot.who.as_version(len(own)), is_active=False)
        self.versions.append(replace(bot, who=who))
        return self.versions[-1]

    def aliases(self) -> dict[str, str | None]:
        """For every name that has a version or a broken entry."""
        firsts = {name: self.versions[own[0]].alias for name, own in self._indices.items() if name}
        return firsts | {each.name: each.alias for each in self.broken}

    def indices_of(self, name: str) -> list[int]:
        return self._indices.get(name, [])

    def versions_of(self, name: str) -> list[Bot]:
        return [self.versions[at] for at in self.indices_of(name)]

    def active_version(self, name: str) -> Bot | None:
        return next((bot for bot in self.versions_of(name) if bot.who.is_active), None)

    def playing(self, name: str) -> int | None:
        """The number of its active version."""
        active = self.active_version(name)
        return active.who.version if active else None

    def current_version(self, name: str) -> Bot | None:
        """The active one, or else the latest."""
        return self.active_version(name) or next(reversed(self.versions_of(name)), None)

    def activate(
        self, name: str, version: int | None, since: datetime, sent: datetime | None = None
    ) -> None:
        """It plays, unless something that happened after `since` says otherwise. None retires.

        With `sent`, it plays in any case, but gives way to an entry that came later than that.
        """
        before, own = self.current_version(name), [e for e in self.activations if e.name == name]
        is_new = all(each.version != version for each in own)
        sent = sent and max([sent, *(each.place_in_time for each in own)])
        self.activations.append(latest := Activation(name, version, since, sent))
        playing = max(reversed([*own, latest]), key=lambda each: each.place_in_time).version
        for at in self.indices_of(name):
            bot = self.versions[at]
            if bot.who.is_active != (is_active := bot.who.version == playing):
                # One that comes back gets today's terms, which `league update` may have changed.
                terms = (
                    bot.terms.changed_to(before.terms)
                    if before and is_active and not is_new
                    else bot.terms
                )
                self.versions[at] = Bot(replace(bot.who, is_active=is_active), bot.files, terms)

    def forget(self, name: str) -> None:
        """Each of its versions leaves an empty place."""
        for at in self._indices.pop(name, ()):
            self.fingerprints.pop(self.versions[at].name, None)
            self.not_seated.pop(self.versions[at].name, None)
            self.versions[at] = Bot.removed(at + 1)
        self.broken = [each for each in self.broken if each.name != name]
        self.submissions = [each for each in self.submissions if each.entrant != name]
        self.activations = [each for each in self.activations if each.name != name]
        self.listed = [each for each in self.listed if each != name]
        self.deadlines.pop(name, None)
        self.senders.pop(name, None)

    def in_order_of_receipt(self) -> list[Submission]:
        return sorted(self.submissions, key=lambda each: in_time_order(each.received))

    def last_entries(self, time: datetime | None = None) -> dict[str, Submission]:
        """By name, the latest that was received by then."""
        return {
            each.entrant: each
            for each in sorted(self.submissions, key=lambda each: each.place_in_time)
            if each.cause != "passed over" and not (time and in_time_order(each.received) > time)
        }

    def _last_activations(self, time: datetime | None) -> dict[str, Activation]:
        return {
            each.name: each
            for each in sorted(self.activations, key=lambda each: each.place_in_time)
            if not (time and in_time_order(each.since) > time)
        }

    def _check_numbers(self) -> None:
        for name, own in self._indices.items():
            if name and [self.versions[at].who.version for at in own] != [*range(1, len(own) + 1)]:
                raise ValueError(f"the versions of {name} are not numbered from 1")
        if any((a.version or 0) > len(self.indices_of(a.name)) for a in self.activations):
            raise ValueError("`activations` names a version that is not in the league")

    @cached_property
    def _indices(self) -> dict[str, list[int]]:
        indices: dict[str, list[int]] = {}
        for at, bot in enumerate(self.versions):
            indices.setdefault(bot.plain_name, []).append(at)
        return indices


def _note_on(last: Submission) -> str:
    what = {None: "late", "broken": "broken"}.get(last.cause, "rejected")
    return f"its last entry, {last.file}, was {what}" + f": {last.detail}" * (
        last.cause == "refused"
    )
