"""A game as the viewer draws it: what lies on the table after each step.

A step holds only what it changed; of a list, only the changed items, by index.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice, starmap
from typing import Any

from arbiter.report.story import (
    bid_story,
    ending_story,
    fault_story,
    point_cards,
    point_stories,
    seat_names,
    side_names,
)
from arbiter.report.web.markup import script_json
from arbiter.report.wording import milliseconds, rules_name
from arbiter.rules import events
from arbiter.rules.cards import SUIT_NAMES
from arbiter.rules.game import Hand
from arbiter.rules.scoring import POINT_NAMES, award_points
from arbiter.transcript.record import Remark
from arbiter.views.game import GameView, SeenStep
from arbiter.views.table import SeenGame

Json = dict[str, Any]

_STEPS_IN_A_PIECE = 2000
_FACE_DOWN = "??"
_PAUSES = (events.AuctionWon, events.TrickTaken, events.HandEnded, events.GameEnded)
_NO_POINTS = [(None, None)] * len(POINT_NAMES)


def game_frames(view: GameView, short: Mapping[str, str], **more: object) -> Iterator[str]:
    """JSON text, in pieces, since a long game would fill the memory. `more` is added to it.

    `short` has the bots' short names.
    """
    table, game, bots = _Table(view, short), view.game, view.bots
    about = {
        "game": view.number,
        "board": view.board,
        "rules": f"{rules_name(game.rules, game.players)}, to {game.rules.target}",
        "seats": seat_names(bots),
        "sides": side_names(bots, game.rules.sides),
        "shortBots": [short[bot] for bot in bots],
        "shortSeats": table.names,
        "shortSides": table.sides,
        "sideOf": [each % game.rules.sides for each in range(game.players)],
        "pointNames": POINT_NAMES,
        "onlySeat": view.seat,
        "closing": _remarks(view.closing_remarks()),
        "hands": list(map(_summary, game.hands)),
        **more,
    }
    steps = starmap(table.advance, view.steps())
    joint = script_json(about).removesuffix("}") + ',"steps":['
    while some := list(islice(steps, _STEPS_IN_A_PIECE)):
        yield joint + script_json(some)[1:-1]
        joint = ","
    yield "]}"


def _summary(hand: Hand) -> Json:
    if hand.made is not None:
        outcome = "made" if hand.made else "set"
    else:
        all_passed = not hand.bid and len(hand.bids) == len(hand.dealt)
        outcome = "thrown in" if all_passed else "cut short"
    return {
        "pitcher": hand.pitcher,
        "bid": hand.bid,
        "trump": hand.trump,
        "outcome": outcome,
        "scores": hand.scores,
    }


def _points_so_far(game: SeenGame) -> list[tuple[int | None, str | None]]:
    """Each point's side and card, from the finished tricks only, so no hidden card is revealed."""
    assert game.trump is not None
    seen = game.gathered
    points = award_points(game.rules, game.trump, seen, game.taken, game.tally)
    return list(zip(points, [*point_cards(game.trump, seen), None], strict=True))


def _remarks(remarks: Iterable[Remark]) -> list[tuple[int, str, str]]:
    """Each remark's seat, kind and text. Consecutive lines are joined into one text."""
    return [
        (seat, kind, "\n".join(remark.text for remark in run))
        for (seat, kind), run in groupby(remarks, lambda remark: (remark.seat, remark.kind))
    ]


