"""The matches that `test` and `tune` play, built from the command line."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from arbiter.config.load import load_match
from arbiter.config.names import bare_bot, name_from_file, split_variables
from arbiter.entries.intake.inbox import name_of_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import require_snapshots
from arbiter.errors import InputError, SettingError
from arbiter.formats.field_test import FieldTest
from arbiter.formats.sprt import Sprt, SprtBounds
from arbiter.formats.tuning import LEAST_GAMES, ROLES, Parameter, Tuning
from arbiter.match.model import Bot, Files, Match, Recipe
from arbiter.workshop.commits import PREFIX, Checkout, Commit

_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"
_PARAMETER = re.compile(rf"\s*([^=]*?)\s*={_NUMBER}:{_NUMBER}:{_NUMBER}", re.ASCII)


@dataclass(frozen=True)
class Setting:
    """Where an experiment takes place: a match file's terms, and the flags that override them."""

    file: Path | None
    flags: Mapping[str, str | None]
    """By key of the match file."""


def match_to_test(
    new: str,
    old: str | None,
    field: Sequence[str],
    setting: Setting,
    bounds: Mapping[str, float],
    no_worse: bool,
    warn: Callable[[str], None],
) -> Match:
    """`bounds` are the fields of `SprtBounds` that were given."""
    if not all(word.strip() for word in (new, *field, *([] if old is None else [old]))):
        raise InputError("a bot is empty; give a folder, a file, a built-in or git:REF")
    home = _home_of(new)
    if old is None and home is None:
        raise InputError(f"there is no folder or file `{new}` with a last commit; give OLD too")
    match = _with_bots([new, old or f"{PREFIX}HEAD", *field], home or Path.cwd(), setting)
    first, second, *house = match.bots
    of_file = match.format if isinstance(match.format, Sprt) else None
    format = (FieldTest if field else Sprt)(_bounds((of_file or Sprt()).sprt, bounds, no_worse))
    if (
        len(
            {
                (bot.files.snapshot, bot.files.builtin, repr(bot.files.recipe))
                for bot in (first, second)
            }
        )
        == 1
    ):
        warn(f"{first.name} and {second.name} are the same program")
    has_games = of_file or setting.flags.get("games")
    return replace(
        match,
        name=name_from_file(f"{first.name} against {second.name}"),
        bots=(first, second, *(replace(bot, who=replace(bot.who, is_house=True)) for bot in house)),
        format=format,
        games=match.games if has_games else Sprt.default_games,
    )


def _bounds(usual: SprtBounds, given: Mapping[str, Any], no_worse: bool) -> SprtBounds:
    if no_worse:
        if "elo1" in given or given.get("elo0", -1) >= 0:
            raise InputError("--no-worse takes no --elo1, and only a --elo0 below 0, such as -10")
        usual = replace(usual, elo0=usual.elo0 - usual.elo1, elo1=0.0, no_worse=True)
    try:
        return replace(usual, **given)
    except SettingError as error:
        raise InputError(error.problem) from None


def match_to_tune(bot: str, parameters: Sequence[str], rebuild: bool, setting: Setting) -> Match:
    try:
        format = Tuning(tuple(map(_parameter, parameters)), rebuild)
    except SettingError as error:
        raise InputError(f"--param: {error}") from None
    match = _with_bots([bot], Path.cwd(), setting)
    games = match.games if setting.flags.get("games") else format.default_games
    if games < LEAST_GAMES:
        raise InputError(f"--games must be at least {LEAST_GAMES}; a useful run has thousands")
    (own,) = match.bots
    if rebuild and not own.files.build:
        raise InputError(f"--rebuild needs a bot with a build, and {own.name} has none")
    start = {each.name: each.text(each.start) for each in format.parameters}
    files = own.with_env(start).files
    if origin := files.origin:  # so that they stay, if `resume --allow-changed` reads the entry
        files = replace(files, origin=replace(origin, given=Recipe(env=start).over(origin.given)))
    without_notes = replace(files, notes=())
    return replace(
        match,
        name=name_from_file(f"tuning {own.name}"),
        bots=tuple(
            own.named(role).with_files(files if role == "start" else without_notes)
            for role in ROLES
        ),
        format=format,
        games=games,
        duplicate=True,
        anchor="start",
    )


def _parameter(word: str) -> Parameter:
    found = _PARAMETER.fullmatch(word.replace("\N{MINUS SIGN}", "-"))
    if not found:
        raise InputError(f"--param `{word}`: write NAME=START:LOW:HIGH, as in MARGIN=0.1:-1:1.5")
    name, *numbers = found.groups()
    is_whole = all(number.lstrip("+-").isdigit() for number in numbers)
    start, low, high = map(float, numbers)
    try:
        return Parameter(name, start, low, high, is_whole)
    except SettingError as error:
        raise InputError(f"--param `{word}`: {error}") from None


