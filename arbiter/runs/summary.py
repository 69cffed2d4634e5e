"""All that the standings need of many games, in a form that is quick to store and to join.

A long league has a digest for almost every game. Loading them all would take seconds, so the index
also keeps a summary of each finished round.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final, NamedTuple

import msgspec

from arbiter.runs.counted import Counted, charged_faults
from arbiter.transcript.digest import Tally
from arbiter.transcript.lines import Fault

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from arbiter.stats.outcomes import Outcomes

_PACKED: Final = "i"


class FaultGroup(NamedTuple):
    """One bot's faults of one kind."""

    bot: int
    kind: str
    total: int
    first_game: int
    first: Fault


@dataclass
class Summary:
    """The results of some games. Millions of numbers are quick to load only as packed bytes."""

    boards: bytes = b""
    """By game."""
    lineups: bytes = b""
    """By game, then by side; so are `places`."""
    places: bytes = b""
    tables: list[int] = field(default_factory=list)
    """Those that have games, by their index in the schedule."""
    tallies: dict[int, list[msgspec.Raw]] = field(default_factory=dict)
    """By bot, the parts of its `tally_of`. Most bots of a long league are never asked for."""
    faults: list[FaultGroup] = field(default_factory=list)

    @classmethod
    def of(cls, counted: Sequence[Counted]) -> "Summary":
        boards, lineups, places = array(_PACKED), array(_PACKED), array(_PACKED)
        tallies = defaultdict(list)
        for _, sitting, digest in counted:
            games = len(digest.numbers)
            boards.extend(sitting.boards[:games])
            lineups.extend(sitting.lineup * games)
            places.extend(digest.places)
            for bot, tally in zip(sitting.lineup, digest.tallies, strict=True):
                tallies[bot].append(tally)
        return cls(
            boards.tobytes(),
            lineups.tobytes(),
            places.tobytes(),
            list(dict.fromkeys(each.table.index for each in counted)),
            {b: [msgspec.Raw(msgspec.json.encode(Tally.total(own)))] for b, own in tallies.items()},
            _grouped(
                FaultGroup(bot, fault.kind, 1, game, fault)
                for bot, game, fault in charged_faults(counted)
            ),
        )

    @classmethod
    def joined(cls, parts: Sequence["Summary"]) -> "Summary":
        tallies: dict[int, list[msgspec.Raw]] = {}
        for part in parts:
            for bot, own in part.tallies.items():
                tallies.setdefault(bot, []).extend(own)
        return cls(
            b"".join(part.boards for part in parts),
            b"".join(part.lineups for part in parts),
            b"".join(part.places for part in parts),
            [table for part in parts for table in part.tables],
            tallies,
            _grouped(group for part in parts for group in part.faults),
        )

    def tally_of(self, bot: int) -> Tally:
        parts = self.tallies.get(bot, ())
        return Tally.total([msgspec.json.decode(part, type=Tally) for part in parts])

    def sides_held(self) -> Counter[int]:
        """By bot."""
        return Counter(array(_PACKED, self.lineups))

    def outcomes(self, bots: int, sides: int) -> "tuple[Outcomes, NDArray[np.int64]]":
        """What the statistics take, and the places in the same shape as the lineups."""
        import numpy as np  # slow to import, and only some formats need it between rounds

        from arbiter.stats.outcomes import Outcomes

        boards, lineups, places = (
            np.frombuffer(each, _PACKED).astype(np.int64)
            for each in (self.boards, self.lineups, self.places)
        )
        won = (places := places.reshape(-1, sides)) == 1
        shares = won / won.sum(axis=1, keepdims=True)
        return Outcomes(bots, lineups.reshape(-1, sides), shares, boards), places


def _grouped(parts: Iterable[FaultGroup]) -> list[FaultGroup]:
    groups: dict[tuple[int, str], FaultGroup] = {}
    for part in parts:
        if known := groups.get((part.bot, part.kind)):
            first = part if part.first_game < known.first_game else known
            part = first._replace(total=known.total + part.total)
        groups[part.bot, part.kind] = part
    return sorted(groups.values())
