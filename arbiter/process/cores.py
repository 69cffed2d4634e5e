"""Giving each table cores of its own.

Waking a process on another core costs more than all the refereeing, so a worker and its bots
share one. A core is claimed by binding a name that the kernel frees when its holder ends, which
keeps runs that know nothing of each other apart.
"""

import os
import socket
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from arbiter.process.usage import all_pids, measure, stat_fields

_claims: dict[int, socket.socket] = {}
_pinned: list[int] = []


def _allowed() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


_ALLOWED = _allowed()


def usable_cores() -> int:
    """The cores that this process may run on, within the quotas of its control groups."""
    return max(1, min([len(_ALLOWED), *quotas(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))]))


def quotas(membership: Path, top: Path) -> list[int]:
    """In whole cores, of our own group and those above it, in either version of cgroups."""
    groups, found = [Path(".")], []
    with suppress(OSError):
        rows = (line.split(":", 2) for line in membership.read_text().splitlines())
        own = [
            Path(path.lstrip("/")) for _, kinds, path in rows if {"", "cpu"} & {*kinds.split(",")}
        ]
        groups += [group for each in own for group in (each, *each.parents)]
    for group in dict.fromkeys(groups):
        old = [top / "cpu" / group / f"cpu.cfs_{part}_us" for part in ("quota", "period")]
        for files in ([top / group / "cpu.max"], old):
            with suppress(OSError, ValueError):  # no limit is `max`, or -1
                quota, period = map(int, " ".join(file.read_text() for file in files).split())
                found += [quota // period] * (quota > 0)
    return found


def give_way(niceness: int) -> None:
    """Have this process, and all that it starts, get less of a busy processor."""
    os.nice(max(0, niceness - os.nice(0)))
    pass_on_niceness(os.getpid())


def pass_on_niceness(leader: int) -> None:
    """Linux may share the processor among sessions first, and a new one starts at full priority."""
    if (niceness := os.nice(0)) > 0:
        with suppress(OSError):
            Path(f"/proc/{leader}/autogroup").write_text(str(niceness))


def free_cores() -> int:
    """The usable cores that no other table holds."""
    with suppress(OSError):
        bound = Path("/proc/net/unix").read_text(errors="replace").split()
        held = {f"@{_claim_name(core)}" for core in _ALLOWED}.intersection(bound)
        return min(usable_cores(), len(_ALLOWED) - len(held))
    return usable_cores()


def _claim_name(core: int) -> str:
    return f"pitch-arbiter-core-{core}"


def pin_table(count: int) -> None:
    """Pin this process to the idlest cores that are free. If too few are, share, and try again
    at the next call.
    """
    if sys.platform != "linux" or len(_claims) >= min(count, len(_ALLOWED)):
        return
    running = (stat_fields(pid) for pid in all_pids() if pid != os.getpid())
    load = Counter(int(fields[36]) for fields in running if fields[:1] == [b"R"])
    idlest = sorted(_ALLOWED, key=lambda core: (load[core], core not in _pinned, -core))
    for core in idlest:
        if len(_claims) < count and core not in _claims:
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind("\0" + _claim_name(core))
                _claims[core] = claim
            except OSError:
                claim.close()
    with suppress(OSError):
        cores = sorted(idlest, key=lambda core: core not in _claims)[:count]
        os.sched_setaffinity(0, cores[:1])
        _pinned[:] = cores


def leave_cores() -> None:
    """For a table that pauses or has ended."""
    while _claims:
        _claims.popitem()[1].close()
    if _pinned:
        os.sched_setaffinity(0, _ALLOWED)


def return_to_cores(count: int) -> None:
    """After a pause, the free cores may be others. The bots then move with us."""
    before = list(_pinned)
    pin_table(count)
    for thread in measure(os.getpid()).waited if _pinned != before else ():
        with suppress(OSError):
            os.sched_setaffinity(thread, _pinned[: len(os.sched_getaffinity(thread))])


def widen_to(count: int) -> None:
    """In a new bot process: take that many of the table's cores."""
    if sys.platform == "linux" and count > 1 and _pinned:
        os.sched_setaffinity(0, _pinned[:count])
