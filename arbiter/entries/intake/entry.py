"""From an entry, as it was handed in, to the bot in it.

A bot is the folder with a bot.yaml that is nearest the top. With no bot.yaml anywhere, it is the
one main program, or else whatever is in the one archive. Anything else is ambiguous, and is refused
with the names of the candidates.
"""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from arbiter.entries.bot_file import BOT_FILE_NAME, is_bot_file, read_bot_file
from arbiter.entries.building.repairs import needs_repairs
from arbiter.entries.contents import Allowance, contents_of, unreadable
from arbiter.entries.intake.inference import (
    evident_bots,
    main_programs,
    name_for_lone_file,
    recipe_for,
    sources_in,
)
from arbiter.entries.intake.kinds import NO_ENTRY, is_paper, kind_of
from arbiter.entries.intake.unpacking import unpack
from arbiter.entries.store import Store
from arbiter.entries.surroundings import holds_runs, is_clutter
from arbiter.errors import EntryError
from arbiter.inputs.document import PYTHON
from arbiter.match.model import Origin, Recipe
from arbiter.text import listed

_MOST_NESTED_ARCHIVES = 3
_NOT_THE_BOTS_OWN = ("node_modules", "site-packages", "target", "CMakeFiles")


@dataclass(frozen=True)
class Entry:
    """The bot that was found in an entry."""

    folder: str
    """For a bot that came packed, the path of the entry itself."""
    recipe: Recipe
    snapshot: str | None
    """Of a bot that came packed, and so has no folder to play in."""
    needs_copy: bool
    """Whether it can't play in its folder, or would write a build there that nobody asked for."""
    notes: tuple[str, ...]


def read_entry(origin: Origin, store: Store) -> Entry:
    """Raises InputError if the entry holds no bot."""
    path, given = Path(origin.path), origin.given
    if os.path.isfile(path) and not kind_of(path.name):
        raise EntryError(f"{path} can't play: {NO_ENTRY}")
    with ExitStack() as stack:
        search = _Search(path, given, store, stack)
        try:
            if origin.parts:
                folder, own = search.in_loose_files(origin.parts, str(path))
            else:
                find = search.in_folder if path.is_dir() else search.in_file
                folder, own = find(path, str(path))
        except OSError as error:
            raise unreadable(error) from None
        except RecursionError:  # from realpath
            raise EntryError(f"{path} holds too long a chain of links; leave it out") from None
        recipe, notes = given.over(own), tuple(search.notes)
        if search.is_packed:
            return Entry(str(path), recipe, store.take(folder, holds_runs), True, notes)
        needs_copy = search.is_inferred or needs_repairs(folder, recipe)
        return Entry(str(folder), recipe, None, needs_copy, notes)