class _Table:
    def __init__(self, view: GameView, short: Mapping[str, str]) -> None:
        labels = [short[bot] for bot in view.bots]
        self.names = seat_names(labels)
        self.sides = side_names(labels, view.game.rules.sides)
        self._state: Json = {}
        self._changes: Json = {}

    def advance(self, game: SeenGame, step: SeenStep) -> Json:
        self._changes = {}
        told: Json = {"seat": step.seat, "set": self._changes}
        if step.seat is None:
            self._deal(game)
        elif step.fault:
            self._set_item("faults", step.seat, step.fault.kind)
            told["fault"] = {
                key: getattr(step.fault, key) for key in ("kind", "reason", "evidence")
            }
        else:
            told["move"] = step.move
            if step.values:
                told["values"] = sorted(step.values.items(), key=lambda each: -each[1])
            if step.is_automatic:
                told["time"] = "auto"
            elif step.micros is not None:
                told["time"] = milliseconds(step.micros)
        if story := [line for event in step.events for line in self._happen(game, event)]:
            told["story"] = story
        if step.remarks:
            told["remarks"] = _remarks(step.remarks)
        if step.seat is None or step.fault or isinstance(step.events[-1], _PAUSES):
            told["pause"] = 1
        self._set(turn=game.turn, legal=" ".join(game.options) if game.kind == "play" else "")
        return told

    def _deal(self, game: SeenGame) -> None:
        seats = range(game.players)
        self._set(hand=game.hand_number, dealer=game.dealer, pitcher=None, trump=None)
        self._set(winning=None, taker=None, scored=False, thrownIn=False)
        self._set_lists(
            cards=[self._held(game, seat) for seat in seats],
            bids=[None for _ in seats],
            trick=[None for _ in seats],
            tricks=[0 for _ in seats],
            points=_NO_POINTS,
            tally=game.tally,
            scores=game.scores,
        )

    def _happen(self, game: SeenGame, event: events.GameEvent) -> list[str]:
        """Put an event on the table. Returns what there is to say of it."""
        match event:
            case events.BidMade(seat, bid):
                self._set_item("bids", seat, bid)
            case events.AuctionWon(seat, bid):
                self._set(pitcher=seat)
                return [f"{self.names[seat]} pitches for {bid}."]
            case events.CardPlayed(seat, card):
                if self._state["taker"] is not None:
                    self._set_lists(trick=[None] * game.players)
                self._set(winning=game.winning, taker=None)
                self._set_item("trick", seat, card)
                self._set_item("cards", seat, self._held(game, seat))
            case events.TrumpSet(suit):
                self._set(trump=suit)
                return [f"{SUIT_NAMES[suit].capitalize()} are trump."]
            case events.TrickTaken(seat):
                self._set(taker=seat)
                self._set_item("tricks", seat, game.tricks.count(seat))
                self._set_lists(points=_points_so_far(game), tally=game.tally)
                return [f"{self.names[seat]} takes trick {len(game.tricks)}."]
            case events.PointsAwarded():
                self._set(scored=True)
                hand = game.last_hand
                return [
                    f"{point} to {'nobody' if side is None else self.sides[side]}: {why}."
                    for point, side, _, why in point_stories(hand, game.rules, self.sides)
                ]
            case events.HandEnded(scores):
                self._set_lists(scores=scores)
                if game.last_hand.made is None:
                    self._set(thrownIn=True)
                    return ["All pass, so the hand is thrown in."]
                return [bid_story(game.last_hand, self.sides)]
            case events.SeatFaulted(seat):
                for side in sorted(game.forfeited):
                    self._set_item("forfeits", side, True)
                if not game.places:  # or else the ending tells it
                    return [fault_story(game, seat, self.names, self.sides)]
            case events.GameEnded(places):
                self._set_lists(places=places)
                return [ending_story(game, self.sides)]
        return []

    def _held(self, game: SeenGame, seat: int) -> str:
        cards = game.cards(seat)
        return " ".join([_FACE_DOWN] * game.cards_left(seat) if cards is None else cards)

    def _set(self, **values: object) -> None:
        for key, value in values.items():
            if key not in self._state or self._state[key] != value:
                self._state[key] = self._changes[key] = value

    def _set_lists(self, **lists: Iterable[object]) -> None:
        for key, values in lists.items():
            for index, value in enumerate(values):
                self._set_item(key, index, value)

    def _set_item(self, key: str, index: int, value: object) -> None:
        items = self._state.setdefault(key, {})
        if index not in items or items[index] != value:
            items[index] = self._changes.setdefault(key, {})[index] = value
