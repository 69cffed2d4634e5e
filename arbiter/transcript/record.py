"""A game as read from a transcript. All its text is safe to show in a terminal."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from arbiter.rules.deal import Board
from arbiter.rules.events import GameEvent
from arbiter.rules.game import GameState
from arbiter.text import printable
from arbiter.transcript.lines import Fault, Header, unescape
from arbiter.transcript.source import Block


class Remark(NamedTuple):
    """Something that a bot wrote besides its answers."""

    seat: int
    kind: Literal["info", "stdout", "stderr", "dropped"]
    escaped: str
    """The text as the transcript has it. Most readers never need it unescaped, which is slow."""
    step: int
    """The bids and plays that had been made in the game."""

    @property
    def text(self) -> str:
        return printable(unescape(self.escaped))


class Step(NamedTuple):
    """A deal (`move` is None), a bid or card, or a fault, with what it caused."""

    seat: int | None
    move: str | None
    events: tuple[GameEvent, ...]
    micros: int | None = None
    """The time that the answer took; None where the arbiter moved for the seat."""
    remarks: tuple[Remark, ...] = ()
    fault: Fault | None = None


@dataclass(frozen=True)
class GameRecord:
    """One whole game, which has passed the referee again."""

    path: Path
    header: Header
    block: Block
    number: int
    board: Board
    on_fault: str
    game: GameState
    """The game's final state."""
    faults: list[Fault]
    remarks: list[Remark]
    micros: list[int | None]
    """The time of each bid and play, in order."""
    micros_by_seat: list[list[int]]

    def steps(self) -> Iterator[tuple[GameState, Step]]:
        """Play the game again. The same state is yielded after each step, changed in place.

        A bot's remarks come with its next move or fault; the rest are `closing_remarks`.
        """
        game = GameState(self.game.rules, self.game.players)
        faults = {(fault.hand, fault.move): fault for fault in self.faults}
        waiting: list[list[Remark]] = [[] for _ in range(game.players)]
        unread = self.remarks[::-1]
        made = 0
        for hand in self.game.hands:
            game.deal_masks(hand.dealt)
            yield game, Step(None, None, ())
            for position, move in enumerate((*hand.bids, *hand.played, None)):
                seat = game.turn
                if seat is None:
                    break
                while unread and unread[-1].step <= made:
                    remark = unread.pop()
                    waiting[remark.seat].append(remark)
                remarks, waiting[seat] = tuple(waiting[seat]), []
                if fault := faults.get((game.hand_number, position)):
                    events = game.fault(seat, fault.kind, self.on_fault)
                    yield game, Step(seat, None, events, None, remarks, fault)
                    remarks = ()
                if move is not None:
                    yield game, Step(seat, move, game.apply(move), self.micros[made], remarks)
                    made += 1

    def checksum(self) -> int:
        """Of its cards and moves."""
        hands = [[*hand.dealt, *hand.bids, *hand.played] for hand in self.game.hands]
        return zlib.crc32(repr(hands).encode())

    def closing_remarks(self) -> list[Remark]:
        """What each bot wrote after its last move or fault."""
        told = {id(remark) for _, step in self.steps() for remark in step.remarks}
        return [remark for remark in self.remarks if id(remark) not in told]
