"""Loading a match: the file, the flags that override it, and the checks that span keys."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from arbiter.config.commit_bots import CommitBots
from arbiter.config.deals import read_deals
from arbiter.config.entrants import Entrants
from arbiter.config.items import Settings, item_of, resolve, with_class_list
from arbiter.config.names import name_from_file
from arbiter.config.schema import match_section
from arbiter.config.terms import settings_of_each
from arbiter.entries.bot_file import MAX_FILE_MIB
from arbiter.entries.python import interpreter_at
from arbiter.errors import InputError, SettingError
from arbiter.formats.base import Format
from arbiter.formats.registry import DEFAULT_FORMAT, FORMATS, format_keys
from arbiter.inputs.document import Node, parse_document
from arbiter.inputs.kinds import Located, Values
from arbiter.inputs.text import read_text
from arbiter.match.model import Dropped, Match
from arbiter.match.seal import unused_seed
from arbiter.match.validation import check_length, check_match
from arbiter.rules.options import Rules, RulesError, make_rules

_AS_GIVEN = (
    "players", "games", "duplicate", "seed", "anchor", "on_fault", "compress", "max_alive", "units",
)  # fmt: skip


def load_match(
    path: Path | None,
    bots: Sequence[str] = (),
    flags: Mapping[str, str | None] | None = None,
    skip_broken: bool = False,
    *,
    is_rehearsal: bool = False,
) -> Match:
    """Read a match file. `bots` and `flags` (by key) override it, or stand in for it.

    For a rehearsal, the first `each` sets the terms, and the match may have any number of bots.
    A bot that the file lists then keeps the settings that it has there.
    """
    with (given := CommitBots(bots)).checked_out():
        return given.kept_in(_load(path, given, flags, skip_broken, is_rehearsal))


def _load(
    path: Path | None,
    given: CommitBots,
    flags: Mapping[str, str | None] | None,
    skip_broken: bool,
    is_rehearsal: bool,
) -> Match:
    bots = given.words
    root = parse_document(read_text(path, MAX_FILE_MIB), str(path)) if path else Node({}, "match")
    here, folder = Path.cwd(), folder_of(path)
    overrides = {
        key: Node(value, f"--{key}") for key, value in (flags or {}).items() if value is not None
    }
    terms = settings_of_each(given.places, root, folder, is_rehearsal)
    if bots:
        overrides["bots"] = Node([Node(bot, "BOT") for bot in bots], "BOT")
    values = read_values(root, overrides)
    format = format_of(values, DEFAULT_FORMAT.name)

    home = here if bots else folder
    items = with_class_list((item_of(each, home) for each in values["bots"]), values)
    for at, settings in enumerate(terms):
        items[at] = replace(items[at], settings=items[at].settings.over(settings))
    entrants = Entrants(Settings.of_match(values), home, skip_broken)
    entrants.add_all(items)
    if "deadline" in values and not (bots or is_rehearsal):
        entrants.notes.append("only a league keeps to `deadline`; in this run every entry plays")
    if "field" in values and not format.has_house:
        raise values.nodes["field"].error("field", "only goes with `format: benchmark`")
    if not is_rehearsal:
        entrants.add_house([item_of(each, folder) for each in values.get("field", [])], folder)
    match = match_of(values, format, entrants, path, is_rehearsal, is_entrant=bool(bots))
    if is_rehearsal:
        return match
    if format.has_challenger and isinstance(first := entrants.first(), Dropped):
        raise InputError(f"{first.reason}\nThe challenger can't be skipped.")
    if bots and match.anchor and not match.bots_named(match.anchor):
        note = f"the anchor {match.anchor} does not play, so the ratings have mean 0"
        match = replace(match, anchor=None, notes=(*match.notes, note))
    with locating(values):
        check_match(match)
        check_length(match)
    return match


def folder_of(path: Path | None) -> Path:
    """What the paths in a match file are relative to."""
    return path.absolute().parent.resolve() if path else Path.cwd()


def read_values(root: Node, overrides: Mapping[str, Node]) -> Values:
    if isinstance(root.value, dict):
        kept = {key: node for key, node in root.value.items() if key.lower() not in overrides}
        root = replace(root, value={**kept, **overrides})
    values: Values = match_section().read(root, "")
    return values


def match_of(
    values: Values,
    format: Format,
    entrants: Entrants,
    path: Path | None,
    is_rehearsal: bool = False,
    is_entrant: bool = False,
) -> Match:
    folder = folder_of(path)
    field, dropped, people = entrants.finish()
    settings: dict[str, Any] = {key: values[key] for key in _AS_GIVEN if key in values}
    settings.setdefault("games", format.default_games)
    players = settings.get("players", Match.players)
    sources = [path.resolve()] if path else []
    if "sealed" in values:
        sources.append(seal := resolve(folder, values["sealed"]))
        if not is_rehearsal:
            settings |= {"sealed": str(seal), "seed": _sealed_seed(seal, values)}
    if values.get("deals", "none") != "none":
        sources.append(resolve(folder, values["deals"]))
        if not os.path.isfile(sources[-1]):
            raise values.nodes["deals"].error("deals", f"there is no file {sources[-1]}")
        settings["deals"] = read_deals(sources[-1], players)
    return Match(
        name=values.get("name", name_from_file(path.stem) if path else "match"),
        bots=field,
        rules=_rules(values, players),
        folder=str(folder),
        mounts=tuple(_mount(folder, mount) for mount in values.get("mounts", [])),
        format=format,
        dropped=dropped,
        sources=tuple(map(str, [*sources, *entrants.class_lists, *entrants.sources])),
        python=_python(folder, values, entrants.notes if is_rehearsal and is_entrant else None),
        notes=tuple(entrants.notes),
        missing=tuple(entrants.missing),
        entrants=people,
        class_lists=tuple(dict.fromkeys(map(str, entrants.class_lists))),
        **settings,
    )


def _sealed_seed(seal: Path, values: Values) -> str:
    for key in ("seed", "deals"):
        if key in values and (key, values[key]) != ("deals", "none"):
            problem = "can't go with `sealed`, since the seal alone settles every deal"
            raise values.nodes[key].error(key, problem)
    try:
        return unused_seed(seal)
    except InputError as error:
        raise values.nodes["sealed"].error("sealed", str(error)) from None


@contextmanager
def locating(values: Values) -> Iterator[None]:
    """Give the line of its key to a SettingError."""
    try:
        yield
    except SettingError as error:
        key = error.key if error.key in values else "bots"  # a default has no line
        raise values.nodes[key].error(key, error.problem) from None


def format_of(values: Values, default: str) -> Format:
    chosen = FORMATS[values.get("format", default)]
    for key in sorted(format_keys().intersection(values).difference(chosen.keys)):
        owners = " or ".join(f"`format: {n}`" for n, each in FORMATS.items() if key in each.keys)
        raise values.nodes[key].error(key, f"only goes with {owners}; set that, or remove this key")
    with locating(values):
        return msgspec.convert({key: values[key] for key in chosen.keys if key in values}, chosen)


def _rules(values: Values, players: int) -> Rules:
    given = values.get("rules", "auction")
    options = {"preset": given} if isinstance(given, str) else dict(given)
    try:
        return make_rules(players, options.pop("preset", "auction"), options)
    except RulesError as error:
        node = getattr(given, "nodes", {}).get("sides", values.nodes["rules"])
        raise node.error("rules", str(error)) from None


def _python(folder: Path, values: Values, notes: list[str] | None) -> str | None:
    """An entrant may lack the course's Python. With `notes`, that is one of them and no error."""
    if "python" not in values:
        return None
    path = str(folder / os.path.expanduser(values["python"]))
    found = interpreter_at(path) or interpreter_at(shutil.which(values["python"]) or path)
    if found is None:
        problem = f"there is no interpreter or virtual environment at {path}"
        if notes is None:
            raise values.nodes["python"].error("python", problem)
        notes.append(f"{problem}, so {{python}} means the arbiter's own Python here")
    return found


def _mount(folder: Path, mount: Located) -> str:
    path = resolve(folder, mount.value)
    if not os.path.exists(path):
        raise mount.node.error("mounts", f"there is no folder {path}")
    return str(path)
