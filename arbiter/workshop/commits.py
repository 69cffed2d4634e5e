"""A bot as it was at a commit: `git:REF` or `git:REF:PATH`."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from arbiter.entries.intake.kinds import NO_ENTRY, kind_of
from arbiter.entries.repairs import is_program
from arbiter.errors import InputError

PREFIX = "git:"

# Git gives these to its hooks. With them it would take any folder for the top of the repository.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_PLAIN_INDEX = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")


class Checkout(NamedTuple):
    """The files of a commit, in a scratch folder."""

    top: Path
    """What stands for the top of the repository."""
    bot: Path
    short_hash: str
    folder: Path | None = None
    """For a program that is started as it is: the folder that it runs in."""


class Commit(NamedTuple):
    """A folder or file of a repository, at one revision."""

    repository: Path
    ref: str
    path: str
    """From the top of the repository. It is empty for the top itself."""
    may_be_program: bool
    """Whether an executable file is started as it is, and not read as a single source file."""

    @classmethod
    def parse(cls, word: str, near: str | Path) -> "Commit":
        """`near` is the bot's own folder or file, which a word without a PATH means.

        If it is text, as it was typed, then `./bot.py` is a program here as it is there.
        """
        ref, has_path, path = word.removeprefix(PREFIX).partition(":")
        if not ref or ref.startswith("-"):
            raise InputError(f"`{word}` names no commit; write it as git:HEAD or git:v1:bots/mine")
        is_typed_as_program = not has_path and isinstance(near, str) and "/" in near
        is_relative = path.split("/")[0] in (".", "..")
        near = Path(os.path.realpath(path if is_relative else near))
        inside = next(each for each in (near, *near.parents) if os.path.isdir(each))
        top = _git(inside, "rev-parse", "--show-toplevel")
        if top is None:
            raise InputError(
                f"{near} is not in a git repository, so there is no `{word}` to play against. "
                "Commit the old version, or give a copy of it as OLD"
            )
        repository = Path(os.fsdecode(top.rstrip(b"\n")))
        if is_relative or not has_path:
            path = os.path.relpath(near, repository)
        path = os.path.normpath(path)
        if os.path.isabs(path) or path.split("/")[0] == "..":
            raise InputError(f"`{word}`: write PATH from the top of the repository, {repository}")
        may_be_program = is_typed_as_program or not kind_of(path)
        return cls(repository, ref, "" if path == "." else path, may_be_program)

    @property
    def place(self) -> Path:
        return self.repository / self.path

    def check_out(self, scratch: Path) -> Checkout:
        """Write its files into an empty folder. The repository and its index are not touched."""
        short_hash, top = self._short_hash(), scratch / "files" / self.repository.name
        name, bot = f"{self.ref}:{self.path}", top / self.path
        if _git(self.repository, "cat-file", "-t", name) not in (b"tree\n", b"blob\n"):
            raise InputError(f"the commit `{self.ref}` has no {self.path}; commit it first")
        top.mkdir(parents=True)
        self._write(self.path, top, scratch / "index")
        if bot.is_symlink():
            raise InputError(f"{PREFIX}{name} is a link; give the PATH that it leads to")
        if bot.is_file() and self.may_be_program and is_program(bot):
            here = Path.cwd()
            is_around = here.is_relative_to(self.repository) and here in self.place.parents
            folder = (here if is_around else self.place.parent).relative_to(self.repository)
            self._write(str(folder), top, scratch / "index")
            return Checkout(top, bot, short_hash, top / folder)
        if bot.is_file():
            if not kind_of(bot.name):
                raise InputError(f"{PREFIX}{name} can't play: {NO_ENTRY}")
            bot.chmod(0o644)
        return Checkout(top, bot, short_hash)

    def _short_hash(self) -> str:
        found = _git(self.repository, "rev-parse", "--verify", "--short", f"{self.ref}^{{commit}}")
        if found is not None:
            return found.decode().strip()
        if _git(self.repository, "rev-parse", "--verify", "HEAD") is None:
            raise InputError(f"{self.repository} has no commit yet; commit the old version first")
        is_shallow = _git(self.repository, "rev-parse", "--is-shallow-repository") == b"true\n"
        advice = "Check the name, or fetch it"
        if is_shallow:
            advice += ": this is a shallow clone, which may hold only the latest commit"
        raise InputError(f"{self.repository} has no commit `{self.ref}`. {advice}")

    def _write(self, path: str, top: Path, index: Path) -> None:
        """The index has the whole commit, so that each .gitattributes applies as it did then."""

        def git(*words: str, given: bytes = b"") -> bytes:
            done = _git(self.repository, *_PLAIN_INDEX, *words, given=given, index=index)
            if done is None:
                name = f"{self.ref}:{self.path}"
                raise InputError(
                    f"git can't read {name} in {self.repository}; try `git show {name}`"
                )
            return done

        git("read-tree", self.ref)
        files = git("--literal-pathspecs", "ls-files", "-z", "--", path or ".")
        git("checkout-index", "--force", "-z", "--stdin", f"--prefix={top}/", given=files)


def _git(folder: Path, *words: str, given: bytes = b"", index: Path | None = None) -> bytes | None:
    """Its output, or None if it fails."""
    env = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    env |= {"LC_ALL": "C"} | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(
            ["git", "-C", folder, *words],
            input=given,
            capture_output=True,
            env=env,
            check=False,
        )
    except FileNotFoundError:
        raise InputError("git is not installed; install it, or give a folder as OLD") from None
    if b"dubious ownership" in done.stderr:  # common in CI, and git's own message has the cure
        raise InputError(done.stderr.decode(errors="replace").strip())
    return done.stdout if done.returncode == 0 else None
