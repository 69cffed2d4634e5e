"""The aliases at the moment of publishing. A class list may have got them after the games."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arbiter.entries.intake.class_list import MADE_UP, read_class_list
from arbiter.errors import InputError, SettingError
from arbiter.formats.knockout import Knockout
from arbiter.match.model import Match
from arbiter.match.people import id_key, name_key
from arbiter.match.validation import check_aliases
from arbiter.runs.folder import RunFolder
from arbiter.text import listed


def todays_aliases(match: Match, warn: Callable[[str], None]) -> dict[str, str | None]:
    """By plain name. One that the list has dropped stays."""
    aliases = match.aliases()
    people = dict(_listed_aliases(match, warn))
    for name, old in aliases.items():
        keys = [f"id {id_key(each.id)}" for each in match.entrant(name).members] or [name_key(name)]
        found = [alias for key in keys if (alias := people.get(key))]
        chosen = (alias for alias in found if not alias.startswith(MADE_UP))
        aliases[name] = next(chosen, None) or old or next(iter(found), None)
    return aliases


def use_todays_aliases(
    folder: RunFolder, warn: Callable[[str], None], is_proof: bool = False
) -> None:
    """For this reading only. It warns of each real name that a public reader would still see."""
    match = folder.match
    aliases = todays_aliases(match, warn)
    try:
        check_aliases(aliases)
    except SettingError as error:
        raise InputError(f"the class list's aliases can't be used: {error.problem}") from None
    folder.match = match.with_bots(
        [replace(b, who=replace(b.who, alias=aliases.get(b.plain_name))) for b in match.bots],
        [replace(each, alias=aliases[each.name]) for each in match.dropped],
    )
    if (_class_lists(match) or any(aliases.values())) and (shown := _real_names(folder.match)):
        warn(f"these have no alias, so their real names will be public: {listed(shown)}")
    were_added = any(aliases[name] and not old for name, old in match.aliases().items())
    if were_added and (what := _what_shows_the_order(match, is_proof)):
        warn(f"the aliases were added after play, so {what} still follows the real names' order")


def _what_shows_the_order(match: Match, is_proof: bool) -> str | None:
    if is_proof:
        return "the proof"
    if match.field.house:
        return "the numbering of the games"
    return "the seeding" if isinstance(match.format, Knockout) else None


def _class_lists(match: Match) -> Sequence[str]:
    """An old run knows them only among its other sources."""
    return match.class_lists or [p for p in match.sources if p.lower().endswith((".csv", ".tsv"))]


def _listed_aliases(match: Match, warn: Callable[[str], None]) -> Iterator[tuple[str, str | None]]:
    """Under each person's id and name."""
    for path in filter(os.path.isfile, _class_lists(match)):
        try:
            entrants = read_class_list(Path(path)).entrants
        except InputError as error:
            warn(f"the aliases stay as they were, since the class list can't be read: {error}")
            continue
        for each in entrants:
            yield name_key(each.name), each.alias
            yield f"id {id_key(each.members[0].id)}", each.alias


def _real_names(match: Match) -> list[str]:
    own = {
        b.plain_name
        for b in match.bots
        if b.files.builtin or b.who.is_house or not (b.files.origin or b.files.snapshot)
    }
    return [name for name, alias in match.aliases().items() if not (alias or name in own)]


def public_order(match: Match) -> Sequence[int]:
    """Each bot's place in public lists, from 0. Those with an alias go by it, among themselves."""
    places = list(range(len(match.bots)))
    hidden = [at for at, bot in enumerate(match.bots) if bot.alias]
    by_alias = sorted(hidden, key=lambda at: (match.bots[at].alias, at))
    for place, bot in zip(hidden, by_alias, strict=True):
        places[bot] = place
    return places
