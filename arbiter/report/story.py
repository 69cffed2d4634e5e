"""A hand's outcome in words: who took which point and why, and how the game ended.

It tells only what every seat has seen by the time the hand is scored.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arbiter.rules.auction import SMUDGE
from arbiter.rules.cards import SUIT_NAMES, cards_in
from arbiter.rules.game import Hand
from arbiter.rules.options import Rules
from arbiter.rules.scoring import POINT_NAMES, point_bits
from arbiter.text import counted, listed
from arbiter.views.table import SeenGame


class PointStory(NamedTuple):
    """Who took one of the four points, with which card, and why."""

    point: str
    side: int | None
    card: str | None
    why: str


def seat_names(bots: Sequence[str]) -> list[str]:
    """Each seat's name, with its number where a bot holds several seats."""
    return [f"{bot}#{seat}" if bots.count(bot) > 1 else bot for seat, bot in enumerate(bots)]


def side_names(bots: Sequence[str], sides: int) -> list[str]:
    """Each side's name, with its seats where a bot holds several sides."""
    holders = list(bots[:sides])
    seats = ("+".join(map(str, range(side, len(bots), sides))) for side in range(sides))
    return [
        f"{bot}#{held}" if holders.count(bot) > 1 else bot
        for bot, held in zip(holders, seats, strict=True)
    ]


def point_cards(trump: str, dealt: Sequence[int]) -> list[str | None]:
    """High, Low and Jack among these cards."""
    return [next(iter(cards_in(bit)), None) for bit in point_bits(trump, dealt)]


def point_stories(hand: Hand, rules: Rules, sides: Sequence[str]) -> list[PointStory]:
    """For a hand that was played out."""
    assert hand.trump is not None
    high, low, jack = point_cards(hand.trump, hand.dealt)

    def taken(card: str | None) -> str:
        return f"taken in trick {hand.played.index(card) // len(hand.dealt) + 1}"

    by_size = sorted(zip(hand.tally, sides, strict=True), key=lambda each: -each[0])
    tally = ", ".join(f"{name} {points}" for points, name in by_size if points) or "none dealt"
    low_how = "dealt to that side" if rules.low == "holder" else taken(low)
    no_jack = f"the jack of {SUIT_NAMES[hand.trump]} was not dealt"
    points = hand.points
    most = "a tie in" if points.game is None else "most"
    reasons = (
        f"the highest trump, {taken(high)}",
        f"the lowest trump, {low_how}",
        taken(jack) if jack else no_jack,
        f"{most} card points ({tally})",
    )
    return list(map(PointStory, POINT_NAMES, points, (high, low, jack, None), reasons))


def bid_story(hand: Hand, sides: Sequence[str]) -> str:
    """For a hand that was played out."""
    assert hand.pitcher is not None
    side = hand.pitcher % len(sides)
    took = f"{sides[side]} bid {hand.bid} and took {counted(hand.points.count(side), 'point')}"
    if hand.bid == SMUDGE:
        took += f" and {counted(sum(taker % len(sides) == side for taker in hand.tricks), 'trick')}"
    return f"{took}: {'made it' if hand.made else f'set back {hand.bid}'}."


def fault_story(game: SeenGame, seat: int, names: Sequence[str], sides: Sequence[str]) -> str:
    """What the fault that a seat has just made costs, if the game goes on. `names` go by seat."""
    side, count = seat % len(sides), len(sides)
    goes_on = f"The arbiter makes the moves of {names[seat]} for the rest of the game"
    if side not in game.forfeited:
        return f"{goes_on}, and the result counts."
    forfeits = f"{sides[side]} forfeits and is placed last"
    if any(other % count == side for other in game.faulted - {seat}):
        forfeits = f"{sides[side]} has already forfeited"
    elif earlier := [sides[other] for other in sorted(game.forfeited - {side})]:
        forfeits += f", with {listed(earlier, 7)}"
    return f"{forfeits}. {goes_on}."


def ending_story(game: SeenGame, sides: Sequence[str]) -> str:
    """How the game ended, with whatever the scores alone don't explain. The game must be over."""
    assert game.places is not None
    winners = [name for name, place in zip(sides, game.places, strict=True) if place == 1]
    win = f"{listed(winners, 7)} {'wins' if len(winners) == 1 else 'share the win'}"
    if game.end == "forfeit":
        result = [f"{win} by forfeit."]
    elif game.end == "max_hands":
        among = " among those that are left" * bool(game.forfeited)
        result = [
            f"Nobody went out in {counted(game.hand_number, 'hand')}, so {win} on score{among}."
        ]
    else:
        winner = game.places.index(1)
        result = [f"{win}, going out with {game.scores[winner]} in hand {game.hand_number}."]
        result += _why_first(game, winner, sides)
    return " ".join([*_faults_at_end(game, sides), *result])


def _faults_at_end(game: SeenGame, sides: Sequence[str]) -> list[str]:
    names = [sides[side] for side in sorted({seat % len(sides) for seat in game.faulted})]
    if not names:
        return []
    if not game.forfeited:
        return [f"The arbiter played on for {listed(names, 7)} after a fault."]
    verb = "forfeits and is" if len(names) == 1 else "forfeit and are"
    return [f"{listed(names, 7)} {verb} placed last."]


def _why_first(game: SeenGame, winner: int, sides: Sequence[str]) -> list[str]:
    """Why the winner went out, if other sides reached the target too."""
    hand, rules = game.last_hand, game.rules
    rivals = [
        side
        for side, score in enumerate(game.scores)
        if score >= rules.target and side != winner and side not in game.forfeited
    ]
    if not rivals:
        return []
    assert hand.pitcher is not None
    also = f"{listed([sides[side] for side in rivals], 7)} also reached {rules.target}"
    if rules.win_by == "bid":
        return [f"{also}, but only a side that makes its bid goes out."]
    if winner == hand.pitcher % len(sides):
        return [f"{also}, but the pitcher's points are counted first."]

    def deciding_point(side: int) -> str:
        own = [name for name, taker in zip(POINT_NAMES, hand.points, strict=True) if taker == side]
        return own[-1 - (game.scores[side] - rules.target)]

    later = listed(sorted(map(deciding_point, rivals), key=POINT_NAMES.index))
    first = f"{sides[winner]} did so with {deciding_point(winner)}"
    return [f"{also}, but {first}, which is counted before {later}."]


def fault_label(kind: str, on_fault: str) -> str:
    """A fault in a list of games, where the scores may not match the places."""
    return kind if on_fault == "autoplay" else f"{kind}, forfeit"
