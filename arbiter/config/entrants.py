"""From the `bots` list of a match file to named bots."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arbiter.config.finalists import finalists
from arbiter.config.items import Item, Settings, entry_path, resolve
from arbiter.config.names import name_from_file, name_of_command
from arbiter.config.patterns import Found, Matches, match_patterns, named_twice
from arbiter.entries.intake.attempts import Attempt, Attempts, attempts_of
from arbiter.entries.intake.inbox import Sender, name_of_entry
from arbiter.entries.intake.kinds import no_such_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import with_entry
from arbiter.errors import EntryError, InputError
from arbiter.match.model import MAX_BOTS, Bot, Dropped, Identity, Origin, Terms
from arbiter.match.people import Entrant

SAY_SANDBOX = (
    "these may be strangers' programs, so the file must say `sandbox: true` to confine them, or "
    "`sandbox: false` to trust them"
)


class Entrants:
    """Collects the bots of a match. They inherit the `usual` settings."""

    def __init__(self, usual: Settings, folder: Path, skip_broken: bool) -> None:
        self._usual = usual
        self._folder = folder
        self._skip_broken = skip_broken
        self._is_house = False
        self._entries: list[Bot | Dropped] = []
        self._given_names: dict[str, tuple[int, Item]] = {}
        self._people: dict[int, Entrant] = {}
        """By the index of an entry."""
        self._absent: dict[str, Entrant] = {}
        self.notes: list[str] = []
        self.sources: list[Path] = []
        """Earlier runs."""
        self.class_lists: list[Path] = []
        self.missing: list[str] = []

    def add_all(self, items: Sequence[Item]) -> None:
        matches = self._look(items)
        for at, problem in matches.empty.items():
            raise items[at].error("each", problem)
        self.missing += [each.name for each in matches.missing]
        self._absent |= {each.name: Entrant(each.members) for each in matches.missing}
        for at, item in enumerate(items):
            for found in matches.found.get(at, ()):
                self._add_found(found, item)
            self._add_listed(item, matches)

    def add_only_listed(self, items: Sequence[Item]) -> None:
        """Without the entries of any `each`, which may have none."""
        matches = self._look(items)
        for item in items:
            self._add_listed(item, matches)

    def add_house(self, items: Sequence[Item], folder: Path) -> None:
        """These come last, and can't be skipped."""
        self._folder, self._is_house, self._skip_broken = folder, True, False
        self.add_all(items)

    def first(self) -> Bot | Dropped | None:
        counted = (e for e in self._entries if not (isinstance(e, Dropped) and e.is_optional))
        return next(counted, None)

    def finish(self) -> tuple[tuple[Bot, ...], tuple[Dropped, ...], dict[str, Entrant]]:
        """The bots, the dropped, and who they are. Default names that repeat get -2, -3."""
        given = {index for index, _ in self._given_names.values()}
        taken = set(self._given_names)
        for index, entry in enumerate(self._entries):
            name, repeat = entry.name, 1
            while index not in given and name in taken:
                repeat += 1
                name = f"{entry.name}-{repeat}"
            taken.add(name)
            self._entries[index] = entry.named(name)
        return (
            tuple(entry for entry in self._entries if isinstance(entry, Bot)),
            tuple(entry for entry in self._entries if isinstance(entry, Dropped)),
            self._absent | {self._entries[at].name: each for at, each in self._people.items()},
        )

    def _look(self, items: Sequence[Item]) -> Matches:
        for item in items:
            if item.is_for_many and item.settings.over(self._usual).sandbox is None:
                raise item.error("from" if item.each is None else "each", SAY_SANDBOX)
        matches = match_patterns(items, self._folder)
        self.notes += matches.notes
        self.class_lists += matches.class_lists
        return matches

    def _add_listed(self, item: Item, matches: Matches) -> None:
        if item.each is not None or matches.overrides.get(item.name or "") is item:
            return
        if item.name is not None:
            self._claim_name(item.name, item, "name")
        settings = item.settings.over(self._usual)
        if item.source is not None:
            self._add_finalists(item, resolve(self._folder, item.source), settings.terms)
        elif item.builtin:
            self._append(settings.bot(self._who(item, item.builtin), builtin=item.builtin), item)
        elif item.dir is not None:
            path = entry_path(self._folder, item.dir)
            self._add_entry(Sender(name_of_entry(path)), Attempt(path), item.settings, item)
        elif command := settings.recipe.command:
            self._append(
                settings.bot(self._who(item, name_of_command(command)), self._folder), item
            )
        else:
            other = ", or the name of an entrant of an `each`" if item.name else ""
            problem = f"a bot needs `command`, `builtin`, `dir` or `each`{other}"
            raise item.place.error("bots", problem)

    def _who(self, item: Item, default_name: str, alias: str | None = None) -> Identity:
        return Identity(item.name or default_name, alias, self._is_house)

    def _add_finalists(self, item: Item, source: Path, terms: Terms) -> None:
        try:
            chosen = finalists(source, item.top, item.left_out, item.as_of)
        except InputError as error:
            raise item.error("from", str(error)) from None
        self.sources.append(source)
        self.notes += chosen.notes
        self.class_lists += map(Path, chosen.class_lists)
        self.missing += chosen.missing
        self._absent |= chosen.entrants
        for bot in chosen.bots:
            self._claim_name(bot.name, item, "from")
            self._append(Bot(replace(bot.who, is_house=self._is_house), bot.files, terms), item)

    def _claim_name(self, name: str, item: Item, key: str) -> None:
        if name in self._given_names:
            raise named_twice(name, self._given_names[name][1], item, key)
        self._given_names[name] = (len(self._entries), item)

    def _add_found(self, found: Found, item: Item) -> None:
        attempts = (
            Attempts([Attempt(found.instead)]) if found.instead else attempts_of(found.sender.files)
        )
        self.notes += attempts.notes()
        latest = attempts.in_order[-1]
        if found.sender.members:
            notes = ("its entry is marked LATE, and plays",) * latest.is_marked_late
            self._people[len(self._entries)] = Entrant(found.sender.members, notes)
        self._add_entry(found.sender, latest, found.settings, item)

    def _add_entry(self, sender: Sender, attempt: Attempt, own: Settings, item: Item) -> None:
        who = self._who(item, name_from_file(sender.name) or "bot", sender.alias)
        path = entry_path(self._folder, attempt.path)
        bot, place = own.over(self._usual).bot(who, path), item.key_places.get("dir", item.place)
        entry: Bot | Dropped = bot
        try:
            if not (os.path.isdir(path) or os.path.isfile(path)):
                raise item.error("dir", no_such_entry(path))
            is_handed_in = item.each is not None and path != self._folder
            if is_handed_in or not (os.path.isdir(path) and bot.files.command):
                origin = Origin(str(path), bot.files.recipe, sender.is_optional, attempt.parts)
                entry = bot.with_files(with_entry(bot.files, origin, Surroundings()))
        except InputError as error:
            if not (self._skip_broken or sender.is_optional):
                has_no_line = isinstance(error, EntryError) and place.line
                raise (place.error("bots", str(error)) if has_no_line else error) from None
            entry = replace(bot.dropped(str(error)), is_optional=sender.is_optional)
        self._append(entry, item)

    def _append(self, entry: Bot | Dropped, item: Item) -> None:
        if len(self._entries) == MAX_BOTS:
            raise item.place.error("bots", f"there are more than the limit of {MAX_BOTS:,} bots")
        if isinstance(entry, Bot):
            check_has_time(entry.name, entry.terms, item)
        self._entries.append(entry)


def check_has_time(name: str, terms: Terms, item: Item) -> None:
    if terms.clock.move == 0 == terms.clock.bank:
        raise item.place.error("clock", f"{name} has no time at all; raise `move` or `bank`")
