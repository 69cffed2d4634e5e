"""A run as a run folder that anyone may have, once its seed is revealed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arbiter.runs.folder import RunFolder
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import Rulings
from arbiter.schedule.units import Unit
from arbiter.transcript.lines import Header, header_lines, received_mark
from arbiter.transcript.record import GameRecord
from arbiter.views.audience import REVEALED
from arbiter.views.projection import HIDDEN, Projection

_KEPT = (">", "# game ", "# deal ", "# fault ", "# end ")
_ANSWER = re.compile(r"<([0-6]) ([0-9]+) ")


class RunCopy:
    """The schedule and every move, and nothing else that a bot wrote."""

    def __init__(self, run: Run, path: Path) -> None:
        self._run, seen, original = run, Projection(REVEALED, run.match), run.folder
        self.name = seen.name
        match = seen.match()
        # A run folder must say what starts each bot, and why one was dropped.
        hidden = [b.with_files(replace(b.files, command=(HIDDEN,), dir=HIDDEN)) for b in match.bots]
        dropped = [replace(each, reason=HIDDEN) for each in match.dropped]
        updates = list(map(seen.update, original.participants.terms_updates()))
        setup, participants = original.participants.of_copy(
            hidden, dropped, updates, match.with_bots((), ())
        )
        disqualified = list(map(seen.ruling, original.rulings.disqualified))
        self.folder = RunFolder(
            setup,
            original.tables,
            built_here=original.built_here,
            starts=list(map(seen.start, original.starts)),
            changes=list(map(seen.change, original.changes)),
            extensions=original.extensions,
            blocks=original.blocks,
            path=path,
            participants=participants,
            rounds=original.rounds,
            rulings=Rulings(disqualified, original.rulings.revealed),
        )

    def games(self, unit: Unit) -> Iterator[tuple[int, str]]:
        """Each game's sitting, and its lines of the transcript."""
        for record in self._run.transcripts.reread(unit):
            yield record.header.sitting, "".join(_public_lines(record))


def lone_game(record: GameRecord, seen: Projection) -> str:
    """A transcript of this game alone, with the output of the bots that the reader may read."""
    real = record.header
    header = Header(real.match, real.sitting, tuple(map(seen.name, real.bots)))
    own = [seat for seat, bot in enumerate(real.bots) if seen.reads(bot)]
    marks = tuple(mark for seat in own for mark in (f"!{seat} ", f"{received_mark(seat)}- "))
    return header_lines(header, 2) + "".join(_public_lines(record, marks))


def _public_lines(record: GameRecord, also: tuple[str, ...] = ()) -> Iterator[str]:
    """Each answer is spelled anew, since a bot may put anything after its move."""
    kept = (*_KEPT, *also)
    lines = [line for line in record.block.lines if line.startswith(kept) or _ANSWER.match(line)]
    moves = iter([step.move for _, step in record.steps() if step.micros is not None])
    ask = None
    yield "\n"
    for at, line in enumerate(lines):
        if not (answer := _ANSWER.match(line)):
            ask = line.split()[2] if line.startswith(" ask ", 2) else ask
            yield line
        elif ask is None:
            yield f"{answer[0]}ready\n"
        elif not _next_of_ours(lines, at).startswith("# fault "):  # an illegal answer is left out
            yield f"{answer[0]}move {ask} {next(moves)}\n"


def _next_of_ours(lines: list[str], at: int) -> str:
    return next(
        lines[each]
        for each in range(at + 1, len(lines))
        if lines[each].startswith(_KEPT) or _ANSWER.match(lines[each])
    )
