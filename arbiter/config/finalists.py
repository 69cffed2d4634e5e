"""The best bots of an earlier run or league, for the key `from`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from arbiter.entries.keeping import restore_snapshots
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError
from arbiter.match.model import Bot
from arbiter.match.people import Entrant
from arbiter.runs.counted import Scope
from arbiter.runs.reading import reading
from arbiter.runs.run import Run
from arbiter.text import counted, listed

if TYPE_CHECKING:
    from arbiter.results.figures import Row


@dataclass
class Finalists:
    """What a match takes over from an earlier one."""

    bots: list[Bot] = field(default_factory=list)
    """In rank order, each with its snapshot in the store."""
    entrants: dict[str, Entrant] = field(default_factory=dict)
    """Also of those who are passed over, with the reason."""
    missing: tuple[str, ...] = ()
    class_lists: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)


def finalists(
    source: Path, top: int | None, left_out: Sequence[str], as_of: datetime | None
) -> Finalists:
    # These import NumPy, which is slow, and which most match files don't need.
    from arbiter.results.listing import real_name
    from arbiter.results.standings import ranking_of

    found = Finalists()
    with reading(source, lambda warning: found.notes.append(f"{source}: {warning}")) as run:
        match, barred = run.match, run.folder.disqualified()
        roll = run.folder.participants.roll_at(match, as_of)
        rows = ranking_of(run, Scope(barred), [bot for bot in roll.bots if bot not in barred])
        has_games = bool(run.summary(Scope(barred)).boards)
    unwanted = [real_name(match, name, may_lack_bot=True) for name in left_out]
    absent = {bot for name in unwanted for bot in match.bots_named(name)}
    rows = [row for row in rows if row.bot not in absent]
    if (top and not has_games) or not rows:
        at_that_time = ", or had no active version at that time" * bool(as_of)
        raise InputError(f"{source} has no results yet{at_that_time}, so it has no best bots")
    found.notes += _doubts(rows, top, source)
    bots = [match.bots[row.bot] for row in rows[:top]]
    _restore(bots, run)
    found.bots = list(map(_as_finalist, bots))
    found.missing, found.class_lists = match.missing, match.class_lists
    notes = roll.notes | {
        match.bots[bot].plain_name: ["it is disqualified, so it does not play"]
        for bot in barred.intersection(roll.bots)
    }
    versions = {bot.plain_name: bot.who.version for bot in bots}
    for name in dict.fromkeys([*versions, *notes, *match.entrants]):
        own = () if name in unwanted else tuple(notes.get(name, ()))
        entrant = Entrant(match.entrant(name).members, own, versions.get(name))
        found.entrants |= {name: entrant} if entrant != Entrant() else {}
    return found


def _doubts(rows: Sequence["Row"], top: int | None, source: Path) -> list[str]:
    chosen, rest, notes = rows[:top], rows[top or len(rows) :], []
    if top and len(rows) < top:
        notes.append(f"{source} has only {counted(len(rows), 'bot')} to enter, and not {top}")
    if rest:
        notes.append(f"`top: {top}` passes over {listed([row.plain_name for row in rest])}")
    if rest and rest[0].rank and rest[0].rank == chosen[-1].rank:
        notes.append(
            f"{chosen[-1].name} and {rest[0].name} tie for the last place in {source}, and only "
            f"{chosen[-1].name} is entered; raise `top` to have both"
        )
    if top and (unplayed := [row.name for row in rows if not row.rank]):
        notes.append(
            f"no game of {listed(unplayed)} counts yet in {source}, which means the last place "
            "there; play on before the final, for a fair one"
        )
    return notes


def _restore(bots: Sequence[Bot], run: Run) -> None:
    source = run.folder.path
    if in_place := [b.plain_name for b in bots if not b.files.snapshot and not b.files.builtin]:
        raise InputError(
            f"{source} has no snapshot of {listed(in_place)}, so the code that played there is "
            "not known. List such a bot with `dir`, and leave it out here with `except`"
        )
    restore_snapshots(bots, source, Surroundings.of(run.match, source))


def _as_finalist(bot: Bot) -> Bot:
    """The final never goes on without it, unless --skip-broken says so."""
    origin = bot.files.origin and replace(bot.files.origin, is_optional=False)
    who = replace(bot.who.as_version(None), is_active=True)
    return Bot(who, replace(bot.files, origin=origin), bot.terms)
