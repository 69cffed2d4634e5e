"""The cases that `check` plays. Each differs in one way from a case before it, which it `needs`,
so that a failure points to its cause. Scripts read the names: never change one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from arbiter.match.model import Match
from arbiter.rules.game import GameState
from arbiter.rules.options import PLAYERS, PRESETS, make_rules
from arbiter.workshop.check.scenes import (
    BOT_HAS_NOTHING,
    BOT_OVERBIDS,
    BOT_SWEEPS,
    RIVAL_LACKS_JACK,
    RIVAL_LEADS,
    RIVAL_OVERBIDS,
    SHUFFLED,
    CheckScene,
)
from arbiter.workshop.noise import Noise, extra_words, quiet, unknown_lines, unknown_rules

WHOLE_GAME = "whole-game"
SEVERAL_GAMES = "several-games"

_EVERY_SEAT = "every-seat"
_TABLE_SIZES = "table-sizes"
_UNTAKEN_POINT = "untaken-point"
_SITUATIONS = ("pitcher", "defender", "thrown-in", _UNTAKEN_POINT, "negative-scores")


@dataclass(frozen=True)
class Case:
    """One thing that a bot must cope with, and the scenes that bring it about."""

    name: str
    title: str
    advice: str
    scenes: Sequence[CheckScene]
    needs: Sequence[str] = (_EVERY_SEAT,)
    noise: Noise = quiet
    occurred: Callable[[GameState, int], bool] = lambda game, seat: True
    """Whether the case came up in a game, for the bot at that seat."""
    why_not: str = ""
    """Why it may come up in none."""


def cases_of(match: Match, is_contest: bool) -> list[Case]:
    """For a contest, every game has the match's players and rules."""
    table = CheckScene(match.rules, match.players, match.on_fault)
    first = replace(table, seat=1, opening=(RIVAL_LEADS,) * 3)
    return [
        *_basics(first),
        *_situations(table, is_contest),
        *(_contest(table) if is_contest else map(_preset, PRESETS)),
        *_additions(first),
    ]


def _basics(first: CheckScene) -> list[Case]:
    others = [seat for seat in range(first.players) if seat != first.seat]
    return [
        Case(
            WHOLE_GAME,
            f"a whole game for {first.players} players",
            "Answer each `ask ID KIND OPTIONS ...` with `move ID OPTION`, and flush.",
            [first],
            needs=(),
        ),
        Case(
            SEVERAL_GAMES,
            "several games in one process",
            "A bot must stay after `over`: keep reading until `quit`, and start again at "
            "each `game` line.",
            [first],
            needs=(WHOLE_GAME,),
        ),
        Case(
            _EVERY_SEAT,
            "a game from each other seat",
            "Take the seat from each `game` line, and the dealer from each `hand` line.",
            [replace(first, seat=seat, opening=(RIVAL_LEADS,)) for seat in others],
            needs=(SEVERAL_GAMES,),
        ),
    ]


