"""What a host decides about one entrant of a league: a version, a deadline, retiring, removing."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arbiter.errors import InputError
from arbiter.files import remove_tree
from arbiter.inputs.times import now, spoken
from arbiter.league.intake import differs, keep_aliases_apart, store_look
from arbiter.league.people import Look, look_around
from arbiter.league.recording import (
    Outcome,
    bot_for,
    changing,
    deadline_of,
    enter,
    register_of,
    snapshots_in,
    terms_of,
)
from arbiter.match.model import Identity, Terms
from arbiter.match.people import entrant_called
from arbiter.results.listing import real_name
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.runs.location import SNAPSHOTS


def open_league(path: Path, warn: Callable[[str], None]) -> tuple[RunFolder, Look]:
    """To change it. It takes over the class lists as they are now."""
    register = register_of(league := RunFolder.open(path))
    league.rulings.check_open(path)
    try:
        look = look_around(terms_of(register), register)
    except InputError as error:
        warn(f"the class list stays as it was last read: {error}")
        return league, Look.as_stored(register)
    keep_aliases_apart(look, register)
    if differs(look, register):
        with changing(league) as register:
            store_look(register, look)
    return league, look


def entrant_in(league: RunFolder, word: str, look: Look | None = None) -> str:
    """The plain name, also of one who has no version."""
    register, match = register_of(league), league.match
    names = dict.fromkeys(each.entrant for each in register.submissions)
    aliases = {**names, **(look.aliases if look else {}), **register.aliases()}
    if name := entrant_called(word, aliases, match.entrants):
        return name
    name = real_name(match, word)  # this says what is wrong, unless the word names one version
    raise InputError(f"`{word}` is one version; give the name alone, {name.rpartition('@')[0]}")


def retire(league: RunFolder, name: str) -> bool:
    """A broken entry of that name is listed no more. Returns whether anything has changed."""
    with changing(league) as register:
        broken, active = register.broken, register.active_version(name)
        register.broken = [each for each in broken if each.name != name]
        if active:
            register.activate(name, None, now())
    if has_changed := bool(active) or broken != register.broken:
        league.note(f"{name} was retired")
    return has_changed


def use_version(league: RunFolder, word: str) -> str:
    """Returns the version's real name."""
    bot = league.match.bots[min(league.match.bots_named(name := real_name(league.match, word)))]
    if name != bot.name:
        example = league.match.bots[league.match.current_versions[name]].name
        raise InputError(f"give a version as well, as in {example}")
    with changing(league) as register:
        if any(each.name in (name, bot.plain_name) for each in league.rulings.disqualified):
            raise InputError(f"{name} is disqualified; `arbiter disqualify --undo` takes that back")
        register.activate(bot.plain_name, bot.who.version, now())
    league.note(f"{name} was made the active version")
    return name


def extend(league: RunFolder, name: str, deadline: datetime, look: Look) -> Outcome | None:
    """Returns what became of a late entry that is now in time."""
    with changing(league) as register:
        if (usual := terms_of(register).deadline) is None:
            raise InputError("this league has no deadline; set one with `arbiter league update`")
        if deadline < usual:
            raise InputError(f"that is before the league's own deadline, {spoken(usual)}")
        register.deadlines[name] = deadline
        outcome = enter_late(register, name, look, trusts_marked=True)
    league.note(f"the deadline of {name} was moved to {spoken(deadline)}")
    return outcome


def enter_late(register: Register, name: str, look: Look, trusts_marked: bool) -> Outcome | None:
    """Enter a name's latest good entry that is in time now, if that one was late before."""
    deadline, before = deadline_of(register, name), register.playing(name)
    good = [
        each
        for each in sorted(register.submissions, key=lambda each: each.place_in_time)
        if each.entrant == name and each.state != "rejected"
        if not (each.kept and deadline and each.received and each.received > deadline)
        or (each.is_marked_late and trusts_marked)
    ]
    is_retired = register.indices_of(name) and not before
    if is_retired or not good or (files := good[-1].kept) is None:
        return None
    who = Identity(name, register.aliases().get(name) or look.aliases.get(name))
    bot = bot_for(register, who, files.builtin or Path(files.entry_path or "")).with_files(files)
    bot = replace(bot, terms=Terms(sandbox=good[-1].was_confined, pause=True).changed_to(bot.terms))
    entered = enter(register, good[-1], bot, now(), good[-1].received)
    register.submissions[register.submissions.index(good[-1])] = entered
    return Outcome(entered, register.playing(name), before)


def remove(league: RunFolder, name: str) -> None:
    """Its files under an `each` stay known, so that they are not entered again."""
    with changing(league) as register:
        own, before = set(register.indices_of(name)), snapshots_in(register)
        tables = RunFolder.open(league.path).tables  # `league play` may have added some
        if any(not own.isdisjoint(table.lineup) for table in tables):
            raise InputError(
                f"{name} has games, played or planned, so it can't be removed; retire or "
                "disqualify it instead"
            )
        if name == league.match.anchor:
            raise InputError(f"{name} is the league's anchor, so it can't be removed")
        names = {name, *(bot.name for bot in register.versions_of(name))}
        register.forget(name)
        rulings = [each for each in league.rulings.disqualified if each.name not in names]
        if rulings != league.rulings.disqualified:
            replace(league.rulings, disqualified=rulings).write(league.path)
    for snapshot in before - snapshots_in(register):
        remove_tree(league.path / SNAPSHOTS / snapshot)