def _home_of(bot: str) -> str | Path | None:
    """The folder or file that a bot of the command line is kept in."""
    word = bare_bot(bot)
    if _is_commit(word):
        return Commit.parse(word, Path.cwd()).place
    word = os.path.expanduser(word)
    return word if os.path.exists(word) else None


def _is_commit(word: str) -> bool:
    return word.startswith(PREFIX) and not os.path.exists(word)


def _with_bots(bots: Sequence[str], home: str | Path, setting: Setting) -> Match:
    """The match with those bots, each with a snapshot. `home` is what `git:REF` means."""
    named = {at: word for at, word in enumerate(map(bare_bot, bots)) if _is_commit(word)}
    commits = {at: Commit.parse(word, home) for at, word in named.items()}
    with tempfile.TemporaryDirectory(prefix="pitch-") as scratch:
        copies = {at: commits[at].check_out(Path(scratch, str(at)).resolve()) for at in commits}
        try:
            match, loaded = _loaded(bots, commits, copies, setting)
        except InputError as error:
            if not commits:
                raise
            message = str(error)
            for at, copy in copies.items():  # the user knows no scratch folder
                message = re.sub(
                    f"{re.escape(str(copy.top))}/?", f"{PREFIX}{commits[at].ref}:", message
                )
            raise InputError(message) from None
    found = [
        _at(commits[at], copies[at], bot) if at in commits else bot for at, bot in enumerate(loaded)
    ]
    on_fault = "forfeit" if match.on_fault == "stop" else match.on_fault
    return replace(match, bots=_named_apart(found), anchor=None, on_fault=on_fault)


def _loaded(
    bots: Sequence[str], commits: dict[int, Commit], copies: dict[int, Checkout], setting: Setting
) -> tuple[Match, tuple[Bot, ...]]:
    """The match, and its bots with their snapshots.

    A commit gets the terms that the match file sets for its folder as it is today.
    """
    words, likes = list(bots), list(bots)
    for at, copy in copies.items():
        variables = [f"{n}={shlex.quote(v)}" for n, v in split_variables(bots[at])[0].items()]
        words[at] = (
            " ".join([*variables, shlex.quote(str(copy.bot))]) if variables else str(copy.bot)
        )
        likes[at] = str(commits[at].place)
    flags = {**setting.flags, "deals": "none"}
    match = load_match(setting.file, words, flags, is_rehearsal=True, terms_like=likes)
    loaded = list(match.bots)
    for at, copy in copies.items():
        if copy.folder:
            command = (f"./{copy.bot.relative_to(copy.folder)}",)
            loaded[at] = loaded[at].with_files(
                replace(loaded[at].files, dir=str(copy.folder), command=command)
            )
    around = Surroundings.of(match := replace(match, bots=tuple(loaded)))
    private = [
        str(copy.top / Path(path).relative_to(commits[at].repository))
        for at, copy in copies.items()
        for path in around.private
        if Path(path).is_relative_to(commits[at].repository)
    ]
    around = replace(around, private=(*around.private, *private))
    wanting = [bot.with_files(_wanting_snapshot(bot.files, around)) for bot in loaded]
    return match, require_snapshots(wanting, around)


def _wanting_snapshot(files: Files, around: Surroundings) -> Files:
    """A bare command runs in the working folder, so a snapshot may not hold what it names."""
    if files.dir and not files.origin:
        folder, others = files.dir, around.not_own(files.dir)
        named = [
            word for word in files.command if word and os.path.exists(os.path.join(folder, word))
        ]
        has_interpreter = len(named) > 1 and os.path.isabs(files.command[0])
        for word in named[has_interpreter:]:
            path = Path(os.path.normpath(os.path.join(folder, word)))
            inside = [str(each) for each in (path, *path.parents) if Path(folder) in each.parents]
            if (
                os.path.isabs(word)
                or not path.is_relative_to(folder)
                or others.intersection(inside)
            ):
                note = f"it plays in place, since a snapshot would lack {word}; leave it as it is"
                return replace(files, wants_snapshot=False, notes=(*files.notes, note))
    return replace(files, wants_snapshot=True)


def _at(commit: Commit, copy: Checkout, bot: Bot) -> Bot:
    """Its folder is one that does not exist, so that `resume` never takes it for today's files."""
    name = name_from_file(f"{name_of_entry(commit.place)}@{commit.ref}")
    folder = f"{commit.place}@{commit.ref.replace('/', '-')}"
    notes = (f"it is commit {copy.short_hash}", *bot.files.notes)
    return bot.named(name).with_files(replace(bot.files, dir=folder, origin=None, notes=notes))


def _named_apart(bots: Sequence[Bot]) -> tuple[Bot, ...]:
    named: dict[str, Bot] = {}
    for bot in bots:
        names = (f"{bot.name}-{repeat}" if repeat > 1 else bot.name for repeat in count(1))
        name = next(each for each in names if each not in named)
        named[name] = bot.named(name)
    return tuple(named.values())
