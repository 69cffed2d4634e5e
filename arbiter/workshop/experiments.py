"""The matches that `test` and `tune` play, built from the command line."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arbiter.config.commit_bots import home_of
from arbiter.config.load import load_match
from arbiter.config.names import name_from_file, named_apart
from arbiter.entries.intake.commits import PREFIX
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import require_snapshots
from arbiter.errors import InputError, SettingError
from arbiter.formats.field_test import FieldTest
from arbiter.formats.field_tuning import FieldTuning
from arbiter.formats.sprt import Sprt, SprtBounds
from arbiter.formats.tuning import LEAST_GAMES, ROLES, Parameter, Tuning
from arbiter.match.model import Bot, Files, Match, Recipe
from arbiter.workshop.sameness import is_same_program


@dataclass(frozen=True)
class Setting:
    """Where an experiment takes place: a match file's terms, and the flags that override them."""

    file: Path | None
    flags: Mapping[str, str | None]
    """By key of the match file."""
    is_here: bool = True
    """Whether the bots are built on this machine, and not on a cluster."""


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
    if old is None and new.strip() and home_of(new) is None:
        raise InputError(f"there is no folder or file `{new}` with a last commit; give OLD too")
    match = _with_bots([new, f"{PREFIX}HEAD" if old is None else old], field, setting)
    first, second, *_ = match.bots
    of_file = match.format if isinstance(match.format, Sprt) else None
    format = (FieldTest if field else Sprt)(_bounds((of_file or Sprt()).sprt, bounds, no_worse))
    if is_same_program(first, second, Surroundings.of(match) if setting.is_here else None):
        warn(f"{first.name} and {second.name} are the same program")
    has_games = of_file or setting.flags.get("games")
    return replace(
        match,
        name=name_from_file(f"{first.name} against {second.name}"),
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


def match_to_tune(
    bot: str,
    parameters: Sequence[Parameter],
    rebuild: bool,
    setting: Setting,
    field: Sequence[str] = (),
) -> Match:
    try:
        format = (FieldTuning if field else Tuning)(tuple(parameters), rebuild, gives_up=True)
    except SettingError as error:
        raise InputError(f"--param and --params: {error}") from None
    match = _with_bots([bot], field, setting)
    games = match.games if setting.flags.get("games") else format.default_games
    if games < LEAST_GAMES:
        raise InputError(f"--games must be at least {LEAST_GAMES}; a useful run has thousands")
    own, *house = match.bots
    names = named_apart([*ROLES, *(each.name for each in house)])[len(ROLES) :]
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
        bots=(
            *(
                own.named(role).with_files(files if role == "start" else without_notes)
                for role in ROLES
            ),
            *map(Bot.named, house, names),
        ),
        format=format,
        games=games,
        duplicate=True,
        anchor="start",
    )


def _with_bots(bots: Sequence[str], house: Sequence[str], setting: Setting) -> Match:
    """The match with those bots and then the house bots, each with a snapshot."""
    if not all(word.strip() for word in (*bots, *house)):
        raise InputError("a bot is empty; give a folder, a file, a built-in or git:REF")
    flags = {**setting.flags, "deals": "none"}
    match = load_match(setting.file, [*bots, *house], flags, is_rehearsal=True)
    around = Surroundings.of(match)
    wanting = [
        Bot(
            replace(bot.who, is_house=at >= len(bots)),
            _wanting_snapshot(bot.files, around),
            bot.terms,
        )
        for at, bot in enumerate(match.bots)
    ]
    on_fault = "forfeit" if match.on_fault == "stop" else match.on_fault
    return replace(match, bots=require_snapshots(wanting, around), anchor=None, on_fault=on_fault)


def _wanting_snapshot(files: Files, around: Surroundings) -> Files:
    """A bare command runs in the working folder, so a snapshot may not hold what it names."""
    if files.dir and not (files.origin or files.snapshot):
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
