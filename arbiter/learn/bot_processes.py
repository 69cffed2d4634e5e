"""Opponents that are processes: any BOT of the command line, on the usual clock.

A bot must hear a game's events, which the SDK's `Game` does not give out. So the same moves are
made in a `GameState` here, and its events are spelled as the referee spells them.
"""

import os
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress

from arbiter.config.load import load_match
from arbiter.entries.prepare import ready_program
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import require_snapshots, with_snapshot
from arbiter.errors import InputError
from arbiter.match.model import Bot
from arbiter.process.channel import Channel, dismiss
from arbiter.process.program import BotError, Program
from arbiter.referee.player import BotPlayer
from arbiter.referee.seat_log import SeatLog
from arbiter.rules.cards import mask_of
from arbiter.rules.deal import Board
from arbiter.rules.events import GameEvent
from arbiter.rules.game import GameState
from arbiter.sdk import Game
from arbiter.transcript import lines


class BotProcesses:
    """A process for each of some places at a table. Place 0 is the seat after the learner."""

    def __init__(self, bots: Mapping[int, str | os.PathLike[str]]) -> None:
        """Builds the bots and tries them. Their processes start with the first game."""
        self._words = {place: _word_for(bot) for place, bot in bots.items()}
        programs = _programs(self._words.values())
        self._log = [""]
        self._channels: list[Channel] = []
        self._players = {
            place: BotPlayer(programs[word], SeatLog(place, self._log), self._channels)
            for place, word in self._words.items()
        }
        self._places: dict[int, int] = {}
        """By seat, while a game is under way."""
        self._number = 0
        weakref.finalize(self, _kill, os.getpid(), list(self._players.values()))

    def begin_game(self, game: Game, seed: int, learner: int) -> None:
        """A bot that has failed gets a new process."""
        self._end_game()
        self._log[:] = [""]  # nobody reads it
        for player in self._players.values():
            player.failure = None
            player.launch()
        for player in self._players.values():
            player.begin_game()
        self._number += 1
        self._game, self._state = game, GameState(game.rules, game.players)
        self._places = {(learner + 1 + place) % game.players: place for place in self._players}
        board = Board(0, str(seed).encode())
        openings = lines.game_messages(self._number, board, game.players, game.rules.sides)
        self._unsent = [line + lines.rules_message(game.rules, "forfeit") for line in openings]
        self._deal()

    def ask(self) -> str:
        """The move of the bot whose turn it is, which may be illegal."""
        state, seat = self._state, self._state.turn
        assert seat is not None
        place, unsent, self._unsent[seat] = self._places[seat], self._unsent[seat], ""
        player = self._players[place]
        try:
            move = player.ask(unsent, state.kind, state.options)
        except BotError as error:
            player.fail(error)
            raise RuntimeError(f"the opponent `{self._words[place]}` {error.in_full()}") from None
        if move not in state.options:
            player.close()  # as in a contest, a process never goes on after a fault
        return move

    def hear(self, move: str) -> None:
        """Call this after each move that is made in the game."""
        heard = _spelled(self._state.apply(move))
        self._unsent = [unsent + heard for unsent in self._unsent]
        if self._state.places:
            self._end_game()
        elif self._state.turn is None:
            self._deal()

    def close(self) -> None:
        self._end_game()
        dismiss(self._channels)
        _kill(os.getpid(), self._players.values())

    def _deal(self) -> None:
        deal = tuple(mask_of(self._game.cards(seat)) for seat in range(self._game.players))
        self._state.deal_masks(deal)
        for seat, line in enumerate(lines.hand_messages(self._state, deal)):
            self._unsent[seat] += line

    def _end_game(self) -> None:
        """A bot expects `over`. In an unfinished game, it hears that its rivals forfeit."""
        for seat, place in self._places.items():
            state, unsent = self._state.copy(), self._unsent[seat]
            for rival in range(seat + 1, seat + state.rules.sides) if not state.places else ():
                unsent += _spelled(state.fault(rival % state.players, "illegal", "forfeit"))
            self._players[place].end_game(unsent)
        self._places = {}


def _word_for(bot: str | os.PathLike[str]) -> str:
    """A path is never taken for a built-in's name, or for a command."""
    return bot if isinstance(bot, str) else os.path.abspath(bot)


def _programs(words: Iterable[str]) -> dict[str, Program]:
    different = list(dict.fromkeys(words))
    try:
        match = load_match(None, different, is_rehearsal=True)
        around = Surroundings.of(match)
        programs = [_ready(bot, around) for bot in require_snapshots(match.bots, around)]
    except InputError as error:
        raise ValueError(str(error)) from None
    return dict(zip(different, programs, strict=True))


def _ready(bot: Bot, around: Surroundings) -> Program:
    """Environments are often made in parallel, and their builds in one folder would clash.

    So a snapshot is built, once for all. A bot that needs files outside its folder fails there, and
    is then built in place.
    """
    if bot.files.build and not bot.files.snapshot:
        with suppress(InputError):
            return ready_program(bot.with_files(with_snapshot(bot.files, around)), around)
    return ready_program(bot, around)


def _spelled(events: Iterable[GameEvent]) -> str:
    return "".join(lines.SPELLINGS[event][0] for event in events)


def _kill(owner: int, players: Iterable[BotPlayer]) -> None:
    if os.getpid() == owner:  # a forked copy of the environment leaves them alone
        for player in players:
            player.close()
