"""`league update`: taking over the terms of a changed match file."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from arbiter.config.items import resolve
from arbiter.config.league import LeagueFile, LeagueTerms
from arbiter.errors import InputError
from arbiter.inputs.times import spoken
from arbiter.league.decisions import enter_late
from arbiter.league.intake import keep_aliases_apart, store_look
from arbiter.league.people import Look, look_around
from arbiter.league.recording import Outcome, changing, register_of, terms_of
from arbiter.match.model import Bot, Match, Terms
from arbiter.process.program import duration
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.runs.stored.history import TermsUpdate, date_now
from arbiter.text import listed

_FIXED = (
    "players",
    "rules",
    "duplicate",
    "on_fault",
    "deals",
    "anchor",
    "mounts",
    "python",
    "compress",
    "units",
)
_FIXED_IF_GIVEN = ("seed", "name", "max_alive")


class Updated(NamedTuple):
    """What `league update` did."""

    update: TermsUpdate | None
    """None if nothing that the results mention has changed."""
    outcomes: list[Outcome]
    """Of late entries that are now in time."""
    notes: list[str]


def update_terms(path: Path, match_file: Path) -> Updated:
    register_of(league := RunFolder.open(path))
    file = LeagueFile.read(match_file)
    _check_same_contest(file, match := file.match(opens_seal=False), league.setup)
    with changing(league) as register:
        old, lists_before = terms_of(register), register.class_lists
        register.match_file, register.match_text = str(file.path), file.text
        _follow_moved_list(register, look_around(file.terms, register))
        look = look_around(file.terms, register)
        notes = [*look.notes, *keep_aliases_apart(look, register)]
        store_look(register, look)
        earlier = _set_terms(register, file.terms, match, look)
        changes = list(_changes_to_bots(earlier, register))
        if (register.class_lists, _teams_of(file.terms)) != (lists_before, _teams_of(old)):
            changes.append("there is another class list")
        if _patterns_of(old) != _patterns_of(file.terms):
            changes.append("entries come from another place")
        outcomes: list[Outcome | None] = []
        if (deadline := file.terms.deadline) != old.deadline:
            changes.append(
                f"the deadline is {spoken(deadline)}" if deadline else "there is no deadline"
            )
            barred = {each.name for each in league.rulings.disqualified}
            late = {each.entrant: None for each in register.submissions if each.kept}
            outcomes = [
                enter_late(register, name, look, trusts_marked=False)
                for name in late
                if name not in barred
            ]
        # `league play` plans a round under the same lock, so no round slips in between.
        games = sum(table.games for table in RunFolder.open(path).tables)
        update = TermsUpdate(date_now(), games + 1, tuple(changes), earlier) if changes else None
        register.updates += filter(None, [update])
    if update:
        league.note(f"from game {update.from_game} on, {listed(update.changes, 20)}")
    if others := [bot.name for bot in match.bots if not register.versions_of(bot.name)]:
        notes.append(f"{listed(others)} is not entered by this; use `arbiter league add`")
    return Updated(update, list(filter(None, outcomes)), notes)


def _check_same_contest(file: LeagueFile, match: Match, setup: Match) -> None:
    values = file.values
    keys = [*_FIXED, *(key for key in _FIXED_IF_GIVEN if key in values)]
    differing = [key for key in keys if getattr(match, key) != getattr(setup, key)]
    own = zip(asdict(match.format).items(), asdict(setup.format).values(), strict=True)
    differing += [key for (key, value), kept in own if value != kept]
    seal = str(resolve(file.terms.folder, values["sealed"])) if "sealed" in values else None
    for key in [*differing, *["sealed"] * (seal != setup.sealed)]:
        problem = (
            "differs from what the league was founded with, and can't change. Put it back, or "
            "found a new league. Nothing was taken over"
        )
        if key in values:
            raise values.nodes[key].error(key, problem)
        raise InputError(f"{file.path}: {key}: is left out, so it {problem}")


def _follow_moved_list(register: Register, look: Look) -> None:
    """If one list takes the place of another, its people keep their names."""
    now = set(map(str, look.class_lists))
    gone, new = set(register.class_lists) - now, now - set(register.class_lists)
    if len(gone) == len(new) == 1:
        before, after = f"{gone.pop()}, ", f"{new.pop()}, "
        register.senders = {n: key.replace(before, after, 1) for n, key in register.senders.items()}
        register.seen = {
            path: replace(each, sender=each.sender.replace(before, after, 1))
            for path, each in register.seen.items()
        }


def _set_terms(
    register: Register, terms: LeagueTerms, match: Match, look: Look
) -> dict[str, Terms]:
    """For each name's current version. Returns the terms that have changed, as they were."""
    listed_bots, earlier = {bot.name: bot for bot in match.bots}, {}
    for name in register.aliases():
        if (bot := register.current_version(name)) is None:
            continue
        if name in listed_bots:
            new = listed_bots[name].terms
        elif name in look.found:
            new = look.found[name][-1].settings.over(terms.usual).terms
        else:
            new = terms.settings_for(name, bot.files.entry_path or name).terms
        if (new := bot.terms.changed_to(new)) != bot.terms:
            earlier[bot.name] = bot.terms
            at = register.indices_of(name)[(bot.who.version or 1) - 1]
            register.versions[at] = Bot(bot.who, bot.files, new)
    return earlier


def _changes_to_bots(earlier: dict[str, Terms], register: Register) -> Iterator[str]:
    """They are public, so they name no bot."""
    now = {bot.name: _by_key(bot.terms) for bot in register.versions if bot.name in earlier}
    everyone = [_by_key(bot.terms) for bot in register.versions if bot.who.is_active]
    for key in _by_key(Terms()):
        values = {now[n][key] for n, terms in earlier.items() if _by_key(terms)[key] != now[n][key]}
        if values:
            whom = "" if all(each[key] in values for each in everyone) else " for some bots"
            yield f"{key} is {' or '.join(sorted(values))}{whom}"


def _by_key(terms: Terms) -> dict[str, str]:
    clock = {k: "none" if ms is None else duration(ms) for k, ms in asdict(terms.clock).items()}
    limits = {
        k: f"{n / 2**20:g} MiB" if n >= 2**20 else str(n) for k, n in asdict(terms.limits).items()
    }
    return {
        **{f"clock.{key}": value for key, value in clock.items()},
        **{f"limits.{key}": value for key, value in limits.items()},
        **{key: str(getattr(terms, key)).lower() for key in ("sandbox", "pause", "fresh")},
    }


def _patterns_of(terms: LeagueTerms) -> list[Path]:
    return [terms.folder / item.each for item in terms.items if item.each is not None]


def _teams_of(terms: LeagueTerms) -> set[str | None]:
    return {terms.teams, *(item.teams for item in terms.items)}
