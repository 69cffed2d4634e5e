"""One game at a table: the rules say what happens, and the players are told and asked.

A seat is sent its own `game` and `hand` lines and the public events, and nothing else. Events
wait until the seat's next `ask`, or the end of the game.
"""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Protocol

from arbiter.process.program import BotError
from arbiter.rules.auction import PASS
from arbiter.rules.deal import Board
from arbiter.rules.events import GameEvent
from arbiter.rules.game import GameState, IllegalMoveError, forced_move
from arbiter.rules.options import PLAYERS, Rules
from arbiter.rules.reasons import why_illegal
from arbiter.text import printable
from arbiter.transcript import lines
from arbiter.transcript.lines import PUBLIC, SPELLINGS, Fault


class Player(Protocol):
    """Whoever holds a seat. `unsent` is protocol lines; only `ask` may raise BotError."""

    def launch(self) -> None: ...

    def begin_game(self) -> None: ...

    def ask(self, unsent: str, kind: str, options: tuple[str, ...]) -> str: ...

    def fail(self, error: BotError) -> None: ...

    def end_game(self, unsent: str) -> None: ...


class Referee:
    """Plays games between the players of one table, and writes them to its log."""

    def __init__(
        self,
        rules: Rules,
        on_fault: str,
        players: Sequence[Player],
        log: list[str],
        between_hands: Callable[[], None],
    ) -> None:
        self._rules, self._on_fault, self._log = rules, on_fault, log
        self._between_hands = between_hands
        self._rules_message = lines.rules_message(rules, on_fault)
        self._marks = [lines.sent_mark(seat) for seat in range(PLAYERS[-1])]
        self.seconds_starting = 0.0
        """The time that it has waited for processes to be ready."""
        self.seat(players)

    def seat(self, players: Sequence[Player]) -> None:
        self._players = players

    def play(self, number: int, board: Board) -> tuple[GameState, list[Fault]]:
        """Play a game, and leave its whole transcript in the log."""
        players, log = self._players, self._log
        log[:] = [lines.opening_lines(number, board)]
        began = monotonic()
        for player in players:
            player.launch()
        for player in players:
            player.begin_game()
        self.seconds_starting += monotonic() - began
        self._number = number
        self._faults: list[Fault] = []
        self._asks = [player.ask for player in players]
        self._held_back = [""] * len(players)

        game = GameState(self._rules, len(players))
        self._tell_each(lines.game_messages(number, board, len(players), self._rules.sides))
        self._held_back = [held + self._rules_message for held in self._held_back]
        log.append(PUBLIC + self._rules_message)
        while game.places is None:
            deal = board.deal(game.hand_number + 1, len(players))
            game.deal_masks(deal)
            self._tell_each(lines.hand_messages(game, deal))
            self._play_hand(game)
            self._between_hands()
        for player, unsent in zip(players, self._held_back, strict=True):
            player.end_game(unsent)
        log.append(lines.end_line(number))
        return game, self._faults

    def _tell_each(self, messages: Sequence[str]) -> None:
        for seat, message in enumerate(messages):
            self._held_back[seat] += message
            self._log.append(self._marks[seat] + message)

    def _play_hand(self, game: GameState) -> None:
        asks, held_back, log = self._asks, self._held_back, self._log
        unsent = ""
        told = [0] * len(asks)
        while (seat := game.turn) is not None:
            unheard = unsent[told[seat] :]
            told[seat] = len(unsent)
            if held_back[seat]:
                unheard, held_back[seat] = held_back[seat] + unheard, ""
            try:
                move = asks[seat](unheard, game.kind, game.options)
                events = game.apply(move)
            except BotError as error:
                events = self._fault(game, seat, error)
            except IllegalMoveError:
                events = self._fault(game, seat, _illegal(game, move))
            for event in events:
                sent, logged = SPELLINGS[event]
                unsent += sent
                log.append(logged)
        for seat, heard in enumerate(told):
            held_back[seat] += unsent[heard:]

    def _fault(self, game: GameState, seat: int, error: BotError) -> tuple[GameEvent, ...]:
        turn = "its bid" if game.kind == "bid" else f"trick {len(game.tricks) + 1}"
        reason = f"In game {self._number}, hand {game.hand_number}, at {turn}, it {error.reason}"
        move = len(game.bids) + len(game.played)
        fault = Fault(seat, error.kind, game.hand_number, move, reason, error.evidence.strip())
        self._players[seat].fail(error)
        self._asks[seat] = lambda unsent, kind, options: forced_move(options)
        self._faults.append(fault)
        self._log.append(lines.fault_lines(fault))
        return game.fault(seat, error.kind, self._on_fault)


def _illegal(game: GameState, move: str) -> BotError:
    legal = f"The options were {','.join(game.options)}; answer with one of those."
    if not move:
        shape = "an answer is `move ID OPTION`, with the id of the `ask`"
        return BotError(
            "illegal", f"sent `move` with fewer than two words after it: {shape}. {legal}"
        )
    shown, why = printable(move[:40]), f"but {why_illegal(game, move)}. {legal}"
    if len(move) <= len(PASS):
        return BotError("illegal", f"answered `{shown}`, {why}")
    # The reason may be published, and a longer word could say anything.
    return BotError("illegal", f"answered with a long word, {why}", f"It answered `{shown}`.")
