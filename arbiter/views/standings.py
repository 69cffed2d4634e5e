"""All that the table, the JSON, the CSV and the pages know of a run's results."""

from collections.abc import Sequence
from dataclasses import dataclass

from arbiter.match.model import Match
from arbiter.results.figures import Figures
from arbiter.runs.stored.history import Change, Start, TermsUpdate
from arbiter.runs.stored.side_files import Disqualification
from arbiter.runs.summary import FaultGroup
from arbiter.views.audience import Audience


@dataclass(frozen=True)
class Standings(Figures):
    """The figures, with as much text as one audience may read. Other text is empty."""

    audience: Audience
    match: Match
    format_name: str
    format_json: dict[str, object]
    """The keys of every format. Those of the others are null."""
    may_stop_early: bool
    is_league: bool
    """Only for choosing words and columns."""
    commitment: str | None
    """To the seed, if that is sealed."""
    faults: list[FaultGroup]
    excluded: list[str]
    """The names of all whose games are left out, the disqualified included."""
    disqualified: list[Disqualification]
    changes: list[Change]
    updates: list[TermsUpdate]
    starts: list[Start]
    order: Sequence[int]
    """Each bot's place in lists, from 0. For the public, it says nothing of the real names."""
    games_waiting: int
    """They are played, but the public counts them only once their boards have all their games."""
