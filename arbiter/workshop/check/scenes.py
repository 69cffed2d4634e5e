"""Staged games: stacked deals and scripted rivals, which bring a case about whatever the bot does.

A scene is the same on every run. After its opening, one rival is dealt every trick, so that the
game soon ends by the real rules.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arbiter.process.program import BotError
from arbiter.referee.referee import Player, Referee
from arbiter.rules.auction import PASS
from arbiter.rules.cards import DECK, HAND_SIZE, SUITS, mask_of
from arbiter.rules.deal import Board, Deal
from arbiter.rules.game import GameState
from arbiter.rules.options import Rules
from arbiter.schedule.seeds import Dice, board_seed
from arbiter.transcript.lines import Fault
from arbiter.workshop.hosting import InProcess
from arbiter.workshop.subject import Subject

_STACKED_HANDS = 40
_HAND_LINE = re.compile(r"^hand (\d+)", re.M)


class Setup(NamedTuple):
    """How one hand is dealt and bid."""

    bidding: Literal["none", "modest", "highest", "anyone"]
    """How the chief rival bids. The others pass, unless this is `anyone`."""
    stack: tuple[str, ...] = ()
    """The ranks that one seat gets, in up to four suits. The chief rival plays them in order."""
    for_bot: bool = False
    barred_rank: str = ""


SHUFFLED = Setup("anyone")
RIVAL_LEADS = Setup("modest", ("AKJ",))
RIVAL_SWEEPS = Setup("highest", ("AKQJT2",))
BOT_SWEEPS = Setup("none", ("AKQJT2",), for_bot=True)
BOT_HAS_NOTHING = Setup("none", ("57", "68", "6", "7"), for_bot=True)
RIVAL_LACKS_JACK = Setup("modest", ("AKQT32",), barred_rank="J")
# Without a jack there are only three points, so a bid of 4 or 5 fails.
RIVAL_OVERBIDS = Setup("highest", barred_rank="J")
BOT_OVERBIDS = Setup("none", barred_rank="J")


@dataclass(frozen=True)
class CheckScene:
    """One staged game, with the bot at `seat`."""

    rules: Rules
    players: int
    on_fault: str
    seat: int = 0
    opening: tuple[Setup, ...] = ()
    rivals_crash: bool = False
    """At their third card."""

    @property
    def chief_rival(self) -> int:
        """Bids just before the bot, or else deals, and so can always take some auction."""
        return (self.seat - 1) % self.players

    def setup(self, hand: int) -> Setup:
        if hand <= len(self.opening):
            return self.opening[hand - 1]
        return RIVAL_SWEEPS if hand <= _STACKED_HANDS else SHUFFLED

    def stack(self, hand: int) -> list[str]:
        by_suit = zip(
            self.setup(hand).stack, self.dice(f"suits {hand}").shuffled(SUITS), strict=False
        )
        return [rank + suit for ranks, suit in by_suit for rank in ranks]

    def dice(self, purpose: str) -> Dice:
        return Dice(self._seed, purpose)

    @property
    def _seed(self) -> str:
        return (
            f"{self.players} {self.seat} {len(self.opening)} {self.rules.target} {self.rules.low}"
        )

    def _deal(self, hand: int) -> Deal:
        setup, stack = self.setup(hand), self.stack(hand)
        left = (card for card in DECK if card not in stack and card[0] != setup.barred_rank)
        deck = stack + self.dice(f"deal {hand}").shuffled(left)
        first = self.seat if setup.for_bot else self.chief_rival
        starts = ((seat - first) % self.players * HAND_SIZE for seat in range(self.players))
        return tuple(mask_of(deck[start : start + HAND_SIZE]) for start in starts)

    def play(self, number: int, bot: Subject) -> tuple[GameState, Fault | None]:
        """The game as it ended, and the bot's fault if it had one."""
        deals = tuple(map(self._deal, range(1, _STACKED_HANDS + 1)))
        board = Board(number, bytes.fromhex(board_seed(self._seed, 1)), deals)
        players: list[Player] = [
            bot if s == self.seat else _Rival(self, s) for s in range(self.players)
        ]
        referee = Referee(self.rules, self.on_fault, players, [], bot.patrol)
        game, faults = referee.play(number, board)
        return game, next((fault for fault in faults if fault.seat == self.seat), None)


class _Rival(InProcess):
    def __init__(self, scene: CheckScene, seat: int) -> None:
        self._scene, self._seat = scene, seat
        self._dice = scene.dice(f"seat {seat}")
        self._hand = self._cards_played = 0

    def ask(self, unsent: str, kind: str, options: tuple[str, ...]) -> str:
        if found := _HAND_LINE.search(unsent):
            self._hand = int(found[1])
        return self._bid(options) if kind == "bid" else self._play(options)

    def _bid(self, options: tuple[str, ...]) -> str:
        scene, bidding = self._scene, self._scene.setup(self._hand).bidding
        if bidding == "anyone":
            return self._dice.pick(options[:2])
        if bidding == "none" or self._seat != scene.chief_rival:
            return options[0]
        if bidding == "highest":
            return options[-1]
        modest = ("1", "2", str(scene.rules.min_bid))
        return next((bid for bid in options if bid in modest), PASS)

    def _play(self, options: tuple[str, ...]) -> str:
        scene = self._scene
        self._cards_played += 1
        is_partner = (self._seat - scene.seat) % scene.rules.sides == 0
        if scene.rivals_crash and self._cards_played == 3 and not is_partner:
            raise BotError("crash", "was scripted to crash.")
        stacked = (card for card in scene.stack(self._hand) if card in options)
        return next(stacked, None) or self._dice.pick(options)
