"""The first launch. It tells a bot that will never say `ready` from one that is still loading,
so that only the second gets the whole start time.
"""

import shlex
from dataclasses import replace
from time import monotonic

from arbiter.bots.program import BotError, duration
from arbiter.referee.sitting import Seat
from arbiter.workshop.noise import Noise, quiet
from arbiter.workshop.subject import Subject

FLUSH_CURE = (
    "Flush standard output after every line. Python: print(..., flush=True). C: fflush(stdout). "
    "C++: std::endl. Java, Go, Rust: flush a buffered writer."
)

_PATIENCE_MS = 5000


def started(seat: Seat, noise: Noise = quiet) -> Subject:
    """A new process that has said `ready`, or else has a `failure`."""
    subject = Subject(seat, noise)
    subject.launch()
    subject.begin_game()
    return subject


def shake_hands(seat: Seat) -> tuple[Subject, str]:
    """The first process, and the likely cure if it has failed."""
    limit = seat.timing.start
    is_hurried = limit is None or limit > _PATIENCE_MS
    hurried = seat._replace(timing=replace(seat.timing, start=_PATIENCE_MS))
    subject = started(hurried if is_hurried else seat)
    if subject.failure is None:
        return subject, ""
    is_silent = subject.was_running and subject.failure.kind == "start"
    if is_silent and not subject.was_working and (cure := _cure_if_loaded(seat, subject)):
        return subject, cure
    if is_silent and is_hurried:
        subject = started(seat)
    if subject.was_running:
        return subject, f"Answer `hello 1` with `ready`, within `clock.start`. {FLUSH_CURE}"
    where = f" in {seat.program.folder}" if seat.program.folder else ""
    cure = f"See that `{shlex.join(seat.program.argv)}` runs{where}, and answers `hello 1`."
    if seat.program.confinement:
        cure += " It is confined: it sees its own folder, read-only, the runtimes and `mounts`."
    return subject, cure


def _cure_if_loaded(seat: Seat, silent: Subject) -> str | None:
    """A bot that soon ends with its input was not loading. Its end may also flush its output."""
    twin = Subject(seat)
    twin.launch()
    began = monotonic()
    has_ended = twin.channel is not None and twin.send_away(None, _PATIENCE_MS / 2) is not None
    seconds = monotonic() - began
    twin.close()
    if not has_ended:
        return None
    assert silent.failure is not None
    if any(line.lower().split()[:2] == ["<", "ready"] for line in twin.take_dialogue()):
        reason = "wrote `ready`, but that stayed in its output buffer until it exited."
        silent.failure = BotError("start", reason)
        return FLUSH_CURE
    reason = (
        f"sat idle for {duration(min(seat.timing.start or _PATIENCE_MS, _PATIENCE_MS))} without "
        f"saying `ready`. It is not loading: with its input closed, it ends in {seconds:.1f} s."
    )
    silent.failure = BotError("start", reason, silent.failure.evidence)
    return f"Answer `hello 1` with the line `ready`. {FLUSH_CURE}"
