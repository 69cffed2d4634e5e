"""Playing a unit of work: its sittings in order, into one transcript.

Units share nothing, so this one function serves a single core, a pool and a cluster.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic

from arbiter.process.channel import Channel, dismiss
from arbiter.process.program import Program
from arbiter.referee.plan import Pace, Plan, PlannedSitting, UnitResult
from arbiter.referee.player import BotPlayer
from arbiter.referee.processes import KeptProcesses
from arbiter.referee.referee import Referee
from arbiter.referee.seat_log import SeatLog
from arbiter.transcript.digest import Digest
from arbiter.transcript.lines import Fault, seats_cut_short
from arbiter.transcript.writer import Writer, compress


@contextmanager
def seated(
    programs: Sequence[Program | None], log: list[str], channels: list[Channel]
) -> Iterator[dict[int, BotPlayer]]:
    """The bots of a table, by seat, none of which outlives the block."""
    players = {
        seat: BotPlayer(program, SeatLog(seat, log), channels)
        for seat, program in enumerate(programs)
        if program
    }
    try:
        yield players
        dismiss(channels)
    finally:
        for player in players.values():
            player.close()


def play_unit(
    plan: Plan,
    programs: Mapping[str, Program],
    path: Path,
    on_game: Callable[[Pace], None],
    may_go_on: Callable[[KeptProcesses], bool],
) -> UnitResult:
    """Play the games that the transcript lacks. `may_go_on` may wait before a game, or say no."""
    log = [""]
    with closing(Writer(path, [sitting.header for sitting in plan.sittings])) as writer:
        with closing(KeptProcesses(programs, log)) as processes:
            playing = _Playing(plan, processes, writer, log, on_game, may_go_on)
            for sitting, digest in zip(plan.sittings, writer.digests, strict=True):
                if (stopped_by := playing.sit(sitting, digest)) or playing.has_yielded:
                    break
        writer.sync()
    if plan.compress and playing.games == sum(len(each.games) for each in plan.sittings):
        compress(path)
    return UnitResult(writer.digests, playing.pace(), processes.hogs(), stopped_by)


class _Playing:
    def __init__(
        self,
        plan: Plan,
        processes: KeptProcesses,
        writer: Writer,
        log: list[str],
        on_game: Callable[[Pace], None],
        may_go_on: Callable[[KeptProcesses], bool],
    ) -> None:
        self._plan, self._processes, self._writer, self._log = plan, processes, writer, log
        self._on_game, self._may_go_on, self.has_yielded = on_game, may_go_on, False
        self._referee = Referee(plan.rules, plan.on_fault, [], log, processes.patrol)
        self.games = sum(len(digest.numbers) for digest in writer.digests)
        self._began, self._seconds_ending = monotonic(), 0.0

    def pace(self) -> Pace:
        starting = self._referee.seconds_starting + self._seconds_ending
        return Pace(self.games, monotonic() - self._began - starting, starting)

    def sit(self, sitting: PlannedSitting, digest: Digest) -> tuple[str, Fault] | None:
        """Returns the bot and the fault that stop the run, if there is one."""
        processes, header = self._processes, sitting.header
        for number in digest.numbers:
            processes.note_faults(
                header, (fault for game, fault in digest.faults if game == number)
            )
        missing = sitting.games[len(digest.numbers) :]
        if not missing:
            return None
        processes.take_seats(header)
        self._referee.seat(players := processes.at_table)
        fresh = [seat for seat, bot in enumerate(header.bots) if bot in self._plan.fresh]
        for number, board in missing:
            if self._plan.may_yield:
                asked, self.has_yielded = monotonic(), not self._may_go_on(processes)
                self._began += monotonic() - asked
                if self.has_yielded:
                    return None
            processes.before_game()
            game, faults = self._referee.play(number, board)
            self._writer.append(header, text := "".join(self._log))
            micros = [player.clock.micros for player in players]
            digest.add(number, game, faults, micros, seats_cut_short(text))
            processes.note_faults(header, faults)
            self.games += 1
            self._on_game(self.pace())
            if faults and self._plan.on_fault == "stop":
                self._end_processes(sitting, range(len(players)))
                return header.bots[faults[0].seat], faults[0]
            self._end_processes(sitting, sitting.endings if number == missing[-1][0] else fresh)
        return None

    def _end_processes(self, sitting: PlannedSitting, seats: Sequence[int]) -> None:
        if seats:
            self._log[:], began = [""], monotonic()
            self._processes.end_processes(seats)
            self._writer.append(sitting.header, "".join(self._log))
            self._seconds_ending += monotonic() - began
