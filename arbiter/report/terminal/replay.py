"""A game, told like a card game."""

from collections.abc import Callable, Sequence

from rich.text import Text

from arbiter.report.story import (
    bid_story,
    ending_story,
    fault_story,
    point_stories,
    seat_names,
    side_names,
)
from arbiter.report.terminal.cards import card_text, cards_text
from arbiter.report.terminal.console import console
from arbiter.report.wording import milliseconds, rules_name
from arbiter.rules import events
from arbiter.rules.cards import SUIT_NAMES
from arbiter.rules.options import Rules
from arbiter.text import indented
from arbiter.transcript.record import Remark
from arbiter.views.game import GameView, SeenStep
from arbiter.views.table import SeenGame

_REMARK_LABELS = {"info": "says", "stdout": "printed", "stderr": "stderr", "dropped": "dropped"}
_MOST_REMARKS = 12
_PAUSES = (events.AuctionWon, events.TrickTaken, events.HandEnded)


def print_replay(
    view: GameView,
    go_on: Callable[[], bool],
    only_hand: int | None = None,
    with_times: bool = False,
) -> None:
    """`go_on` is asked after each deal, auction, trick and hand."""
    teller = Teller(view.bots, view.bots, view.game.rules, with_times)
    teller.introduce(f"{view.match_name}: game {view.number}, board {view.board}")
    if view.seat is not None:
        teller.say(f"As seat {view.seat} saw it.")
    for game, step in view.steps():
        if only_hand not in (None, game.hand_number):
            continue
        if only_hand and step.seat is None:
            teller.tell_scores(game.scores, "\nThe score before it: ")
        if teller.tell(game, step) and game.places is None and not go_on():
            return
    if only_hand in (None, view.game.hand_number):
        teller.tell_remarks(view.closing_remarks())


class Teller:
    """Prints a game step by step."""

    def __init__(
        self,
        bots: Sequence[str],
        holders: Sequence[str],
        rules: Rules,
        with_times: bool = False,
    ) -> None:
        """`bots` names each seat's player, and `holders` each seat's side."""
        self._out = console()
        self._bots, self._rules = bots, rules
        self._with_times = with_times
        self._names = seat_names(bots)
        self._sides = side_names(holders, rules.sides)
        self._width = max(map(len, self._names))
        self._moves: list[Text] = []
        self._remarks: list[Remark] = []
        self._label = ""

    def say(self, *parts: str | Text, style: str = "") -> None:
        self._out.print(Text.assemble(*parts), style=style, soft_wrap=True)

    def introduce(self, title: str) -> None:
        rules = self._rules
        self.say(title, style="bold")
        self.say(f"{rules_name(rules, len(self._bots))}, to {rules.target}", style="dim")
        self.say(", ".join(f"seat {seat}: {bot}" for seat, bot in enumerate(self._bots)))

    def open_moves(self) -> Text:
        """The auction or trick that is under way, and has not been told yet."""
        return Text(", ").join(self._moves)

    def tell(self, game: SeenGame, step: SeenStep) -> bool:
        """Returns whether this is a place to pause."""
        if step.seat is None:
            self._tell_deal(game)
            return True
        self._remarks += step.remarks
        if step.fault:
            self._end_line()
            fault = step.fault
            detail = f" {indented(fault.detail, 4)}" if fault.detail else ""
            self.say(f"  Fault by {self._names[fault.seat]}: {fault.kind}.{detail}", style="red")
            if not game.places:  # or else the ending tells it
                self.say(f"  {fault_story(game, fault.seat, self._names, self._sides)}")
        elif step.move:
            self._add_move(step.seat, step.move, step)
        for event in step.events:
            self._tell_event(game, event)
        return any(isinstance(event, _PAUSES) for event in step.events)

    def _tell_deal(self, game: SeenGame) -> None:
        self.say(f"\nHand {game.hand_number}: {self._names[game.dealer]} deals", style="bold")
        for seat, name in enumerate(self._names):
            if (cards := game.cards(seat)) is not None:
                self.say(f"  {name:{self._width}}  ", cards_text(self._out, cards))
        self._label = "Bids"

    def _add_move(self, seat: int, move: str, step: SeenStep) -> None:
        shown = move if isinstance(step.events[0], events.BidMade) else card_text(self._out, move)
        how = " (auto)" if step.is_automatic else ""
        if self._with_times and step.micros is not None:
            how = f" ({milliseconds(step.micros)})"
        self._moves.append(Text.assemble(f"{self._names[seat]} ", shown, how))

    def tell_scores(self, scores: Sequence[int], label: str) -> None:
        self.say(label, ", ".join(map("{} {}".format, self._sides, scores)))

    def _end_line(self, outcome: str = "") -> None:
        if self._moves:
            self.say(f"  {self._label:8} ", self.open_moves(), outcome)
        self.tell_remarks(self._remarks)
        self._moves, self._remarks = [], []

    def tell_remarks(self, shown: Sequence[Remark]) -> None:
        lines = [f"{self._names[r.seat]} {_REMARK_LABELS[r.kind]}: {r.text}" for r in shown]
        half = _MOST_REMARKS // 2
        noise = [index for index, r in enumerate(shown) if r.kind in ("stdout", "stderr")][
            half:-half
        ]
        if len(noise) > 1:
            lines[noise[0]] = f"... {len(noise):,} more lines are in the transcript"
            left_out = set(noise[1:])
            lines = [line for index, line in enumerate(lines) if index not in left_out]
        for line in lines:
            self.say(" " * 11 + line, style="dim italic")

    def _tell_event(self, game: SeenGame, event: events.GameEvent) -> None:
        match event:
            case events.AuctionWon(seat, bid):
                self._end_line(f" -> {self._names[seat]} pitches for {bid}")
                self._label = "Trick 1"
            case events.TrumpSet(suit):
                self.say(f"  {'Trump':8} {SUIT_NAMES[suit]}")
            case events.TrickTaken(seat):
                self._end_line(f" -> {self._names[seat]} takes it")
                self._label = f"Trick {len(game.tricks) + 1}"
            case events.PointsAwarded():
                self._tell_points(game)
            case events.HandEnded(scores):
                self._end_line(" -> all pass, so the hand is thrown in")
                self.tell_scores(scores, f"  {'Score':8} ")
            case events.GameEnded(places):
                self.say(f"\n{ending_story(game, self._sides)}", style="bold")
                scores_shown = [
                    f"{score}, forfeit" if side in game.forfeited else score
                    for side, score in enumerate(game.scores)
                ]
                ranked = sorted(zip(places, self._sides, scores_shown, strict=True))
                self.say("Places: " + ", ".join("{}. {} ({})".format(*each) for each in ranked))

    def _tell_points(self, game: SeenGame) -> None:
        hand = game.last_hand
        for point, side, card, why in point_stories(hand, game.rules, self._sides):
            taker = "nobody" if side is None else self._sides[side]
            shown = Text.assemble(card_text(self._out, card), ", ") if card else ""
            self.say(f"  {point:8} {taker}: ", shown, why)
        self.say(f"  {bid_story(hand, self._sides)}")
