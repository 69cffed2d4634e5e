"""A run's games and faults, a row each, from the digests alone."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import groupby

from arbiter.errors import InputError, suggest
from arbiter.match.model import Match
from arbiter.match.people import entrant_called
from arbiter.results.aliases import todays_aliases
from arbiter.results.game_row import GameRow, SlowMove
from arbiter.runs.counted import Counted, Scope
from arbiter.runs.run import Run
from arbiter.transcript.lines import Fault


def bots_named(match: Match, name: str) -> frozenset[int]:
    return match.bots_named(real_name(match, name))


def real_name(match: Match, word: str, may_lack_bot: bool = False) -> str:
    """For a name, an alias, or a member's id or name. It may end with a version, as in owl@2."""
    if match.bots_named(word):
        return word
    aliases, (plain, _, version) = match.aliases(), word.rpartition("@")
    name = entrant_called(word, aliases, match.entrants)
    name = name or entrant_called(word, todays_aliases(match, lambda warning: None), {})
    if name is None and version.isdecimal():
        owner = entrant_called(plain, aliases, match.entrants)
        if owner and match.bots_named(numbered := f"{owner}@{int(version)}"):
            return numbered
        names = [match.bots[bot].name for bot in sorted(match.bots_named(owner or ""))]
        raise no_such_name(word, names if owner and names else list(aliases))
    if name is None:
        raise no_such_name(word, list(aliases))
    if not (may_lack_bot or match.bots_named(name)):
        raise InputError(f"{name} has no bot in this run, and so no games")
    return name


def names_left_out(run: Run, exclude: Sequence[str]) -> list[str]:
    """The real names of those in `exclude`, and of the disqualified."""
    asked = (real_name(run.match, name) for name in exclude)
    return list(dict.fromkeys([*asked, *(each.name for each in run.folder.rulings.disqualified)]))


def bots_left_out(run: Run, exclude: Sequence[str] = ()) -> frozenset[int]:
    return frozenset(
        b for name in names_left_out(run, exclude) for b in bots_named(run.match, name)
    )


def no_such_name(name: str, names: Sequence[str]) -> InputError:
    return InputError(f"no bot in this run is named `{name}`; {suggest(name, names)}")


def game_rows(counted: Sequence[Counted]) -> Iterator[GameRow]:
    """In game order."""
    for _, rotations in groupby(counted, key=lambda each: each.table):
        yield from heapq.merge(*map(_rows_of, rotations))


def _rows_of(counted: Counted) -> Iterator[GameRow]:
    table, sitting, digest = counted
    faults: dict[int, tuple[Fault, ...]] = {}
    for number, fault in digest.faults:
        faults[number] = (*faults.get(number, ()), fault)
    results = (digest.places_by_game(), digest.scores_by_game(), digest.hands, digest.ends)
    for number, board, *result in zip(digest.numbers, sitting.boards, *results, strict=False):
        places, scores, hands, end = result
        yield GameRow(
            number, board, table.round, sitting.lineup, places, scores, hands, end,
            faults.get(number, ()),
        )  # fmt: skip


def chosen_games(
    run: Run,
    wanted: Sequence[frozenset[int]],
    faulted: bool,
    lost: bool,
    slow_ms: int | None = None,
) -> Iterator[GameRow]:
    """The games with a bot of each set. The first are those that faulted, or won with no side.

    With `slow_ms`, only those in which a move of theirs took at least that long.
    The games of a disqualified bot are listed only if it is asked for.
    """
    bots = wanted[0] if wanted else None
    counted = run.counted(Scope(run.folder.disqualified().difference(*wanted)))
    counted = [c for c in counted if not any(each.isdisjoint(c.table.lineup) for each in wanted)]
    rows = game_rows(counted)
    if slow_ms is not None:
        slowest = dict(_slow_moves(run, counted, bots, 1000 * slow_ms))
        rows = (row._replace(slowest=slowest[row.number]) for row in rows if row.number in slowest)
    for row in rows:
        sides = [side for side, holder in enumerate(row.lineup) if not bots or holder in bots]
        if faulted and not any(fault.seat % len(row.lineup) in sides for fault in row.faults):
            continue
        if not lost or all(row.places[side] > 1 for side in sides):
            yield row


def _slow_moves(
    run: Run, counted: Sequence[Counted], bots: frozenset[int] | None, least_micros: int
) -> Iterator[tuple[int, SlowMove]]:
    """By game. The digests say which sittings have such a move, and only those are read."""
    for _, sitting, digest in counted:
        sides = [side for side, holder in enumerate(sitting.lineup) if not bots or holder in bots]
        if all(digest.tallies[side].worst_micros < least_micros for side in sides):
            continue
        for record in run.transcripts.records_of(sitting, set(digest.numbers)):
            moves = [
                SlowMove(step.micros, game.hand_number, step.seat)
                for game, step in record.steps()
                if step.seat is not None and step.seat % len(sitting.lineup) in sides
                if step.micros is not None and step.micros >= least_micros
            ]
            if moves:
                yield record.number, max(moves)
