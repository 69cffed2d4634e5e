"""Loading a match: the file, the flags that override it, and the checks that span keys."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arbiter.config.deals import read_deals
from arbiter.config.document import Node, parse_document
from arbiter.config.entrants import Entrants, name_from_file, resolve
from arbiter.config.kinds import Located, Values
from arbiter.config.match import Dropped, Match, Sprt
from arbiter.config.schema import MATCH, MAX_FILE_MIB, MAX_GAMES
from arbiter.config.text import read_text
from arbiter.errors import InputError
from arbiter.rules.options import Rules, RulesError, make_rules

SPRT_GAMES = 20_000

_AS_GIVEN = ("format", "players", "games", "duplicate", "seed", "on_fault", "compress", "rounds")


def load_match(
    path: Path | None,
    bots: Sequence[str] = (),
    flags: Mapping[str, str | None] | None = None,
    skip_broken: bool = False,
) -> Match:
    """Read a match file. `bots` and `flags` (by key) override it, or stand in for it."""
    return resolve_match(read_match_file(path), path, bots, flags, skip_broken)


def read_match_file(path: Path | None) -> Node:
    """Its tree, which is empty if there is no file."""
    return parse_document(read_text(path, MAX_FILE_MIB), str(path)) if path else Node({}, "match")


def resolve_match(
    root: Node,
    path: Path | None,
    bots: Sequence[str] = (),
    flags: Mapping[str, str | None] | None = None,
    skip_broken: bool = False,
) -> Match:
    here = Path.cwd()
    folder = path.absolute().parent.resolve() if path else here
    overrides = {
        key: Node(value, f"--{key}") for key, value in (flags or {}).items() if value is not None
    }
    if bots:
        overrides["bots"] = Node([Node(bot, "BOT") for bot in bots], "BOT")
    if isinstance(root.value, dict):
        kept = {key: node for key, node in root.value.items() if key.lower() not in overrides}
        root.value = kept | overrides
    values: Values = MATCH.read(root, "")
    _check_format_keys(values)

    entrants = Entrants(values, here if bots else folder, skip_broken)
    for entry in values["bots"]:
        entrants.add(entry)
    field, dropped = entrants.finish()

    settings: dict[str, Any] = {key: values[key] for key in _AS_GIVEN if key in values}
    if values.get("format") == "sprt":
        settings.setdefault("games", SPRT_GAMES)
    players = settings.get("players", Match.players)
    sources = [path.resolve()] if path else []
    if values.get("deals", "none") != "none":
        sources.append(resolve(folder, values["deals"]))
        if not os.path.isfile(sources[-1]):
            raise values.nodes["deals"].error("deals", f"there is no file {sources[-1]}")
        settings["deals"] = read_deals(sources[-1], players)
    match = Match(
        name=values.get("name", name_from_file(path.stem) if path else "match"),
        bots=field,
        rules=_rules(values, players),
        folder=str(folder),
        mounts=tuple(_mount(folder, mount) for mount in values.get("mounts", [])),
        sprt=_sprt(values),
        dropped=dropped,
        sources=tuple(map(str, sources)),
        **settings,
    )
    if match.has_challenger and isinstance(first := entrants.first(), Dropped):
        raise InputError(f"{first.reason}\nThe challenger can't be skipped.")
    try:
        check_size(match)
    except InputError as error:
        key = "games" if field and "games" in values and "limit" in str(error) else "bots"
        raise values.nodes[key].error(key, str(error)) from None
    return match


def check_size(match: Match) -> None:
    """Refuse a field that is too small for its format, or a run past the limit."""
    needed = 1 if match.format == "round-robin" and not match.dropped else 2
    if len(match.bots) < needed:
        reasons = "".join(f"\n  dropped {each.name}: {each.reason}" for each in match.dropped)
        raise InputError(
            f"a {match.format} needs at least {needed} bot{'s' * (needed > 1)}, "
            f"and has {len(match.bots)}{reasons}"
        )
    tables = 1 if match.has_challenger else len(match.bots) / match.rules.sides
    if match.games * max(1, tables) * (match.rounds or 1) > MAX_GAMES:
        raise InputError(f"the run would be past the limit of {MAX_GAMES:,} games in all")


def _check_format_keys(values: Values) -> None:
    for key, needed in (("rounds", "swiss"), ("sprt", "sprt")):
        if key in values and values.get("format") != needed:
            problem = f"only goes with `format: {needed}`; set that, or remove this key"
            raise values.nodes[key].error(key, problem)


def _rules(values: Values, players: int) -> Rules:
    given = values.get("rules", "auction")
    options = {"preset": given} if isinstance(given, str) else dict(given)
    try:
        return make_rules(players, options.pop("preset", "auction"), options)
    except RulesError as error:
        node = getattr(given, "nodes", {}).get("sides", values.nodes["rules"])
        raise node.error("rules", str(error)) from None


def _sprt(values: Values) -> Sprt:
    sprt = Sprt(**values.get("sprt", {}))
    if sprt.elo0 >= sprt.elo1:
        problem = f"elo1 ({sprt.elo1:g}) must be above elo0 ({sprt.elo0:g})"
        raise values.nodes["sprt"].error("sprt", problem)
    return sprt


def _mount(folder: Path, mount: Located) -> str:
    path = resolve(folder, mount.value)
    if not os.path.exists(path):
        raise mount.node.error("mounts", f"there is no folder {path}")
    return str(path)
