"""What the `each` items of a match file find, and the settings that each entry gets."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arbiter.config.items import Item, Settings, entry_path, resolve
from arbiter.entries.intake.attempts import attempts_of
from arbiter.entries.intake.inbox import Inbox, Sender, matching_paths, sorted_inbox
from arbiter.entries.intake.kinds import without_suffix
from arbiter.entries.intake.owners import inbox_of_class
from arbiter.errors import InputError, suggest


class Found(NamedTuple):
    """An entrant of an `each` who has an entry."""

    sender: Sender
    settings: Settings
    """Those of the `each`, and of an item with the entrant's name."""
    instead: Path | None
    """The entry that such an item gives, in place of the sender's files."""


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
    missing: list[Sender] = field(default_factory=list)
    class_lists: list[Path] = field(default_factory=list)


def match_patterns(items: Sequence[Item], folder: Path) -> Matches:
    """This looks at names, and opens no entry."""
    matches = Matches()
    for at, item in enumerate(items):
        if item.each is not None:
            _look(at, item, item.each, folder, matches)
    inboxes = matches.inboxes
    taken = {path for inbox in inboxes.values() for each in inbox.senders for path in each.files}
    for inbox in inboxes.values():
        matches.notes += inbox.notes_without(taken)
    matches.overrides = _overrides(items, inboxes)
    # Nobody is missing whose entry comes from another `each`, or from an override.
    known = {each.name for inbox in inboxes.values() for each in inbox.senders if each.files}
    for at, inbox in inboxes.items():
        senders, late = [each for each in inbox.senders if each.files], list[Sender]()
        for each in (each for each in inbox.senders if each.name not in known):
            known.add(each.name)
            own = matches.overrides.get(each.name)
            (late if own and own.says_what_plays else matches.missing).append(each)
        senders += late
        if all(each.alias for each in senders):  # the order is public
            senders.sort(key=lambda each: each.alias or "")
        matches.found[at] = [
            _found(each, items[at], matches.overrides.get(each.name), folder) for each in senders
        ]
    return matches


def _look(at: int, item: Item, pattern: str, folder: Path, matches: Matches) -> None:
    paths = matching_paths(folder, pattern)
    if item.roster is not None:
        matches.class_lists.append(roster := resolve(folder, item.roster))
        inbox = inbox_of_class(paths, roster, item.teams)
    else:
        inbox = sorted_inbox(paths, pattern)
    if not any(each.files for each in inbox.senders):
        where = folder / os.path.expanduser(pattern)
        seen = "".join(f"\n  {note}" for note in inbox.notes_without(set())[:20])
        matches.empty[at] = f"no folder matches {where}, and no other entry{seen}"
    for name in item.left_out:
        kept = [each for each in inbox.senders if not _is_meant(each, name)]
        if len(kept) == len(inbox.senders):
            advice = suggest(name, [each.name for each in kept])
            inbox.notes.append(f"`except` names `{name}`, which is no entry; {advice}")
        inbox.senders = kept
    matches.inboxes[at] = inbox


def _is_meant(sender: Sender, word: str) -> bool:
    def is_file(path: Path) -> bool:
        return word in (path.name, without_suffix(path.name))

    if any(map(is_file, sender.files)) and is_file(attempts_of(sender.files).in_order[-1].path):
        return True
    return sender.is_called(word)


def _found(sender: Sender, each: Item, own: Item | None, folder: Path) -> Found:
    instead = entry_path(folder, own.dir) if own and own.dir is not None else None
    settings = own.settings.over(each.settings) if own else each.settings
    return Found(sender, settings, instead or (None if sender.files else folder))


def _overrides(items: Sequence[Item], inboxes: dict[int, Inbox]) -> dict[str, Item]:
    """Without a class list, an item that says what plays is a bot of its own."""
    overrides: dict[str, Item] = {}
    for item in items:
        if (name := item.name) is None or item.builtin:
            continue
        lists = [inboxes[at] for at in inboxes if items[at].roster or not item.says_what_plays]
        if any(each.name == name for inbox in lists for each in inbox.senders):
            if name in overrides:
                raise named_twice(name, overrides[name], item, "name")
            overrides[name] = item
    return overrides


def named_twice(name: str, first: Item, second: Item, key: str) -> InputError:
    one = first.key_places["name" if first.name else "from"]
    other = second.key_places[key]
    lines = f"line {one.line} and line {other.line}"
    return other.error("bots.name", f"two bots are named `{name}`, on {lines}; rename one")
