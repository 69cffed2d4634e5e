"""Whether a match can be played, wherever it came from: a file, a run folder or code."""

from collections.abc import Mapping, Sequence

from arbiter.errors import SettingError, suggest
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import MAX_BOTS, MAX_GAMES, Bot, Match
from arbiter.rules.options import ON_FAULT, RulesError, make_rules
from arbiter.text import counted, is_printable


def check_match(match: Match) -> None:
    """Raises SettingError unless it can be played by just these bots."""
    _require(len(match.bots) <= MAX_BOTS, "bots", f"may list at most {MAX_BOTS:,} bots")
    check_values(match)
    _check_enough_bots(match)
    if match.anchor is not None and not match.bots_named(match.anchor):
        if any(each.name == match.anchor for each in match.dropped):
            problem = f"the anchor {match.anchor} can't be skipped{_reasons(match)}"
            raise SettingError("anchor", problem)
        check_anchor(match.anchor, list(match.current_versions))


def check_values(match: Match) -> None:
    """Raises SettingError for values that don't fit together, however many bots there are."""
    try:
        make_rules(match.players, options=match.rules._asdict())
    except RulesError as error:
        raise SettingError("rules", str(error)) from None
    _require(is_printable(match.name), "name", "must be printable text")
    _require(0 < match.games <= MAX_GAMES, "games", f"must be from 1 to {MAX_GAMES:,}")
    _require(match.on_fault in ON_FAULT, "on_fault", f"must be one of {', '.join(ON_FAULT)}")
    has_room = (match.max_alive or match.players) >= match.players
    _require(has_room, "max_alive", f"must be at least {match.players}, the seats of a table")
    names = {bot.name for bot in match.bots}
    _require(len(names) == len(match.bots), "bots", "must all have different names")
    check_aliases(match.aliases())
    for bot in match.bots:
        _check_bot(bot)
    _check_house(match)


def check_length(match: Match) -> None:
    """For a run that is begun or extended. One that is already stored must open regardless."""
    if match.format.games_asked(match.field) > MAX_GAMES:
        problem = f"the run would be past the limit of {MAX_GAMES:,} games in all"
        raise SettingError("games", problem)


def check_aliases(aliases: Mapping[str, str | None]) -> None:
    """By name. An alias must mean one entrant, or a private report could go to the wrong one."""
    owners = {name: name for name in aliases}
    for name, alias in aliases.items():
        if alias and (other := owners.setdefault(alias, name)) != name:
            problem = f"`{alias}` is the alias of {name}, and also stands for {other}"
            raise SettingError("bots", f"{problem}; change the alias, or leave one of them out")


def _check_house(match: Match) -> None:
    roles, has_house = [bot.who.is_house for bot in match.bots], match.format.has_house
    if has_house and not any(roles):
        problem = "needs house bots to play against, as in `field: [greedy, expert]`"
        raise SettingError("format", f"{match.format.in_a_sentence} {problem}")
    _require(has_house or not any(roles), "field", "only goes with `format: benchmark`")
    _require(roles == sorted(roles), "bots", "must come before the house bots")
    if has_house and all(roles):
        raise SettingError("bots", f"there is no bot to grade{_reasons(match)}")


def check_anchor(anchor: str | None, names: Sequence[str]) -> None:
    if anchor is not None and anchor not in names:
        raise SettingError("anchor", f"no bot is named `{anchor}`; {suggest(anchor, names)}")


def _reasons(match: Match) -> str:
    return "".join(f"\n  dropped {each.name}: {each.reason}" for each in match.dropped)


def _check_bot(bot: Bot) -> None:
    _require(bot.name and is_printable(bot.name), "bots", "must have printable names")
    if bot.files.builtin is None:
        _require(
            bot.files.command and bot.files.command[0] and bot.files.dir,
            "bots",
            "need `command` and `dir`",
        )
    else:
        is_known = bot.files.builtin in BUILTINS and bot.files.dir is None
        _require(is_known, "bots", "that are built in need a known `builtin` and no `dir`")
    _require(all(map(str.isidentifier, bot.files.env)), "bots", "need names of variables in `env`")


def _check_enough_bots(match: Match) -> None:
    # A bot that is left alone by dropped entrants was not meant to play itself.
    has_lost_bots = any(not each.is_optional for each in match.dropped)
    needed = max(match.format.least_bots, 2 * has_lost_bots)
    if len(match.bots) < needed:
        raise SettingError(
            "bots",
            f"{match.format.in_a_sentence} needs at least {counted(needed, 'bot')}, "
            f"and has {len(match.bots)}{_reasons(match)}",
        )


def _require(is_valid: object, key: str, rule: str) -> None:
    if not is_valid:
        raise SettingError(key, f"`{key}` {rule}")
