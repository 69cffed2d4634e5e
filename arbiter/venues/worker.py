"""The process in which a table lives. It runs the tasks that its parent sends, one at a time.

It leads its own session, so that whatever kills the parent leaves it alive for long enough to
take every bot with it.
"""

import fcntl
import os
import select
import signal
import sys
import traceback
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic

from arbiter.errors import ArbiterError, HostError
from arbiter.files import explained, flocked
from arbiter.process import orphans
from arbiter.process.cores import leave_cores, pin_table, return_to_cores
from arbiter.process.program import Program
from arbiter.referee.plan import Pace, Plan, UnitResult
from arbiter.referee.processes import KeptProcesses
from arbiter.referee.unit import play_unit
from arbiter.venues.events import Paused, Progressed, Raised, Request, Returned
from arbiter.venues.room import allow_files, files_needed

_PROGRESS_SECONDS, _PATROL_SECONDS = 0.1, 1.0
_PROGRESS_GAMES = 5  # in a league, whose newcomers must not wait for many quick games

_parent: Connection | None = None
_cores = 0
"""With none, the worker is not pinned."""


def sit(plan: Plan, programs: Mapping[str, Program], path: Path) -> UnitResult:
    """The task that plays a unit."""
    reported = 0.0

    def report(pace: Pace) -> None:
        nonlocal reported
        is_due = plan.may_yield and pace.games % _PROGRESS_GAMES == 0
        if _parent and (is_due or monotonic() - reported >= _PROGRESS_SECONDS):
            reported = monotonic()
            _parent.send(Progressed(pace))

    are_confined = any(program.confinement for program in programs.values())
    allow_files(files_needed(plan.most_alive, are_confined))
    with flocked(path.parent, fcntl.LOCK_SH):
        return play_unit(plan, programs, path, report, _may_go_on)


def _may_go_on(processes: KeptProcesses) -> bool:
    if not (_parent and select.select([_parent], [], [], 0)[0]):
        return True
    if (request := _parent.recv()) is Request.PAUSE:
        with processes.all_frozen():
            leave_cores()
            _parent.send(Paused())
            while not _parent.poll(_PATROL_SECONDS):
                processes.keep_frozen()
            request = _parent.recv()
            return_to_cores(_cores)
    return request is not Request.STOP


def main() -> None:
    global _parent, _cores
    descriptor, parent_pid, _cores = map(int, sys.argv[1:])
    os.set_inheritable(descriptor, False)
    _parent = Connection(descriptor)
    orphans.adopt_orphans()
    try:
        _end_with(parent_pid)
        while True:
            if not isinstance(task := _parent.recv(), Request):  # its unit may have ended
                pin_table(_cores)
                _parent.send(_carry_out(task))
    except (EOFError, OSError):
        pass
    finally:
        _leave()


def _carry_out(task: Callable[[], object]) -> Returned[object] | Raised:
    try:
        return Returned(task())
    except ArbiterError as error:
        return Raised(error)
    except OSError as error:
        where = f" at {error.filename}" if error.filename else ""
        return Raised(HostError(f"the host failed{where}: {explained(error)}"))
    except Exception:
        return Raised(RuntimeError(traceback.format_exc()))


def _end_with(parent_pid: int) -> None:
    def check_parent(*_: object) -> None:
        if os.getppid() != parent_pid:
            _leave()

    signal.signal(signal.SIGTERM, lambda *_: _leave())
    # SIGCONT, since that is the one signal that also wakes a suspended process.
    signal.signal(signal.SIGCONT, check_parent)
    orphans.signal_at_parents_death(signal.SIGCONT)
    if not orphans.LINUX:
        signal.signal(signal.SIGALRM, check_parent)
        signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
    check_parent()


def _leave() -> None:
    """Every finished game has been written, so there is nothing to unwind."""
    orphans.kill_all()
    os._exit(0)
