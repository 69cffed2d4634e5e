"""Making sure that the processes which a run keeps alive fit into its machines."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from arbiter.match.model import USUAL_MAX_ALIVE, Match
from arbiter.process.program import Trial
from arbiter.runs.folder import RunFolder
from arbiter.text import counted
from arbiter.venues.room import Room
from arbiter.venues.venue import Venue


def fit_run(folder: RunFolder, venue: Venue, warn: Callable[[str], None], first: int = 0) -> None:
    """Run fewer jobs if need be, which changes no game. Call it after the trial launches.

    It goes by the tables from index `first` on.
    If not even one job fits, and the match file has no `max_alive`, the run gets a lower one. Such
    a file may have been written when only one table was alive, and it must still play.
    """
    match = folder.match
    alive = _largest_processes(folder, venue, first)
    if len(alive) <= match.players:
        return
    rooms = venue.rooms()
    if match.max_alive is None and not all(room.jobs_that_fit(alive)[0] for room in rooms):
        folder.change_setup(_with_lower_cap(folder.setup, alive, rooms, warn))
        alive = alive[: folder.match.max_alive]
    jobs = {room: min(wanted, room.jobs_that_fit(alive)[0]) for room, wanted in rooms.items()}
    short = [room for room, wanted in rooms.items() if jobs[room] < wanted]
    if short and len(alive) > match.players:
        venue.limit_jobs(allowed := max(1, sum(jobs.values())))
        need = (
            f"each job keeps up to {len(alive)} bot processes alive, and {_limit(short[0], alive)}"
        )
        if any(jobs.values()):
            warn(
                f"running {counted(allowed, 'job')} and not {sum(rooms.values())}: {need}. "
                "A lower `max_alive` allows more jobs, but starts more processes"
            )
        else:
            warn(f"even one job may be too much: {need}. Lower `max_alive`")


def _largest_processes(folder: RunFolder, venue: Venue, first: int) -> list[Trial]:
    """As many as one job may keep, from the bots that use the most memory."""
    match, trials = folder.match, venue.trials()
    seats = match.players // match.rules.sides
    bots = max(len({b for s in unit.sittings for b in s.lineup}) for unit in folder.units(first))
    kept = [trials[b.name] for b in match.bots if b.name in trials and not b.terms.fresh] * seats
    most = min(bots * seats, match.max_alive or USUAL_MAX_ALIVE)
    return sorted(kept, key=lambda trial: -trial.memory)[:most]


def _with_lower_cap(
    match: Match, alive: Sequence[Trial], rooms: dict[Room, int], warn: Callable[[str], None]
) -> Match:
    def fits(cap: int) -> bool:
        return all(room.jobs_that_fit(alive[:cap])[0] >= jobs for room, jobs in rooms.items())

    cap = max(filter(fits, range(match.players, len(alive))), default=match.players)
    smallest = min(rooms, key=lambda room: room.jobs_that_fit(alive))
    warn(
        f"this run uses `max_alive: {cap}`, and so starts more processes: one job would keep up to "
        f"{len(alive)} alive, and {_limit(smallest, alive)}"
    )
    return replace(match, max_alive=cap)


def _limit(room: Room, alive: Sequence[Trial]) -> str:
    return f"the machine {room.machine} can't hold more with {room.jobs_that_fit(alive)[1]}"
