"""Whether a run.json holds what an arbiter could have written, so that no other code need ask.

Every check raises ValueError, naming the value.
"""

from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from arbiter.config.load import check_size
from arbiter.config.match import BUILTIN_MODULES, FORMATS, Bot, Match
from arbiter.config.schema import MAX_BOTS, MAX_GAMES
from arbiter.errors import InputError
from arbiter.rules.deal import deal_of
from arbiter.rules.options import ON_FAULT, make_rules
from arbiter.schedule.tables import Table
from arbiter.text import is_printable

_LARGEST = 2**53
_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def check_stored(stored: dict[str, Any], match: Match, tables: Sequence[Table]) -> None:
    """`match` and `tables` are as they were built from `stored`."""
    _require(type(stored["version"]) is int and stored["version"] > 0, "version")
    _check_type(stored["built_here"], bool, "built_here")
    _check_type(stored["fingerprints"], dict[str, dict[str, str]], "fingerprints")
    _check_match(match)
    for board in stored["match"]["deals"]:
        for deal in board:
            deal_of([held.split(",") for held in deal], match.players)
    _check_tables(match, tables)


def _require(is_sound: object, name: str) -> None:
    if not is_sound:
        raise ValueError(f"`{name}` has an impossible value")


def _check_type(value: Any, hint: Any, name: str) -> None:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is UnionType:  # each is a type or None
        if value is not None:
            _check_type(value, inner[0], name)
        return
    _require(type(value) is (origin or hint) or (hint is float and type(value) is int), name)
    if hint is str:
        value.encode(errors="surrogateescape")
        _require("\0" not in value, name)
    elif hint is int:
        _require(0 <= value < _LARGEST, name)
    elif origin is tuple:
        for item in value:
            _check_type(item, inner[0], name)
    elif origin is dict:
        for key, item in value.items():
            _check_type(key, str, name)
            _check_type(item, inner[1], name)
    elif is_dataclass(hint):
        for key, each in _hints(type(value)).items():
            if key != "deals":  # they may be many, and have a check of their own
                _check_type(getattr(value, key), each, f"{name}.{key}")


def _check_match(match: Match) -> None:
    _check_type(match, Match, "match")
    make_rules(match.players, options=match.rules._asdict())
    _require(is_printable(match.name), "match.name")
    _require(match.format in FORMATS, "match.format")
    _require(match.games, "match.games")
    _require(match.seed, "match.seed")
    _require(match.on_fault in ON_FAULT, "match.on_fault")
    sprt = match.sprt
    _require(-2000 < sprt.elo0 < sprt.elo1 < 2000, "match.sprt")
    _require(0 < sprt.alpha < 0.5 and 0 < sprt.beta < 0.5, "match.sprt")
    _require(len({bot.name for bot in match.bots}) == len(match.bots) <= MAX_BOTS, "match.bots")
    for bot in match.bots:
        _check_bot(bot)
    try:
        check_size(match)
    except InputError as error:
        raise ValueError(error) from None


def _check_bot(bot: Bot) -> None:
    _require(bot.name and is_printable(bot.name), "match.bots.name")
    if bot.builtin is None:
        _require(bot.command and bot.command[0] and bot.dir, "match.bots.command")
    else:
        _require(bot.builtin in BUILTIN_MODULES and bot.dir is None, "match.bots.builtin")
    _require(all(name.isidentifier() for name in bot.env), "match.bots.env")
    _require(all(vars(bot.limits).values()), "match.bots.limits")


def _check_tables(match: Match, tables: Sequence[Table]) -> None:
    """Without `_check_type`, which would be slow on a long schedule."""
    sides, bots = match.rules.sides, range(len(match.bots))
    board = game = sitting = 1
    latest_round = 0
    for table in tables:
        lineup, *numbers, tiebreak = vars(table).values()
        firsts = (table.first_board, table.first_game, table.first_sitting)
        _require(
            {*map(type, lineup), *map(type, numbers)} == {int}
            and type(tiebreak) is bool
            and len(lineup) == sides
            and all(bot in bots for bot in lineup)
            and (lineup.count(0) == 1 or not match.has_challenger)
            and 0 < table.boards <= MAX_GAMES
            and table.rotations == (sides if match.duplicate else 1)
            and firsts == (board, game, sitting)
            and max(1, latest_round) <= table.round <= latest_round + 1
            and table.group in bots,
            "tables",
        )
        board, game, sitting = board + table.boards, game + table.games, sitting + table.rotations
        latest_round = table.round
