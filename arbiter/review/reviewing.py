"""Reviewing one bot of a run, on every free core."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from functools import partial
from itertools import islice
from pathlib import Path

from arbiter.errors import InputError
from arbiter.process.cores import free_cores
from arbiter.results.listing import bots_named
from arbiter.review.decisions import Decision, Tape, judge_game
from arbiter.review.findings import Review, ReviewedGame, add_up
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import CostlyPosition, JudgedMove, Reviews, editing
from arbiter.venues.pool import Counting, Pool, results_of

_LISTED, _JUDGED_AGAIN = 10, 20
_SECOND_EFFORT = 4
_WORTH_LISTING = 0.01


def review_bot(
    run: Run,
    name: str,
    most_games: int,
    seed: str,
    jobs: int | None,
    stage: Callable[[str], AbstractContextManager[Counting]],
) -> tuple[Review, list[JudgedMove]]:
    """Of its first games. `stage` is given the title of each part of the work."""
    bot = _latest_with_games(run, name)
    name = run.match.bots[bot].name
    tapes, games, checksums = {}, {}, {}
    for record in islice(run.records(of_bot=bot), most_games):
        seats = [seat for seat, holder in enumerate(record.header.bots) if holder == name]
        sides = len(seats) * record.game.rules.sides // record.game.players
        has_fault = any(fault.seat in seats for fault in record.faults)
        tapes[record.number] = Tape.of(record, seats)
        games[record.number] = ReviewedGame(record.board.number, sides, has_fault)
        checksums[record.number] = record.checksum()
    with closing(Pool(jobs or max(1, free_cores()), 1)) as pool:
        with stage(f"Reviewing {name}") as progress:
            tasks = [partial(judge_game, tape, seed) for tape in tapes.values()]
            decisions = _judged(pool, tasks, progress)
        # The costliest of many are partly just unlucky, so they are judged again, with new guesses.
        steps: dict[int, list[int]] = {}
        for each in _costliest(decisions)[:_JUDGED_AGAIN]:
            steps.setdefault(each.game, []).append(each.step)
        with stage("Checking the costliest") as progress:
            parts = (tapes[game]._replace(choices=choices) for game, choices in steps.items())
            tasks = [partial(judge_game, tape, seed, _SECOND_EFFORT) for tape in parts]
            again = _judged(pool, tasks, progress)
    moves = [_for_replays(each, checksums[each.game]) for each in (*decisions, *again)]
    return add_up(name, games, decisions, _costliest(again)[:_LISTED]), moves


def keep_for_pages(folder: Path, review: Review, moves: Sequence[JudgedMove]) -> None:
    """A later value of a move replaces an earlier one, and so does a later list of positions."""
    positions = [
        CostlyPosition(
            review.bot,
            e.game,
            e.step,
            e.seat,
            e.hand,
            e.kind,
            e.played,
            e.better,
            round(e.valuation.loss, 4),
        )
        for e in review.positions
    ]
    with editing(folder):
        old = Reviews.read(folder)
        latest = {(each.game, each.step): each for each in (*old.moves, *moves)}
        others = [each for each in old.positions if each.bot != review.bot]
        Reviews(list(latest.values()), others + positions).write(folder)


def _for_replays(decision: Decision, checksum: int) -> JudgedMove:
    values = {move: round(value, 4) for move, value in decision.valuation.values.items()}
    return JudgedMove(decision.game, decision.step, checksum, values)


def _costliest(decisions: Sequence[Decision]) -> list[Decision]:
    costly = (each for each in decisions if each.valuation.loss >= _WORTH_LISTING)
    return sorted(costly, key=lambda each: -each.valuation.loss)


def _latest_with_games(run: Run, name: str) -> int:
    versions = bots_named(run.match, name) & run.summary().tallies.keys()
    if not versions:
        raise InputError(f"{name} has no games in {run.folder.path} yet")
    return max(versions)


def _judged(
    pool: Pool, tasks: Sequence[Callable[[], list[Decision]]], progress: Counting
) -> list[Decision]:
    return [decision for own in results_of(pool, tasks, progress) for decision in own]
