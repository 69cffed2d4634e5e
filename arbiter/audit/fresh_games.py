"""The suspects' games on fresh deals. They are played in a scratch folder, and not kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arbiter.entries.store import Store
from arbiter.formats.base import FixedSchedule
from arbiter.match.model import Bot, Identity, Match
from arbiter.runs.folder import RunFolder
from arbiter.schedule.batch import ordered_batch
from arbiter.schedule.seeds import new_seed
from arbiter.schedule.tables import Field, Meeting, Table
from arbiter.stats.outcomes import Outcomes
from arbiter.tournament.observer import Observer
from arbiter.tournament.play import play_match
from arbiter.venues.choice import VenueOptions
from arbiter.workshop.subject import with_finite_clock


@dataclass(frozen=True)
class _GivenMeetings(FixedSchedule):
    """No run of this format is kept, so the registry need not know it."""

    name = "audit"

    meetings: tuple[Meeting, ...] = ()

    def planned_boards(self, field: Field) -> int:
        return sum(each.boards for each in self.meetings)

    def missing_tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        return [] if played else ordered_batch(field, played, self.meetings)


def play_fresh(
    folder: RunFolder, where: VenueOptions, observer: Observer, meetings: Sequence[Meeting]
) -> Outcomes:
    """Bots have the indices that they have in the folder's match."""
    old, seated = folder.match, sorted({bot for each in meetings for bot in each.lineup})
    place = {bot: at for at, bot in enumerate(seated)}
    own = (each._replace(lineup=tuple(place[bot] for bot in each.lineup)) for each in meetings)
    bots = (_as_guest(old.bots[at]) for at in seated)
    rivals = {b.files.entry_path for b in old.bots} - {
        old.bots[at].files.entry_path for at in seated
    }
    match = Match(
        tuple(bots), old.rules, "Playing the suspects", old.folder,
        _GivenMeetings(tuple(own)), old.players, seed=new_seed(),
        on_fault="forfeit" if old.on_fault == "stop" else old.on_fault,
        mounts=old.mounts, max_alive=old.max_alive, python=old.python,
        sources=(*old.sources, str(folder.path.resolve()), *filter(None, rivals - {old.folder})),
    )  # fmt: skip
    with Store.of_user().scratch() as scratch:
        run = play_match(match, scratch / "run", where=where, observer=observer)
        outcomes, _ = run.summary().outcomes(len(seated), old.rules.sides)
    return replace(outcomes, bots=len(old.bots), lineups=np.array(seated)[outcomes.lineups])


def _as_guest(bot: Bot) -> Bot:
    """It is no version, and the match can't go on without it."""
    origin = bot.files.origin and replace(bot.files.origin, is_optional=False)
    return with_finite_clock(Bot(Identity(bot.name), replace(bot.files, origin=origin), bot.terms))
