"""Checking that each round of a run follows from the results before it.

A format gives its tables in batches: a round, or a tiebreak. It chooses each batch from the results
of the earlier ones, and run.json then stores the batch. If a transcript is lost and its games are
played again, the results can change, and the stored batches after them may no longer be right. A
final could then be between bots that did not win their semi-finals.

Formats are pure, so we can ask for each batch again and compare. This works for any format.
"""

from typing import NamedTuple

from arbiter.runs.location import RUN_FILE
from arbiter.runs.run import Run
from arbiter.schedule.tables import Table
from arbiter.text import command_line


class WrongRound(NamedTuple):
    """A stored batch that the format would not give. All later ones are wrong too."""

    run: Run
    tables_before: int

    @property
    def name(self) -> str:
        table = self.run.folder.tables[self.tables_before]
        return f"{'the tiebreak of ' * table.tiebreak}round {table.round}"

    @property
    def problem(self) -> str:
        return f"{self.name} does not follow from the results before it"

    def __str__(self) -> str:
        path = self.run.folder.path
        return (
            f"{path / RUN_FILE}: {self.problem}. This happens when lost games are played again "
            "and end differently. Restore the original transcripts, or play the run again from "
            f"{self.name} with `{command_line('resume', path)}`"
        )


def batch_after(run: Run, scheduled: int) -> list[Table] | None:
    """The tables that should follow the first so many, or None if they depend on missing games."""
    if not run.folder.rounds.follow_from_results and run.folder.tables:
        return run.folder.tables[scheduled:]
    return run.until(scheduled).next_tables()


def differs(run: Run, scheduled: int, batch: list[Table]) -> bool:
    """Whether the run has stored something else where `batch_after` gave this batch."""
    stored = run.folder.tables[scheduled:]
    return bool(stored) and (not batch or stored[: len(batch)] != batch)


def first_wrong_round(run: Run) -> WrongRound | None:
    """The check ends at the first batch that depends on missing games."""
    end = 0
    while end < len(run.folder.tables) and (batch := batch_after(run, end)) is not None:
        if differs(run, end, batch):
            return WrongRound(run, end)
        end += len(batch)
    return None
