"""A person at a seat. The terminal shows what that seat is sent, and nothing of any other."""

import sys
from time import monotonic

from rich.text import Text

from arbiter.report.terminal.cards import cards_text
from arbiter.report.terminal.console import console
from arbiter.report.terminal.replay import Teller
from arbiter.rules.auction import PASS
from arbiter.rules.cards import SUIT_NAMES
from arbiter.rules.deal import Board
from arbiter.rules.game import Game
from arbiter.rules.reasons import why_illegal
from arbiter.text import from_bytes, printable
from arbiter.transcript.lines import Fault, answer_line, sent_mark
from arbiter.transcript.record import Step
from arbiter.workshop.hosting import InProcess
from protocol.messages import HELLO, NO_LIMIT_MS, parse_message, spell
from protocol.replies import standard_option

HELP = "Type a bid (2, pass) or a card (AS, 10h, td); `quit` leaves the game."

_SUIT_LETTERS = str.maketrans("♣♦♥♠", "CDHS", "\ufe0f")
_LONGEST_INPUT = 4096


class LeftTableError(Exception):
    """The person typed `quit`, or the input ended."""


class Person(InProcess):
    def __init__(self, seat: int, game: Game, board: Board, teller: Teller, log: list[str]) -> None:
        """`game` is a new one, which follows the table's by the news."""
        super().__init__()
        self._seat, self._game, self._board, self._teller, self._log = (
            seat,
            game,
            board,
            teller,
            log,
        )
        self._out = console()
        self._asks = 0

    def launch(self) -> None:
        self._log.append(sent_mark(self._seat) + HELLO)

    def begin_game(self) -> None:
        self._log.append(answer_line(self._seat, 0, b"ready"))

    def ask(self, news: str, kind: str, options: tuple[str, ...]) -> str:
        self._follow(news)
        self._asks += 1
        ask = spell(("ask", self._asks, kind, options, NO_LIMIT_MS, NO_LIMIT_MS))
        began = monotonic()
        move = self._choose()
        micros = int((monotonic() - began) * 1e6)
        answer = answer_line(self._seat, micros, f"move {self._asks} {move}".encode())
        self._log += [sent_mark(self._seat) + ask, answer]
        return move

    def end_game(self, news: str) -> None:
        self._follow(news)

    def _follow(self, news: str) -> None:
        game = self._game
        for message in map(parse_message, news.splitlines()):
            match message:
                case ("hand", number, *_):
                    game.deal_masks(self._board.deal(number, game.players))
                    step = Step(None, None, ())
                case ("bid" | "play", seat, move):
                    step = Step(seat, move, game.apply(move), micros=0)
                case ("fault", seat, kind):
                    fault = Fault(seat, kind, game.hand_number, 0, "")
                    step = Step(seat, None, game.forfeit(seat), fault=fault)
                case _:
                    continue
            self._teller.tell(game, step)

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


def _meaning(typed: str, game: Game) -> str:
    """The move as the protocol spells it. An empty line takes the only option."""
    word = "".join(typed.split()).translate(_SUIT_LETTERS)
    if not word and len(game.options) == 1:
        return game.options[0]
    if game.kind == "bid" and word.lower() in ("p", "0"):
        return PASS
    return standard_option(word)
