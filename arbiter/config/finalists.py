"""The best bots of an earlier run or league, for the key `from`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arbiter.entries.keeping import restore_snapshots
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError
from arbiter.match.model import Bot
from arbiter.runs.counted import Scope
from arbiter.runs.reading import reading
from arbiter.text import counted, listed


def finalists(
    source: Path, top: int | None, left_out: Sequence[str], notes: list[str]
) -> list[Bot]:
    """In rank order, each with its snapshot in the store. Doubts are added to `notes`."""
    # These import NumPy, which is slow, and which most match files don't need.
    from arbiter.results.listing import bots_named
    from arbiter.results.standings import figures_of

    with reading(source, lambda warning: notes.append(f"{source}: {warning}")) as run:
        shown = [bot.who for bot in run.match.bots]
        standings = figures_of(run, Scope(run.folder.disqualified()), shown)
    match = run.match
    absent = {bot for name in left_out for bot in bots_named(match, name)}
    rows = [row for row in standings.rows if row.is_active and row.bot not in absent]
    if not standings.games or not rows:
        raise InputError(f"{source} has no results yet, so it has no best bots")
    chosen, rest = rows[:top], rows[top or len(rows) :]
    if top and len(rows) < top:
        notes.append(f"{source} has only {counted(len(rows), 'bot')} to enter, and not {top}")
    if rest and rest[0].rank and rest[0].rank == chosen[-1].rank:
        notes.append(
            f"{chosen[-1].name} and {rest[0].name} tie for the last place in {source}, and only "
            f"{chosen[-1].name} is entered; raise `top` to have both"
        )
    if unplayed := [row.name for row in rows if not row.rank]:
        notes.append(
            f"no game of {listed(unplayed)} counts yet in {source}, which means the last place "
            "there; play on before the final, for a fair one"
        )
    bots = [match.bots[row.bot] for row in chosen]
    if in_place := [
        bot.plain_name for bot in bots if not bot.files.snapshot and not bot.files.builtin
    ]:
        raise InputError(
            f"{source} has no snapshot of {listed(in_place)}, so the code that played there is "
            "not known. List such a bot with `dir`, and leave it out here with `except`"
        )
    restore_snapshots(bots, source, Surroundings.of(match, source))
    return list(map(_as_finalist, bots))


def _as_finalist(bot: Bot) -> Bot:
    """The final never goes on without it, unless --skip-broken says so."""
    origin = bot.files.origin and replace(bot.files.origin, is_optional=False)
    return Bot(bot.who.as_version(None), replace(bot.files, origin=origin), bot.terms)
