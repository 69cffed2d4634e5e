"""A game as the JSON object of `arbiter export`. Keys may be added, and never changed."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from arbiter.rules.cards import cards_in
from arbiter.transcript.record import Remark
from arbiter.views.game import GameView

EXPORT_VERSION = 1


def export_game(
    view: GameView, with_times: bool = False, with_remarks: bool = False
) -> dict[str, Any]:
    game = view.game
    times = (None if micros is None else micros / 1000 for micros in view.times())
    versions = [who.version for who in view.who]
    hands = []
    for hand in game.hands:
        exported: dict[str, Any] = {
            "dealer": hand.dealer,
            "cards": list(map(cards_in, hand.dealt)),
            "bids": hand.seated_bids(),
            "pitcher": hand.pitcher,
            "trump": hand.trump,
            "plays": hand.seated_plays(),
            "tricks": hand.tricks,
            "points": hand.points._asdict(),
            "scores": hand.scores,
        }
        if with_times:
            exported["bid_ms"] = list(islice(times, len(hand.bids)))
            exported["play_ms"] = list(islice(times, len(hand.played)))
        hands.append(exported)
    if with_remarks:
        for exported, remarks in zip(hands, _remarks_by_hand(view), strict=True):
            exported["remarks"] = remarks
    return {
        "version": EXPORT_VERSION,
        "game": view.number,
        "board": view.board,
        "bots": tuple(who.plain_name for who in view.who),
        "sides": [seat % game.rules.sides for seat in range(game.players)],
        "rules": game.rules._asdict(),
        "on_fault": view.on_fault,
        "hands": hands,
        "end": game.end,
        "places": game.places,
        "faults": [
            {"seat": f.seat, "kind": f.kind, "hand": f.hand, "move": f.move, "detail": f.detail}
            for f in view.faults
        ],
        **({"versions": versions} if all(versions) else {}),
    }


def _remarks_by_hand(view: GameView) -> list[list[dict[str, Any]]]:
    """Each `info` line, with the number of bids and plays before that bot's next move or fault."""
    hands: list[list[dict[str, Any]]] = []

    def add(remarks: Iterable[Remark], move: int | None) -> None:
        said = (each for each in remarks if each.kind == "info")
        hands[-1] += [{"seat": each.seat, "move": move, "text": each.text} for each in said]

    made = 0
    for _, step in view.steps():
        if step.seat is None:
            hands.append([])
            made = 0
        add(step.remarks, made)
        made += step.move is not None
    add(view.closing_remarks(), None)
    return hands


def own_output(view: GameView) -> list[dict[str, Any]]:
    """All that the bots wrote besides their answers, as far as the reader may see it."""
    said = [remark for _, step in view.steps() for remark in step.remarks] + view.closing_remarks()
    return [{"seat": each.seat, "kind": each.kind, "text": each.text} for each in said]
