"""What a live page says of its run: playing, stopped, finished or unreachable."""

from pathlib import Path
from typing import Literal, NamedTuple

from arbiter.text import command_line, printable
from arbiter.views.standings import Standings


class RunStatus(NamedTuple):
    """A state, with what the reader should know and the command that plays on."""

    state: Literal["playing", "stopped", "finished", "unreachable"]
    note: str = ""
    command: str = ""


_LAST_KNOWN = "This page shows the last state that could be read."

PLAYING = RunStatus("playing")
GONE = RunStatus("unreachable", f"The run's folder was removed or moved. {_LAST_KNOWN}")
UNREADABLE = RunStatus(
    "unreachable", f"The run can't be read; the terminal of arbiter watch says why. {_LAST_KNOWN}"
)


def at_rest(standings: Standings, folder: Path, is_forever: bool) -> RunStatus:
    """Of a run that no arbiter is playing."""
    if standings.is_over:
        return RunStatus("finished")
    note, command = "The run was stopped before its end. To go on:", ["resume"]
    if standings.is_league:
        note, command = "The league was stopped in a round. To go on:", ["league", "play"]
        if standings.complete:
            note = "The league has no games waiting. To play more:"
    return RunStatus(
        "stopped", note, printable(command_line(*command, folder, *["--forever"] * is_forever))
    )
