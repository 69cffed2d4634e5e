"""One game in a list of games."""

from typing import NamedTuple

from arbiter.transcript.lines import Fault


class SlowMove(NamedTuple):
    """The move of a game that took longest."""

    micros: int
    hand: int
    seat: int


class GameRow(NamedTuple):
    """One game in a list."""

    number: int
    board: int
    round: int
    lineup: tuple[int, ...]
    """The bot of each side; places and scores go by side too."""
    places: tuple[int, ...]
    scores: tuple[int, ...]
    hands: int
    end: str
    faults: tuple[Fault, ...]
    slowest: SlowMove | None = None
    """Only in a list of slow games."""
