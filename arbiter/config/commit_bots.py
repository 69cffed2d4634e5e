"""The BOTs of a command line that are commits. Each is checked out, and kept as a snapshot."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from arbiter.config.names import bare_bot, name_from_file, named_apart, split_variables
from arbiter.entries.intake.commits import PREFIX, Checkout, Commit, is_commit
from arbiter.entries.intake.inbox import name_of_entry
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import with_snapshot
from arbiter.errors import InputError
from arbiter.match.model import Bot, Dropped, Match
from arbiter.text import counted


def home_of(bot: str) -> str | Path | None:
    """The folder or file that a BOT is kept in."""
    word = bare_bot(bot)
    if is_commit(word):
        return Commit.parse(word, Path.cwd()).place
    word = os.path.expanduser(word)
    return word if os.path.exists(word) else None


class CommitBots:
    """A `git:REF` with no PATH means the first BOT's folder, or else the working folder."""

    def __init__(self, bots: Sequence[str]) -> None:
        self.words = list(bots)
        """The BOTs, with each commit as a path once it is checked out."""
        self.places = list(map(bare_bot, bots))
        """Where each is today. A commit gets the terms that a match file sets for that place."""
        named = {at: word for at, word in enumerate(self.places) if is_commit(word)}
        home = (named and home_of(bots[0])) or Path.cwd()
        self._commits = {at: Commit.parse(word, home) for at, word in named.items()}
        self._copies: dict[int, Checkout] = {}

    @contextmanager
    def checked_out(self) -> Iterator[None]:
        if not self._commits:
            yield
            return
        with TemporaryDirectory(prefix="pitch-") as scratch:
            for at, commit in self._commits.items():
                copy = self._copies[at] = commit.check_out(Path(scratch, str(at)).resolve())
                env = [
                    f"{n}={shlex.quote(v)}" for n, v in split_variables(self.words[at])[0].items()
                ]
                self.words[at] = (
                    " ".join([*env, shlex.quote(str(copy.bot))]) if env else str(copy.bot)
                )
                self.places[at] = str(commit.place)
            try:
                yield
            except InputError as error:
                raise InputError(self._as_typed(str(error))) from None

    def _as_typed(self, text: str) -> str:
        """The user knows no scratch folder."""
        for at, copy in self._copies.items():
            prefix = f"{PREFIX}{self._commits[at].ref}:".replace("\\", "\\\\")
            text = re.sub(f"{re.escape(str(copy.top))}/?", prefix, text)
        return text

    def kept_in(self, match: Match) -> Match:
        """The match that was read from `words`, with nothing left in a scratch folder."""
        if not self._commits:
            return match
        around = Surroundings.of(match)
        private = [
            str(copy.top / Path(path).relative_to(self._commits[at].repository))
            for at, copy in self._copies.items()
            for path in around.private
            if Path(path).is_relative_to(self._commits[at].repository)
        ]
        around = replace(around, private=(*around.private, *private))
        bots = [self._kept(bot, around) for bot in match.bots]
        names = named_apart([bot.name for bot in bots])
        dropped = list(map(self._dropped, match.dropped))
        return match.with_bots(list(map(Bot.named, bots, names)), dropped)

    def _copy_at(self, *paths: str | None) -> int | None:
        copies = self._copies.items()
        return next((at for at, copy in copies if str(copy.bot) in paths), None)

    def _name(self, at: int) -> str:
        return name_from_file(f"{name_of_entry(self._commits[at].place)}@{self._commits[at].ref}")

    def _dropped(self, each: Dropped) -> Dropped:
        if (at := self._copy_at(each.dir)) is None:
            return each
        return replace(each, name=self._name(at), reason=self._as_typed(each.reason), dir=None)

    def _kept(self, bot: Bot, around: Surroundings) -> Bot:
        files = bot.files
        if (at := self._copy_at(files.entry_path, *files.command[:1])) is None:
            return bot
        commit, copy = self._commits[at], self._copies[at]
        if copy.folder:
            command = (f"./{copy.bot.relative_to(copy.folder)}",)
            files = replace(files, dir=str(copy.folder), command=command)
        files = files if files.snapshot else with_snapshot(files, around)
        # Its folder is one that does not exist, so that `resume` never takes it for today's files.
        folder = f"{commit.place}@{commit.ref.replace('/', '-')}"
        notes = (*copy.notes, *self._how_far_ahead(at), *files.notes)
        files = replace(files, dir=folder, origin=None, wants_snapshot=True, notes=notes)
        return bot.named(self._name(at)).with_files(files)

    def _how_far_ahead(self, at: int) -> Iterator[str]:
        commit, first = self._commits[at], self._commits.get(0)
        is_same_bot = at and os.path.realpath(self.places[0]) == str(commit.place)
        if is_same_bot and (ahead := commit.commits_beyond(first)):
            name = self._name(0) if first else name_of_entry(commit.place)
            yield (
                f"it has {counted(ahead, 'commit')} to this bot that {name} lacks. To compare your "
                "own change alone, merge or rebase first"
            )
