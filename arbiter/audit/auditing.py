"""An audit from start to end. It changes nothing in the run."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from functools import partial

from arbiter.audit import specimens
from arbiter.audit.collusion import Cast, Inquiry, look_for_collusion
from arbiter.audit.copies import CopySearch, look_for_copies
from arbiter.audit.fresh_games import play_fresh
from arbiter.audit.laboratory import Laboratory
from arbiter.audit.positions import chosen_scripts
from arbiter.entries.confinement import check_sandbox
from arbiter.entries.surroundings import Surroundings
from arbiter.process.cores import free_cores
from arbiter.runs.run import Run
from arbiter.schedule.seeds import Dice
from arbiter.tournament.observer import Observer
from arbiter.venues.choice import VenueOptions, open_venue
from arbiter.venues.pool import Counting, Pool

_AT_ONCE_ON_A_CLUSTER = 8


@dataclass(frozen=True)
class Audit:
    """All that an audit found. None of it is for the public."""

    run: Run
    entrants: int
    copies: CopySearch
    collusion: Inquiry
    notes: list[str]
    """What could not be examined."""

    @property
    def findings(self) -> int:
        return len(self.copies.found) + len(self.collusion.found)


def audit_run(
    run: Run,
    against: Sequence[str],
    most_games: int | None,
    where: VenueOptions,
    observer: Observer,
    stage: Callable[[str], AbstractContextManager[Counting]],
) -> Audit:
    """`observer` follows the fresh games, and `stage` each other part of the work."""
    folder, match, notes = run.folder, run.match, list[str]()
    around, terms = Surroundings.of(match, folder.path), specimens.usual_terms(folder)
    outside = specimens.from_outside(against, folder, around)
    if terms.sandbox and where.scheduler is None:
        check_sandbox()
    with open_venue([], match.players, where, observer.warn):
        pass  # so that a wrong address of a cluster is told at once
    own = specimens.of_run(folder, around, notes.append)
    around = around.with_rivals(each.bot.files.entry_path for each in outside if each.snapshot)
    trusted = replace(terms, sandbox=False)
    ours = [*specimens.built_ins(trusted), *specimens.our_starters(trusted, around)]
    workers = where.jobs or (_AT_ONCE_ON_A_CLUSTER if where.scheduler else max(1, free_cores()))
    with closing(Pool(workers, 0)) as pool:
        laboratory = Laboratory(pool, around, where, stage, notes.append)
        copies = look_for_copies([*own, *outside], ours, chosen_scripts(run), laboratory)
    working = {each.name for each in own if each not in copies.unable}
    bots = list(enumerate(match.bots))
    cast = Cast(
        {at: b.plain_name for at, b in bots if not (b.files.builtin or b.who.is_house)},
        {at for at, bot in bots if bot.who.is_active},
        {at for at, bot in bots if bot.name in working or bot.files.builtin},
    )
    outcomes, _ = run.summary().outcomes(len(bots), match.rules.sides)
    play = partial(play_fresh, folder, where, observer)
    dice = Dice(match.field.seed, "tables of an audit")
    collusion = look_for_collusion(outcomes, cast, play, most_games, dice)
    entrants = len({each.owner for each in own if each.role == "entrant"})
    return Audit(run, entrants, copies, collusion, notes)
