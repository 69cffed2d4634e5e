"""What the `each` items of a match file find, and the settings that each entry gets."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from arbiter.config.items import Item, Settings, entry_path, resolve
from arbiter.entries.intake.inbox import Inbox, Submission, matching_paths, sorted_inbox
from arbiter.entries.intake.roster import inbox_of_class, read_roster
from arbiter.errors import InputError


class Found(NamedTuple):
    """An entry of an `each`."""

    submission: Submission
    path: Path
    """That of the submission, unless an item with the entrant's name gives another."""
    settings: Settings
    """Those of the `each`, and of an item with the entrant's name."""


@dataclass
class Matches:
    """All that is keyed by a number is keyed by the index of an item."""

    inboxes: dict[int, Inbox] = field(default_factory=dict)
    found: dict[int, list[Found]] = field(default_factory=dict)
    empty: dict[int, str] = field(default_factory=dict)
    """The patterns that match no entry, each with a sentence that says so."""
    overrides: dict[str, Item] = field(default_factory=dict)
    """By name, the items that only change an entrant of an `each`."""
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    class_lists: list[Path] = field(default_factory=list)


def match_patterns(items: Sequence[Item], folder: Path) -> Matches:
    """This looks at names and times, and opens no entry."""
    matches = Matches()
    for at, item in enumerate(items):
        if item.each is not None:
            _look(at, item, item.each, folder, matches)
    inboxes = matches.inboxes
    taken = {each.path for inbox in inboxes.values() for each in inbox.submissions}
    for inbox in inboxes.values():
        matches.notes += inbox.notes_without(taken)
    matches.overrides = _overrides(items, inboxes)
    _settle_missing(matches, folder)
    for at, inbox in inboxes.items():
        matches.found[at] = [
            _found(each, items[at], matches.overrides.get(each.name), folder)
            for each in inbox.submissions
        ]
    return matches


def _look(at: int, item: Item, pattern: str, folder: Path, matches: Matches) -> None:
    paths = matching_paths(folder, pattern)
    if item.roster is not None:
        matches.class_lists.append(roster := resolve(folder, item.roster))
        inbox = inbox_of_class(paths, read_roster(roster), roster)
    else:
        inbox = sorted_inbox(paths, pattern)
    if not inbox.submissions:
        where = folder / os.path.expanduser(pattern)
        seen = "".join(f"\n  {note}" for note in inbox.notes_without(set())[:20])
        matches.empty[at] = f"no folder matches {where}, and no other entry{seen}"
    for name in item.left_out:
        inbox.leave_out(name)
    matches.inboxes[at] = inbox


def _found(submission: Submission, each: Item, own: Item | None, folder: Path) -> Found:
    path = entry_path(folder, own.dir if own and own.dir is not None else submission.path)
    return Found(submission, path, own.settings.over(each.settings) if own else each.settings)


def _overrides(items: Sequence[Item], inboxes: dict[int, Inbox]) -> dict[str, Item]:
    """Without a class list, an item that says what plays is a bot of its own."""
    overrides: dict[str, Item] = {}
    for item in items:
        if (name := item.name) is None or item.builtin:
            continue
        lists = [inboxes[at] for at in inboxes if items[at].roster or not item.says_what_plays]
        if any(each.name == name for inbox in lists for each in inbox.everyone()):
            if name in overrides:
                raise named_twice(name, overrides[name], item, "name")
            overrides[name] = item
    return overrides


def _settle_missing(matches: Matches, folder: Path) -> None:
    """Nobody is missing whose entry comes from another `each`, or from an override's `dir`."""
    inboxes = matches.inboxes.values()
    present = {each.name for inbox in inboxes for each in inbox.submissions}
    for inbox in inboxes:
        for person in (each for each in inbox.missing if each.name not in present):
            present.add(person.name)
            if (own := matches.overrides.get(person.name)) and own.says_what_plays:
                inbox.submissions.append(replace(person, path=folder))
            else:
                matches.missing.append(person.name)
        if all(each.alias for each in inbox.submissions):  # the order is public
            inbox.submissions.sort(key=lambda each: each.alias or "")


def named_twice(name: str, first: Item, second: Item, key: str) -> InputError:
    one = first.key_places["name" if first.name else "from"]
    other = second.key_places[key]
    lines = f"line {one.line} and line {other.line}"
    return other.error("bots.name", f"two bots are named `{name}`, on {lines}; rename one")