def _situations(table: CheckScene, is_contest: bool) -> list[Case]:
    rules, dealer = table.rules, replace(table, seat=table.players - 1)
    stuck = dealer if is_contest else replace(dealer, rules=rules._replace(all_pass="stuck"))
    forced_to_four = replace(stuck, rules=stuck.rules._replace(min_bid=4), opening=(BOT_OVERBIDS,))
    return [
        Case(
            "pitcher",
            "as pitcher",
            "The pitcher leads before there is a trump or a trick. A dealer who is stuck has no "
            "`pass` among the options.",
            [replace(stuck, opening=(BOT_SWEEPS,) * 2)],
            occurred=lambda game, seat: any(hand.pitcher == seat for hand in game.hands),
            why_not="it passed even with the best cards, and these rules never force a bid",
        ),
        Case(
            "defender",
            "as defender",
            "After a high bid, `pass` can be the only option.",
            # Of two players, a dealer may be able to take every bid.
            [replace(table, seat=1), table][: 1 + (table.players == 2)],
            occurred=_defended,
            why_not="it won every auction",
        ),
        Case(
            "thrown-in",
            "a hand that all pass",
            "When all pass, `score` follows the last `bid`, with no `pitcher`, `trump` or "
            "`points`. Reset your state at each `hand` line.",
            [replace(table, opening=(BOT_HAS_NOTHING,) * 4)],
            occurred=lambda game, _: any(hand.pitcher is None for hand in game.hands),
            why_not=(
                "these rules make the dealer bid"
                if rules.all_pass == "stuck"
                else "it bid in every hand, even with the worst cards"
            ),
        ),
        Case(
            _UNTAKEN_POINT,
            "a point that nobody takes",
            "In the `points` line, `-` stands for nobody, as in `points 0 0 - 1`.",
            [replace(table, seat=1, opening=(RIVAL_LACKS_JACK,))],
            occurred=lambda game, _: any(
                hand.made is not None and None in hand.points for hand in game.hands
            ),
        ),
        Case(
            "negative-scores",
            "scores below zero",
            "A score can have a minus sign and several digits, as in `score -12,3`.",
            [replace(table, seat=1, opening=(RIVAL_OVERBIDS,) * 3), forced_to_four][
                : 1 if is_contest else 2
            ],
            needs=("pitcher", _UNTAKEN_POINT),
            occurred=lambda game, _: any(min(hand.scores) < 0 for hand in game.hands),
        ),
        Case(
            "mid-hand-end",
            "a game that ends in mid-hand, and the next",
            "After a rival's `fault`, `over` can come in the middle of a trick. Drop the cards "
            "and the trick at each `game` line.",
            [replace(table, seat=1, rivals_crash=True), replace(table, seat=1)],
            occurred=lambda game, _: game.end == "forfeit",
            why_not="under `on_fault: autoplay` a game goes on after a fault, as it did here",
        ),
    ]


def _defended(game: GameState, seat: int) -> bool:
    pitchers = (hand.pitcher for hand in game.hands if hand.pitcher is not None)
    return any((pitcher - seat) % game.rules.sides for pitcher in pitchers)


def _contest(table: CheckScene) -> list[Case]:
    scenes = [
        replace(table, seat=n % table.players, opening=(SHUFFLED,) * (4 + n)) for n in range(4)
    ]
    advice = "Take the rules from the `rules` line, and choose among the options of each `ask`."
    return [Case("contest", "games with shuffled cards", advice, scenes, _SITUATIONS)]


def _preset(preset: str) -> Case:
    sizes = [players for players in PLAYERS if players % PRESETS[preset].get("sides", 1) == 0]
    scenes = [
        CheckScene(
            make_rules(players, preset),
            players,
            "forfeit",
            seat=players - 1 - players // 2 * (players % 2),
            # The bot gets its chance to go out too.
            opening=(SHUFFLED, *[BOT_SWEEPS] * 6 * (players in (2, 5))),
        )
        for players in sizes
    ]
    title = f"{preset} rules for {', '.join(map(str, sizes))} players"
    if preset == "auction":
        advice = (
            "A table has 2 to 7 players, not always four: count the list of sides in each "
            "`game` line."
        )
        return Case(_TABLE_SIZES, title, advice, scenes, _SITUATIONS)
    advice = (
        "Under other rules a bid can be 5, a dealer can match a bid, and partners share one "
        "score. Read the `rules` line, and choose among the options of each `ask`."
    )
    return Case(preset, title, advice, scenes, (_TABLE_SIZES,))


def _additions(first: CheckScene) -> list[Case]:
    def case(name: str, title: str, advice: str, added: Noise, games: int = 1) -> Case:
        return Case(name, title, advice, [first] * games, (SEVERAL_GAMES,), added)

    return [
        case(
            "unknown-lines",
            "lines with an unknown first word",
            "Ignore a line whose first word you don't know, and compare that word whole.",
            unknown_lines,
        ),
        case(
            "unknown-rules",
            "unknown names in the `rules` line",
            "Look rules up by name, and ignore the names that you don't know.",
            unknown_rules,
        ),
        # Only a second game shows that it lived through the last lines of the first.
        case(
            "extra-words",
            "more words at the end of lines",
            "Count a line's words from its start, and ignore any past those that you know.",
            extra_words,
            games=2,
        ),
    ]
