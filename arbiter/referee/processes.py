"""The processes of one unit: those at the table, and the frozen ones that wait for a later one."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from time import monotonic

from arbiter.process.channel import Channel, dismiss, patrol_table
from arbiter.process.program import BotError, Program
from arbiter.referee.player import BotPlayer
from arbiter.referee.seat_log import SeatLog
from arbiter.transcript.lines import Fault, Header

FAULTED_GAMES_TO_BENCH = 5

_HOG_SECONDS = 0.25
_HOG_SHARE = 0.15
_WAITING_PATROL_SECONDS = 1.0

_ProcessKey = tuple[str, int]


class KeptProcesses:
    """Seats players for each sitting, and decides who is started again after a fault."""

    def __init__(self, programs: Mapping[str, Program], log: list[str]) -> None:
        self.at_table: list[BotPlayer] = []
        self._programs, self._log = programs, log
        self._players: dict[_ProcessKey, BotPlayer] = {}
        self._channels: list[Channel] = []
        """Of the players at the table."""
        self._streaks: Counter[_ProcessKey] = Counter()
        self._latest_kinds: dict[_ProcessKey, str] = {}
        self._games: Counter[_ProcessKey] = Counter()
        self._games_in_all = 0
        self._cpu_before = _cpu_seconds()
        self._patrol_due = monotonic() + _WAITING_PATROL_SECONDS

    def take_seats(self, header: Header) -> None:
        """No process is started here. The referee does that, for a player that has none."""
        self._keys = list(map(header.process_at, range(len(header.bots))))
        coming = []
        for seat, key in enumerate(self._keys):
            log = SeatLog(seat, self._log)
            if key not in self._players:
                self._players[key] = BotPlayer(self._programs[key[0]], log, self._channels)
            player = self._players[key]
            if player.channel and player not in self.at_table and player.channel.was_killed():
                player.close()
            player.take_seat(log)
            coming.append(player)
        for player in self.at_table:
            if player.channel and player not in coming:
                player.channel.leave_table()
        for player in coming:
            if player.channel and player not in self.at_table:
                player.channel.return_to_table()
        self.at_table = coming

    def before_game(self) -> None:
        self._games.update(self._keys)
        self._games_in_all += 1
        for key, player in zip(self._keys, self.at_table, strict=True):
            if self._streaks[key] >= FAULTED_GAMES_TO_BENCH:
                reason = (
                    f"was not started, after faults in {FAULTED_GAMES_TO_BENCH} games in a row. "
                    "Fix the first of those."
                )
                player.failure = BotError(self._latest_kinds[key], reason)
            elif self._streaks[key]:
                player.failure = None

    def note_faults(self, header: Header, faults: Iterable[Fault]) -> None:
        """After each game, those that were in the transcript already included."""
        kinds = {header.process_at(fault.seat): fault.kind for fault in faults}
        self._latest_kinds |= kinds
        if not (kinds or self._streaks):
            return
        for key in map(header.process_at, range(len(header.bots))):
            if key in kinds:
                self._streaks[key] += 1
            elif self._streaks[key] < FAULTED_GAMES_TO_BENCH:
                del self._streaks[key]

    def patrol(self) -> None:
        patrol_table(self._channels)
        if monotonic() >= self._patrol_due:
            self._patrol_due = monotonic() + _WAITING_PATROL_SECONDS
            self.keep_frozen()

    def keep_frozen(self) -> None:
        for player in self._players.values():
            if player.channel and player not in self.at_table:
                player.channel.keep_frozen()

    @contextmanager
    def all_frozen(self) -> Iterator[None]:
        """Between two games, while the unit is paused."""
        players, self.at_table = self.at_table, []
        for player in players:
            if player.channel:
                player.channel.leave_table()
        yield
        for player in players:
            if player.channel:
                player.channel.return_to_table()
                if player.channel.was_killed():
                    player.close()
        self.at_table = players

    def end_processes(self, seats: Iterable[int]) -> None:
        """What they write as they go is added to the log."""
        leaving = [self.at_table[seat] for seat in seats]
        for player in leaving:
            player.account_for_cpu()
        dismiss([player.channel for player in leaving if player.channel])
        for player in leaving:
            player.close()
            player.failure = None
        for player in self.at_table:  # those that stay were listened to as well
            player.log.chatter.flush()

    def close(self) -> None:
        for player in self._players.values():
            player.close()

    def hogs(self) -> frozenset[str]:
        """The bots that used much processor time out of turn. Ask once the processes have ended.

        They are judged by their share of the unit's processor time, which other load leaves alone.
        """
        seconds_a_game = (_cpu_seconds() - self._cpu_before) / max(1, self._games_in_all)
        return frozenset(
            key[0]
            for key, player in self._players.items()
            if player.idle_cpu_seconds
            > max(_HOG_SECONDS, _HOG_SHARE * seconds_a_game * self._games[key])
        )


def _cpu_seconds() -> float:
    """Of this process, and of the bots that have ended."""
    return sum(os.times()[:4])
