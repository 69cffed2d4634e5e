"""A person at a seat. The terminal shows what that seat is sent, and nothing of any other."""

import sys
from time import monotonic

from rich.text import Text

from arbiter.referee.seat_log import SeatLog
from arbiter.report.terminal.cards import cards_text
from arbiter.report.terminal.console import console
from arbiter.report.terminal.replay import Teller
from arbiter.rules.auction import PASS
from arbiter.rules.cards import SUIT_NAMES, with_suit_letters
from arbiter.rules.deal import Board
from arbiter.rules.game import GameState
from arbiter.rules.reasons import why_illegal
from arbiter.text import from_bytes, printable
from arbiter.transcript.lines import Fault
from arbiter.views.game import SeenStep
from arbiter.views.table import SeenGame
from arbiter.workshop.hosting import InProcess
from protocol import messages
from protocol.replies import READY, move_line, standard_option

HELP = "Type a bid (2, pass) or a card (AS, 10h, td); `quit` leaves the game."

_LONGEST_INPUT = 4096


class LeftTableError(Exception):
    """The person typed `quit`, or the input ended."""


class PersonAtTable(InProcess):
    """A player who is asked in the terminal, and is logged as a bot would be."""

    def __init__(
        self, game: GameState, on_fault: str, board: Board, teller: Teller, log: SeatLog
    ) -> None:
        """`game` is a new one. It follows the table's game from the lines that this seat gets."""
        self._game, self._on_fault, self._board = game, on_fault, board
        self._teller, self._log, self._seat = teller, log, log.seat
        self._out = console()
        self._asks = 0

    def launch(self) -> None:
        self._log.sent(messages.HELLO)

    def begin_game(self) -> None:
        self._log.answered(0, READY.strip().encode())

    def ask(self, unsent: str, kind: str, options: tuple[str, ...]) -> str:
        self._follow(unsent)
        self._asks += 1
        ask = messages.ask_line(str(self._asks), kind, options, messages.clock_words(None, None))
        began = monotonic()
        move = self._choose()
        micros = int((monotonic() - began) * 1e6)
        self._log.exchanged(ask, micros, move_line(str(self._asks), move))
        return move

    def end_game(self, unsent: str) -> None:
        self._follow(unsent)

    def _follow(self, unsent: str) -> None:
        game = self._game
        for message in map(messages.parse_message, unsent.splitlines()):
            match message:
                case messages.HandMessage(number):
                    game.deal_masks(self._board.deal(number, game.players))
                    step = SeenStep(None)
                case messages.BidMessage(seat, move) | messages.PlayMessage(seat, move):
                    step = SeenStep(seat, move, game.apply(move))
                case messages.FaultMessage(seat, kind):
                    fault = Fault(seat, kind, game.hand_number, 0, "")
                    step = SeenStep(seat, None, game.fault(seat, kind, self._on_fault), fault=fault)
                case _:
                    continue
            self._teller.tell(SeenGame(game, self._seat), step)

    def _choose(self) -> str:
        game, out = self._game, self._out
        if game.kind == "bid":
            prompt = Text(f"Your bid ({' '.join(game.options)})? ")
        else:
            prompt = Text.assemble("Your card (", cards_text(out, game.options), ")? ")
        situation = [self._teller.open_moves()]
        if game.kind == "play":
            trump = f"{SUIT_NAMES[game.trump]} are trump" if game.trump else "your lead makes trump"
            held = cards_text(out, game.cards(self._seat))
            situation.append(Text.assemble("you hold ", held, f"; {trump}"))
        if told := Text("; ").join(filter(None, situation)):
            self._say(told)
        while True:
            self._say(prompt, end="")
            typed = self._read_line()
            move = _meaning(typed, game)
            if move in game.options:
                return move
            if typed in ("", "?", "help"):
                self._say(Text(HELP))
            else:
                refusal = f"Not `{printable(typed[:20])}`: {why_illegal(game, move)}."
                self._say(Text(refusal, "red"))

    def _say(self, text: Text, end: str = "\n") -> None:
        self._out.print(Text.assemble("    ", text), end=end, soft_wrap=True)

    def _read_line(self) -> str:
        line = sys.stdin.buffer.readline(_LONGEST_INPUT) if sys.stdin else b""
        typed = from_bytes(line).strip()
        if not (line and sys.stdin.isatty()):  # nothing has echoed it
            self._out.print(printable(typed[:20]))
        if not line or typed.lower() in ("quit", "exit"):
            raise LeftTableError
        return typed


def _meaning(typed: str, game: GameState) -> str:
    """The move as the protocol spells it. An empty line takes the only option."""
    word = with_suit_letters("".join(typed.split()))
    if not word and len(game.options) == 1:
        return game.options[0]
    if game.kind == "bid" and word.lower() in ("p", "0"):
        return PASS
    return standard_option(word)
