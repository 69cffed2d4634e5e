"""Taking in what has changed outside a league: entries, aliases, and the built-in bots."""

from dataclasses import dataclass, field, replace

from arbiter.config.league import LeagueTerms
from arbiter.errors import InputError, SettingError
from arbiter.league.admission import HandIn, admit, closed_names
from arbiter.league.inbox import changed_entries, look_at_inboxes
from arbiter.league.recording import Outcome, changing, register_of, set_aliases
from arbiter.runs.folder import RunFolder
from arbiter.tournament.changes import changed_in_place
from arbiter.tournament.observer import Observer
from arbiter.venues.choice import VenueOptions


@dataclass
class Arrivals:
    """What a league has not yet taken in."""

    entries: list[HandIn] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    """By name, those that have changed."""
    notes: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.entries or self.aliases)


def find_arrivals(league: RunFolder, terms: LeagueTerms) -> Arrivals:
    league.read_side_files()
    register, closed = register_of(league), closed_names(league)
    outdated = changed_in_place(league)  # built-in bots that a newer arbiter has changed
    builtins = [b for b in register.versions if b.name in outdated and b.plain_name not in closed]
    arrivals = Arrivals([HandIn(replace(bot, who=bot.who.as_version(None))) for bot in builtins])
    try:
        look = look_at_inboxes(terms, register)
    except InputError as error:
        arrivals.notes = [f"the entries can't be looked at, so those that are in play on: {error}"]
        return arrivals
    arrivals.notes = look.notes
    known = {each.plain_name: each.alias for each in register.entrants()}
    set_aliases(renamed := replace(register), look.aliases)
    try:
        renamed.check(renamed.added_to(league.setup))
    except SettingError as error:
        arrivals.notes.append(f"the aliases stay as they were: {error.problem}")
        look.aliases = {name: alias for name, alias in look.aliases.items() if name not in known}
    arrivals.aliases = {
        n: alias for n, alias in look.aliases.items() if known.get(n, alias) != alias
    }
    arrivals.entries += changed_entries(league, terms, look)
    return arrivals


def take_in(
    league: RunFolder, arrivals: Arrivals, where: VenueOptions, observer: Observer
) -> list[Outcome]:
    if arrivals.aliases:
        with changing(league) as register:
            set_aliases(register, arrivals.aliases)
    return admit(league, arrivals.entries, where, observer.warn) if arrivals.entries else []
