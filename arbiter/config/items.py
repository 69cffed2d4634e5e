"""The items of a match file's lists of bots, as typed values."""

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from arbiter.config.names import split_variables
from arbiter.entries.building.repairs import is_program
from arbiter.entries.intake.kinds import kind_of
from arbiter.errors import InputError
from arbiter.inputs.document import Node
from arbiter.inputs.kinds import CommandLine, Located, Values
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import Bot, Clock, Files, Identity, Limits, Recipe, Terms

# Never extended. A later built-in must not take over somebody's folder or command of that name.
_BARE_BUILTINS = ("random", "greedy", "expert")
_EXCLUDED_KEYS = {
    "builtin": ("command", "dir", "build", "each"),
    "each": ("name", "command", "dir", "build"),
    "from": ("name", "command", "dir", "build", "builtin", "each", "env", "snapshot"),
}
_AS_GIVEN = ("name", "builtin", "dir", "each", "roster", "teams", "top", "as_of")
_GOES_WITH = {
    "roster": ("each",),
    "except": ("each", "from"),
    "top": ("from",),
    "teams": ("each",),
    "as_of": ("from",),
}


@dataclass(frozen=True)
class Settings:
    """What one place in a match file sets for a bot. Whatever is None or empty is not set."""

    recipe: Recipe = field(default_factory=Recipe)
    clock: Mapping[str, Any] = field(default_factory=dict)
    limits: Mapping[str, Any] = field(default_factory=dict)
    sandbox: bool | None = None
    pause: bool | None = None
    fresh: bool | None = None
    snapshot: bool | None = None

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Settings":
        recipe = Recipe(values.get("command", ()), values.get("build"), values.get("env", {}))
        switches = {key: values.get(key) for key in ("sandbox", "fresh", "snapshot")}
        return cls(recipe, values.get("clock", {}), values.get("limits", {}), **switches)

    @classmethod
    def of_match(cls, values: Values) -> "Settings":
        """Those at the top of the file. If it confines bots there, it also pauses all others."""
        return replace(cls.of(values), pause=values.get("pause", values.get("sandbox") or None))

    def over(self, other: "Settings") -> "Settings":
        """These, with whatever they do not set taken from the others."""
        return Settings(
            self.recipe.over(other.recipe),
            {**other.clock, **self.clock},
            {**other.limits, **self.limits},
            other.sandbox if self.sandbox is None else self.sandbox,
            other.pause if self.pause is None else self.pause,
            other.fresh if self.fresh is None else self.fresh,
            other.snapshot if self.snapshot is None else self.snapshot,
        )

    def for_another_program(self) -> "Settings":
        """Without the command and the build."""
        return replace(self, recipe=Recipe(env=self.recipe.env))

    @property
    def terms(self) -> Terms:
        sandbox = bool(self.sandbox)
        pause = sandbox if self.pause is None else self.pause
        return Terms(Clock(**self.clock), Limits(**self.limits), sandbox, pause, bool(self.fresh))

    def bot(self, who: Identity, folder: Path | None = None, builtin: str | None = None) -> Bot:
        recipe, dir = self.recipe, str(folder) if folder else None
        files = Files(recipe.command, builtin, dir, recipe.build, recipe.env, self.snapshot)
        return Bot(who, files, self.terms)


@dataclass(frozen=True)
class Item:
    """One item of `bots` or `field`. Its paths are as they were typed."""

    settings: Settings
    place: Node
    key_places: Mapping[str, Node]
    name: str | None = None
    builtin: str | None = None
    dir: str | None = None
    each: str | None = None
    roster: str | None = None
    teams: str | None = None
    source: str | None = None
    """The key `from`."""
    top: int | None = None
    as_of: datetime | None = None
    left_out: tuple[str, ...] = ()
    """The key `except`."""

    @property
    def is_for_many(self) -> bool:
        return self.each is not None or self.source is not None

    @property
    def says_what_plays(self) -> bool:
        has_program = self.settings.recipe.command or self.builtin or self.dir is not None
        return bool(has_program) or self.is_for_many

    def error(self, key: str, problem: str) -> InputError:
        return self.key_places.get(key, self.place).error(f"bots.{key}", problem)


def item_of(located: Located, folder: Path) -> Item:
    """A bare word is a built-in, an entry or a command, by what is in the folder."""
    values: Mapping[str, Any]
    if isinstance(located.value, Values):
        _check_keys(located.value)
        values, places = located.value, located.value.nodes
    else:
        values, places = _meaning_of(located.value, located.node, folder), {}
    return Item(
        Settings.of(values),
        located.node,
        places,
        source=values.get("from"),
        left_out=tuple(name.value for name in values.get("except", ())),
        **{key: values.get(key) for key in _AS_GIVEN},
    )


def with_class_list(items: Iterable[Item], values: Values) -> list[Item]:
    """The `roster` and `teams` at the top of a file hold for each `each` that has no list."""
    if "teams" in values and "roster" not in values:
        raise values.nodes["teams"].error("teams", "only goes with `roster`")
    completed = []
    for item in items:
        if item.each is not None and item.roster is None:
            item = replace(
                item, roster=values.get("roster"), teams=item.teams or values.get("teams")
            )
        if item.teams and item.roster is None:
            raise item.error("teams", "only goes with `roster`")
        completed.append(item)
    return completed


def _check_keys(values: Values) -> None:
    for key, excluded in _EXCLUDED_KEYS.items():
        for other in excluded:
            if key in values and other in values:
                raise values.nodes[other].error(f"bots.{other}", f"can't go with `{key}`")
    for key, owners in _GOES_WITH.items():
        if key in values and not any(owner in values for owner in owners):
            problem = f"only goes with {' or '.join(f'`{owner}`' for owner in owners)}"
            raise values.nodes[key].error(f"bots.{key}", problem)


def _meaning_of(word: str, node: Node, folder: Path) -> dict[str, Any]:
    if word.strip() in _BARE_BUILTINS:
        return {"builtin": word.strip()}
    path = resolve(folder, word)
    if os.path.isdir(path):  # Path.is_dir raises on a very long name
        return {"dir": word}
    if os.path.isfile(path):
        is_command = is_program(path) if "/" in word or " " in word else shutil.which(word)
        if kind_of(word) and not is_command:
            return {"dir": word}
        if " " in word:
            return {"command": (str(path),)}
    if word.strip() in BUILTINS and not shutil.which(word.strip()):
        return {"builtin": word.strip()}
    words = CommandLine().read(replace(node, value=word), "bots")
    env, rest = split_variables(word)
    if not env:
        return {"command": words}
    is_one_word = len(words) == len(env) + 1 and not is_program(resolve(folder, words[-1]))
    return _meaning_of(words[-1] if is_one_word else rest, node, folder) | {"env": env}


def resolve(folder: Path, path: str) -> Path:
    return Path(os.path.realpath(folder / os.path.expanduser(path)))


def entry_path(folder: Path, typed: str | Path) -> Path:
    """A link to a file is not followed, since the suffix is in the link's name."""
    path = folder / os.path.expanduser(typed)
    return resolve(path.parent, ".") / path.name if os.path.isfile(path) else resolve(path, ".")
