"""The bots that an audit looks at: a run's own, those from outside, and ours to compare with."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from arbiter.config.load import load_match
from arbiter.entries.contents import contents_of, hash_of
from arbiter.entries.keeping import restore_snapshots
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import left_out_of, with_entry, with_snapshot
from arbiter.errors import InputError
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import Bot, Files, Identity, Origin, Terms
from arbiter.process.sandbox.runtimes import is_within
from arbiter.runs.folder import RunFolder
from arbiter.workshop.starters import starters


@dataclass(frozen=True, eq=False)
class Specimen:
    """One program. Only an `entrant` can be accused."""

    bot: Bot
    role: Literal["entrant", "outside", "built-in", "starter"]
    folder: Path | None = None
    """Where its files can be read, which are the `paths` in it."""
    paths: tuple[str, ...] = ()
    snapshot: str | None = None
    """The hash of those files, if it has a folder of its own."""
    received: datetime | None = None

    @property
    def name(self) -> str:
        return self.bot.name

    @property
    def owner(self) -> tuple[str, str]:
        return self.role, self.bot.plain_name

    def may_have_copied(self, other: "Specimen") -> bool:
        """Whether it matters if the two are alike. A host may list one folder with two settings."""
        mine, theirs = self.bot.files, other.bot.files
        has_one_home = self.snapshot and mine.entry_path == theirs.entry_path
        return (
            "entrant" in (self.role, other.role)
            and self.owner != other.owner
            and not (has_one_home and mine.recipe != theirs.recipe)
        )


def of_run(folder: RunFolder, around: Surroundings, note: Callable[[str], None]) -> list[Specimen]:
    """Every version, but for those whose files are lost."""
    times, found = folder.participants.times_received(), []
    for bot in (each for each in folder.match.bots if each.plain_name and not each.files.builtin):
        try:
            restore_snapshots([bot], folder.path, around)
            own = _with_files(Specimen(bot, "outside" if bot.who.is_house else "entrant"), around)
            found.append(replace(own, received=times.get(bot.name)))
        except InputError as error:
            note(f"{bot.name} is not compared: {error}")
    return found


def from_outside(words: Sequence[str], folder: RunFolder, around: Surroundings) -> list[Specimen]:
    """They are confined if any bot of the run was."""
    terms, found = usual_terms(folder), list[Specimen]()
    for word in words:
        (bot,) = load_match(None, [word], is_rehearsal=True).bots
        if bot.files.builtin:  # all of those are compared anyway
            continue
        if not (
            bot.files.origin or bot.files.snapshot or any(map(os.path.isfile, bot.files.command))
        ):
            raise InputError(f"--against: there is no folder or file `{word}`")
        needs_copy = bot.files.origin and not bot.files.snapshot
        files = with_snapshot(bot.files, around) if needs_copy else bot.files
        taken = {each.name for each in found} | folder.match.aliases().keys()
        name = f"{bot.name} ({word})" if bot.name in taken else bot.name
        outsider = Specimen(Bot(Identity(name), files, terms), "outside")
        found.append(_with_files(outsider, replace(around, match_folder=os.getcwd())))
    return found


def built_ins(terms: Terms) -> list[Specimen]:
    return [Specimen(Bot(Identity(n), Files(builtin=n), terms), "built-in") for n in BUILTINS]


def our_starters(terms: Terms, around: Surroundings) -> list[Specimen]:
    found = []
    for search in (False, True):
        for language, home in starters(search).items():
            files = with_snapshot(with_entry(Files(), Origin(str(home)), around), around)
            name = f"the {language}{' search' * search} starter"
            found.append(
                _with_files(Specimen(Bot(Identity(name), files, terms), "starter"), around)
            )
    return found


def usual_terms(folder: RunFolder) -> Terms:
    every = [bot.terms for bot in folder.match.bots if bot.plain_name]
    return next((each for each in every if each.sandbox), every[0] if every else Terms())


def _with_files(specimen: Specimen, around: Surroundings) -> Specimen:
    files = specimen.bot.files
    home = files.dir or ""
    if files.snapshot:
        folder = around.store.sources(files.snapshot)
        return replace(
            specimen, folder=folder, paths=(*contents_of(folder),), snapshot=files.snapshot
        )
    if files.origin or not is_within(around.match_folder, home):
        paths = contents_of(Path(home), left_out_of(home, files.recipe, around))
        return replace(
            specimen, folder=Path(home), paths=(*paths,), snapshot=hash_of(Path(home), paths)
        )
    # It runs among other people's files, so only those that it names are known to be its own.
    words = (*files.command, *(files.build or "").split())
    named = dict.fromkeys(each for each in words if os.path.isfile(os.path.join(home, each)))
    return replace(specimen, folder=Path(home), paths=(*named,))