class _Search:
    """`shown` is always the path that the user knows, which may lead into an archive."""

    def __init__(self, entry: Path, given: Recipe, store: Store, stack: ExitStack) -> None:
        self.notes: list[str] = []
        self.is_packed = self.is_inferred = False
        self._given, self._store, self._stack = given, store, stack
        self._allowance = Allowance(entry)
        self._archives = 0

    def in_file(self, file: Path, shown: str) -> tuple[Path, Recipe]:
        if kind_of(file.name) == "source":
            name = file.name if self._given.command else name_for_lone_file(file)
            return self.in_loose_files({str(file): name}, shown)
        self._archives += 1
        if self._archives > _MOST_NESTED_ARCHIVES:
            raise self._allowance.past(f"{_MOST_NESTED_ARCHIVES} archives inside each other")
        folder = self._new_folder()
        with self._store.writing():
            self.notes += unpack(file, shown, folder, self._allowance)
        return self.in_folder(folder, shown)

    def in_loose_files(self, names: Mapping[str, str], shown: str) -> tuple[Path, Recipe]:
        folder = self._new_folder()
        for path, name in names.items():
            self._allowance.take(os.path.getsize(path))
            with open(path, "rb") as source, self._store.writing():
                folder.mkdir(exist_ok=True)
                with (folder / name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
        if len(names) > 1:
            self.notes.append(f"its files were sent together: {listed(list(names.values()))}")
        return self.in_folder(folder, shown)

    def _new_folder(self) -> Path:
        self.is_packed = True
        return self._stack.enter_context(self._store.scratch()) / "files"

    def in_folder(self, folder: Path, shown: str) -> tuple[Path, Recipe]:
        # The top is tried first, since a folder that plays in place may be past the limits.
        if any(map(is_bot_file, os.listdir(folder))):
            return folder, self._read_bot_file(folder, shown)
        files = [path for path in contents_of(folder, _is_passed_over) if _is_file(folder / path)]
        homes = {path.parent for path in map(PurePosixPath, files) if is_bot_file(path.name)}
        tops = sorted(str(home) for home in homes if homes.isdisjoint(home.parents))
        if len(tops) > 1:
            raise _ambiguous(shown, f"each with a {BOT_FILE_NAME}", tops)
        if tops:
            outside = [path for path in files if not path.startswith(f"{tops[0]}/")]
            if others := [str(each.path) for each in evident_bots(sources_in(folder, outside))]:
                how = f"one with a {BOT_FILE_NAME}"
                raise _ambiguous(shown, how, [f"{tops[0]}/", *others])
            return self.in_folder(folder / tops[0], f"{shown}/{tops[0]}")
        wrapper = _wrapper_of(files)
        inside = [path.removeprefix(wrapper) for path in files if path.startswith(wrapper)]
        return self._without_bot_file(folder / wrapper, f"{shown}/{wrapper}".rstrip("/"), inside)

    def _read_bot_file(self, folder: Path, shown: str) -> Recipe:
        names = sorted(filter(is_bot_file, os.listdir(folder)))
        names = [BOT_FILE_NAME] if BOT_FILE_NAME in names else names
        if len(names) > 1:
            raise EntryError(f"{shown} has {listed(names)}; keep one, and call it {BOT_FILE_NAME}")
        # A link could make us read one of the host's files, and quote it in an error.
        path = Path(os.path.realpath(folder / names[0]))
        if not (path.is_file() and path.is_relative_to(folder)):
            raise EntryError(f"{shown} has no {BOT_FILE_NAME}; add one with a line `command: ...`")
        recipe, notes = read_bot_file(path, f"{shown}/{names[0]}")
        self.notes += notes
        return recipe

    def _without_bot_file(self, folder: Path, shown: str, files: list[str]) -> tuple[Path, Recipe]:
        sources = sources_in(folder, files)
        archives = [path for path in files if kind_of(path) in ("archive", "other archive")]
        if [source.language for source in sources] == ["java"] and not self._given.command:
            # Java needs the name of its class, and a browser or a course site may have changed it.
            name = name_for_lone_file(folder / sources[0].path)
            if files == [str(sources[0].path)] and sources[0].path.name != name:
                return self.in_file(folder / files[0], shown)
        if archives and not sources:
            if len(archives) > 1:
                raise _ambiguous(shown, "each in an archive", archives)
            return self.in_file(folder / archives[0], f"{shown}/{archives[0]}")
        if self._given.command:
            return folder, Recipe()
        mains = main_programs(sources)
        if len(mains) > 1:
            raise _ambiguous(shown, "each a main program", [str(main.path) for main in mains])
        if not mains:
            held = f"It holds {listed(files)}" if files else "It is empty"
            raise EntryError(
                f"{shown} has no {BOT_FILE_NAME}, and no main program in a language that is known; "
                f"add a {BOT_FILE_NAME} with a line `command: ...`. {held}"
            )
        recipe, self.is_inferred = recipe_for(mains[0], sources, files), True
        built = f", after `{self._given.over(recipe).build}`" if recipe.build else ""
        command = " ".join(word if word == PYTHON else shlex.quote(word) for word in recipe.command)
        self.notes.append(f"it has no {BOT_FILE_NAME}, so it is started with `{command}`{built}")
        if archives:
            self.notes.append(f"{listed(archives)} beside its source is not unpacked")
        return folder, recipe


def _is_passed_over(path: str) -> bool:
    name = os.path.basename(path)
    return name in _NOT_THE_BOTS_OWN or name.startswith(".") or is_clutter(path)


def _is_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _wrapper_of(files: Sequence[str]) -> str:
    """The folders around everything but papers such as a README, as a prefix that ends with /."""
    parents = [os.path.dirname(path) for path in files if not is_paper(path)]
    common = os.path.commonpath(parents) if parents else ""
    return f"{common}/" if common else ""


def _ambiguous(shown: str, how: str, candidates: Sequence[str]) -> EntryError:
    return EntryError(
        f"{shown} holds {len(candidates)} bots, {how}: {listed(candidates)}. Keep one, or put a "
        f"{BOT_FILE_NAME} at the top that says which plays"
    )
