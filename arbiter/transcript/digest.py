"""What the standings need of one sitting, in columns, so that it is small and quick to load.

The referee and the reader fill it through the same call, so an index of digests can always be
rebuilt from the transcripts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arbiter.rules.auction import SMUDGE
from arbiter.rules.game import GameState
from arbiter.rules.scoring import Points
from arbiter.transcript.lines import CUT_SHORT, Fault
from arbiter.transcript.record import GameRecord


@dataclass
class Tally:
    """How one side played."""

    moves: int = 0
    micros: int = 0
    worst_micros: int = 0
    cut_short: int = 0
    """How often it said that the clock cut its search short."""
    hands: int = 0
    """Hands that were played out."""
    pitched: list[int] = field(default_factory=lambda: [0] * SMUDGE)
    """By bid, from 1."""
    made: list[int] = field(default_factory=lambda: [0] * SMUDGE)
    points: list[int] = field(default_factory=lambda: [0] * len(Points._fields))

    @classmethod
    def total(cls, parts: Sequence["Tally"]) -> "Tally":
        if not parts:
            return cls()
        return cls(
            moves=sum(part.moves for part in parts),
            micros=sum(part.micros for part in parts),
            worst_micros=max(part.worst_micros for part in parts),
            cut_short=sum(part.cut_short for part in parts),
            hands=sum(part.hands for part in parts),
            pitched=_column_sums([part.pitched for part in parts]),
            made=_column_sums([part.made for part in parts]),
            points=_column_sums([part.points for part in parts]),
        )


def _column_sums(rows: Sequence[list[int]]) -> list[int]:
    return list(map(sum, zip(*rows, strict=True)))


@dataclass
class Digest:
    """The results of the games of one sitting."""

    numbers: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """By game, then by side; so are `scores`."""
    scores: list[int] = field(default_factory=list)
    hands: list[int] = field(default_factory=list)
    ends: list[str] = field(default_factory=list)
    faults: list[tuple[int, Fault]] = field(default_factory=list)
    """Each with its game's number."""
    tallies: list[Tally] = field(default_factory=list)
    """By side."""

    def add(
        self,
        number: int,
        game: GameState,
        faults: Sequence[Fault],
        micros: Sequence[Sequence[int]],
        cut_short: Sequence[int] = (),
    ) -> None:
        """`cut_short` has a seat for each remark that ends with CUT_SHORT."""
        assert game.places is not None and game.end is not None
        self.numbers.append(number)
        self.places += game.places
        self.scores += game.scores
        self.hands.append(len(game.hands))
        self.ends.append(game.end)
        self.faults += [(number, fault) for fault in faults]

        sides = game.rules.sides
        tallies = self.tallies = self.tallies or [Tally() for _ in range(sides)]
        for seat, times in enumerate(micros):
            if times:
                tally = tallies[seat % sides]
                tally.moves += len(times)
                tally.micros += sum(times)
                tally.worst_micros = max(tally.worst_micros, max(times))
        for seat in cut_short:
            tallies[seat % sides].cut_short += 1
        played_out = 0
        for hand in game.hands:
            if hand.made is not None and hand.pitcher is not None:
                played_out += 1
                tally = tallies[hand.pitcher % sides]
                tally.pitched[hand.bid - 1] += 1
                tally.made[hand.bid - 1] += hand.made
                for point, side in enumerate(hand.points):
                    if side is not None:
                        tallies[side].points[point] += 1
        for tally in tallies:
            tally.hands += played_out

    def add_record(self, record: GameRecord) -> None:
        said = (each for each in record.remarks if each.kind in ("info", "stdout"))
        cut_short = [each.seat for each in said if each.escaped.endswith(CUT_SHORT)]
        self.add(record.number, record.game, record.faults, record.micros_by_seat, cut_short)

    def places_by_game(self) -> list[tuple[int, ...]]:
        return self._by_game(self.places)

    def scores_by_game(self) -> list[tuple[int, ...]]:
        return self._by_game(self.scores)

    def _by_game(self, column: list[int]) -> list[tuple[int, ...]]:
        return list(zip(*[iter(column)] * len(self.tallies), strict=True))
