"""Which bots of a match play from a snapshot, and taking those snapshots."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arbiter.entries.intake.entry import read_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import EntryError, HostError, SetupError
from arbiter.match.model import Bot, Files, Origin, Recipe
from arbiter.process.sandbox.runtimes import is_within
from arbiter.text import listed

_MOST_SCRIPT_BYTES = 2**16


def with_entry(files: Files, origin: Origin, around: Surroundings) -> Files:
    """With the folder, command and build that the entry has now. Raises InputError."""
    entry = read_entry(origin, around.store)
    wants = True if files.wants_snapshot is None and entry.needs_copy else files.wants_snapshot
    return Files(
        command=entry.recipe.command,
        build=entry.recipe.build,
        env=entry.recipe.env,
        dir=entry.folder,
        wants_snapshot=wants,
        snapshot=entry.snapshot,
        origin=origin,
        notes=entry.notes,
    )


def take_snapshots(
    bots: Sequence[Bot], around: Surroundings, warn: Callable[[str], None] = lambda message: None
) -> tuple[tuple[Bot, ...], list[SetupError]]:
    """The bots, with a snapshot for each that should have one; and those that could get none."""
    taken, failures = [], []
    in_place: dict[str, list[str]] = {}
    for bot in bots:
        files = bot.files
        builders = [other for other in bots if other.files.dir == files.dir and other.files.build]
        if _should_have_snapshot(bot, builders, around):
            try:
                files = with_snapshot(files, around)
                if builders and not files.build:  # it may run what another bot builds there
                    files = _with_build(files, builders[-1].files.build)
            except (EntryError, HostError) as error:
                if files.wants_snapshot or _clashes(files, builders):
                    if isinstance(error, HostError):
                        raise
                    failures.append(SetupError(bot.name, f"it needs a snapshot, but {error}"))
                else:
                    in_place.setdefault(str(error), []).append(bot.name)
        elif (
            bot.terms.sandbox and files.dir and not files.snapshot and files.wants_snapshot is None
        ):
            in_place.setdefault("a bot needs a `dir` of its own for one", []).append(bot.name)
        elif not files.snapshot and _clashes(files, builders):
            staying = [
                each for each in builders if not _should_have_snapshot(each, builders, around)
            ]
            if _clashes(files, staying):
                cause = "another bot builds the same program there in another way"
                advice = "Give each a `dir`" if _looks_outside(files) else "Set `snapshot: true`"
                warn(f"{bot.name} plays the last build in its folder: {cause}. {advice}")
        taken.append(bot.with_files(files))
    for cause, names in in_place.items():
        warn(f"an edit during the run would change {listed(names)}, with no snapshot: {cause}")
    return tuple(taken), failures


def require_snapshots(bots: Sequence[Bot], around: Surroundings) -> tuple[Bot, ...]:
    """As `take_snapshots`, but the first failure is raised."""
    taken, failures = take_snapshots(bots, around)
    for failure in failures:
        raise failure
    return taken


def _should_have_snapshot(bot: Bot, builders: list[Bot], around: Surroundings) -> bool:
    """`builders` are the bots that build in its folder."""
    files, is_confined = bot.files, bot.terms.sandbox
    if files.dir is None or files.snapshot:
        return False
    if files.wants_snapshot is not None:
        return files.wants_snapshot
    if _looks_outside(files) and not is_confined:
        return False
    has_own_folder = files.origin is not None or not is_within(around.match_folder, files.dir)
    builds_differ = len({_way_to_build(each.files) for each in builders}) > 1
    return (has_own_folder and (is_confined or builds_differ)) or _clashes(files, builders)


def _looks_outside(files: Files) -> bool:
    """Whether its settings name a path such as ../lib, which a snapshot would lack."""
    return any("../" in text for text in (*files.command, files.build or "", *files.env.values()))


def _clashes(files: Files, builders: list[Bot]) -> bool:
    """Whether another build would take the place of this bot's program."""
    return bool(files.build) and any(
        other.command[0] == files.command[0] and _way_to_build(other) != _way_to_build(files)
        for other in (each.files for each in builders)
    )


def _way_to_build(files: Files) -> tuple[object, ...]:
    return files.build, *sorted(files.env.items())


def _with_build(files: Files, build: str | None) -> Files:
    origin = files.origin and replace(files.origin, given=replace(files.origin.given, build=build))
    return replace(files, build=build, origin=origin)


def with_snapshot(files: Files, around: Surroundings) -> Files:
    """With a snapshot of the folder as it is now."""
    assert files.dir is not None
    snapshot = around.store.take(Path(files.dir), left_out_of(files.dir, files.recipe, around))
    return replace(files, snapshot=snapshot)


def left_out_of(folder: str, recipe: Recipe, around: Surroundings) -> Callable[[str], bool]:
    """Tells which paths are no part of the folder's snapshot."""
    is_foreign, unused = around.foreign_to(folder), _unused_environments(recipe, Path(folder))
    return lambda path: path in unused or is_foreign(path)


def _unused_environments(recipe: Recipe, folder: Path) -> set[str]:
    """The virtual environments at its top that neither its settings nor their scripts name."""
    unused = [path.parent for path in folder.glob("*/pyvenv.cfg")]
    settings = " ".join((*recipe.command, recipe.build or "", *recipe.env.values()))
    texts = [os.fsencode(settings)]
    for name in (*recipe.command, *settings.split(), "Makefile") if unused else ():
        with suppress(OSError):
            if (script := folder / name).is_file() and script.resolve().is_relative_to(folder):
                with script.open("rb") as file:
                    texts.append(file.read(_MOST_SCRIPT_BYTES))
    return {str(each) for each in unused if all(os.fsencode(each.name) not in t for t in texts)}


def read_again(files: Files, around: Surroundings) -> Files:
    """The files of a stored bot, as its entry has them now. If that is gone, nothing changes."""
    if not os.path.exists(files.entry_path or ""):
        return files
    now = with_entry(files, files.origin, around) if files.origin else replace(files, snapshot=None)
    if not now.snapshot and (files.snapshot or now.wants_snapshot):
        now = with_snapshot(now, around)
    return now
