"""One game, as an audience may see it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from arbiter.results.aliases import use_todays_aliases
from arbiter.results.archive import Archive
from arbiter.rules.events import GameEvent
from arbiter.runs.stored.side_files import JudgedMove, Reviews
from arbiter.transcript.lines import Fault
from arbiter.transcript.record import GameRecord, Remark
from arbiter.views.audience import Audience
from arbiter.views.projection import Projection
from arbiter.views.table import SeenGame


class SeenStep(NamedTuple):
    """A deal (`seat` is None), a bid or card, or a fault, with the events that all seats hear."""

    seat: int | None
    move: str | None = None
    events: tuple[GameEvent, ...] = ()
    fault: Fault | None = None
    is_automatic: bool = False
    """Whether the arbiter moved for the seat."""
    micros: int | None = None
    remarks: tuple[Remark, ...] = ()
    values: Mapping[str, float] | None = None
    """By option, the chance to win that `review` found."""


class GameView:
    """All that the replays and the export know of a game."""

    def __init__(
        self,
        record: GameRecord,
        projection: Projection,
        judged: Mapping[int, JudgedMove] | None = None,
    ) -> None:
        """`judged` has the moves that `review` has valued, by step."""
        real = record.header.bots
        self.seat = projection.audience.seat
        self.match_name = record.header.match
        self.number, self.board = record.number, record.board.number
        self.seed = record.board.seed.hex() if projection.audience.sees_seeds else None
        self.who = tuple(map(projection.identity, real))
        """By seat; so are `bots`."""
        self.bots = tuple(who.name for who in self.who)
        self.on_fault = record.on_fault
        self.game = SeenGame(record.game, self.seat)
        """Its final state."""
        self.faults = [projection.fault(each, real[each.seat]) for each in record.faults]
        self._readable = [
            projection.sees_seat(s) and projection.reads(b) for s, b in enumerate(real)
        ]
        remarks = [each for each in record.remarks if self._readable[each.seat]]
        self._record = replace(record, faults=self.faults, remarks=remarks)
        checksum = record.checksum() if judged else None
        self._values = {at: m.values for at, m in (judged or {}).items() if m.checksum == checksum}

    def steps(self) -> Iterator[tuple[SeenGame, SeenStep]]:
        """The same state comes with each step, changed in place."""
        seen = None
        for at, (game, step) in enumerate(self._record.steps()):
            seen = seen or SeenGame(game, self.seat)
            if (seat := step.seat) is None:
                yield seen, SeenStep(None)
                continue
            is_automatic = step.move is not None and step.micros is None
            micros = step.micros if self.seat in (None, seat) else None
            values = self._values.get(at) if self._readable[seat] else None
            yield seen, SeenStep(
                seat, step.move, step.events, step.fault, is_automatic, micros, step.remarks, values
            )  # fmt: skip

    def times(self) -> list[int | None]:
        """The microseconds of each bid and play, in order."""
        if self.seat is None:
            return self._record.micros
        return [step.micros for _, step in self.steps() if step.move is not None]

    def closing_remarks(self) -> list[Remark]:
        """What each bot wrote after its last move or fault."""
        return self._record.closing_remarks() if self._record.remarks else []


def games_in(
    archive: Archive, audience: Audience, warn: Callable[[str], None]
) -> Iterator[GameView]:
    projection = None
    for record in archive.checked_records(warn, whole_boards=audience.is_public):
        if projection is None and audience.is_public and archive.run:
            use_todays_aliases(archive.run.folder, warn)
        projection = projection or Projection(audience, archive.run.match if archive.run else None)
        yield GameView(record, projection)


def game_for_host(archive: Archive, record: GameRecord, seat: int | None) -> GameView:
    """With all cards open, or as one seat saw it."""
    judged = Reviews.read(archive.path).by_game().get(record.number) if archive.run else None
    return GameView(record, Projection(Audience(seat=seat)), judged)
