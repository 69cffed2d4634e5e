"""A bot as it was at a commit: `git:REF` or `git:REF:PATH`."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path, PurePath
from typing import NamedTuple

from arbiter.entries.building.outputs import is_compiled, is_in_tools_folder
from arbiter.entries.building.repairs import is_program
from arbiter.entries.contents import contents_of, is_litter
from arbiter.entries.intake.kinds import NO_ENTRY, kind_of
from arbiter.entries.surroundings import is_clutter
from arbiter.errors import InputError
from arbiter.files import start_of
from arbiter.text import listed

PREFIX = "git:"

# Git gives these to its hooks. With them it would take any folder for the top of the repository.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_PLAIN_INDEX = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
_LITERAL = "--literal-pathspecs"
_SUBMODULE = "160000"
_LFS = b"version https://git-lfs"
_FETCH = "Run `git submodule update --init --recursive` at that commit"
# A ref may hold a colon in braces, as in HEAD@{2027-01-01 10:00}, or begin with one: `:/a message`.
_REF_AND_PATH = re.compile(r"(:/.*|(?:\{[^}]*\}|[^:{])*)(?:(:)(.*))?", re.S)


def is_commit(word: str) -> bool:
    return word.startswith(PREFIX) and not os.path.exists(word)


class Checkout(NamedTuple):
    """The files of a commit, in a scratch folder."""

    top: Path
    """What stands for the top of the repository."""
    bot: Path
    notes: list[str]
    """Which commit it is, and what it lacks."""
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
        found = _REF_AND_PATH.fullmatch(word.removeprefix(PREFIX))
        ref, has_path, path = found.groups("") if found else ("", "", "")
        if not ref or ref.startswith("-"):
            raise InputError(f"`{word}` names no commit; write it as git:HEAD or git:v1:bots/mine")
        is_typed_as_program = not has_path and isinstance(near, str) and "/" in near
        is_relative = path.split("/")[0] in (".", "..")
        near = Path(os.path.realpath(path if is_relative else near))
        inside = next(each for each in (near, *near.parents) if os.path.isdir(each))
        if not (top := _line(inside, "rev-parse", "--show-toplevel")):
            raise InputError(
                f"{near} is not in a git repository, so there is no `{word}`. "
                "Commit the old version, or give a copy of it"
            )
        repository = Path(top)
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
        hash, top = self._hash(), scratch / "files" / self.repository.name
        name, bot, folder = f"{self.ref}:{self.path}", top / self.path, None
        absent = self._write(hash, self.path, top)
        if not os.path.lexists(bot):
            advice = f"its submodule is not at hand. {_FETCH}" if absent else "commit it first"
            raise InputError(f"the commit `{self.ref}` has no {self.path}; {advice}")
        if bot.is_symlink():
            raise InputError(f"{PREFIX}{name} is a link; give the PATH that it leads to")
        if bot.is_file() and self.may_be_program and is_program(bot):
            here = Path.cwd()
            is_around = here.is_relative_to(self.repository) and here in self.place.parents
            folder = top / (here if is_around else self.place.parent).relative_to(self.repository)
            absent = self._write(hash, str(folder.relative_to(top)), top)
        elif bot.is_file():
            if not kind_of(bot.name):
                raise InputError(f"{PREFIX}{name} can't play: {NO_ENTRY}")
            bot.chmod(0o644)
        short = _line(self.repository, "rev-parse", "--short", hash)
        notes = [f"it is commit {short}", *self._what_it_lacks(top, folder or bot, absent)]
        return Checkout(top, bot, notes, folder)

    def commits_beyond(self, other: "Commit | None") -> int:
        """How many commits to the bot it has that the other lacks. None is the working folder."""
        span = f"{other._hash() if other else 'HEAD'}..{self._hash()}"
        count = _line(
            self.repository, _LITERAL, "rev-list", "--count", span, "--", self.path or "."
        )
        return int(count or 0)

    def _hash(self) -> str:
        # In two steps, since `:/words` takes all that follows it.
        found = _line(self.repository, "rev-parse", "--verify", self.ref)
        if found := found and _line(
            self.repository, "rev-parse", "--verify", f"{found}^{{commit}}"
        ):
            return found
        if not _line(self.repository, "rev-parse", "--verify", "HEAD"):
            raise InputError(f"{self.repository} has no commit yet; commit the old version first")
        advice = "Check the name, or fetch it"
        if _line(self.repository, "rev-parse", "--is-shallow-repository") == "true":
            advice += ": this is a shallow clone, which may hold only the latest commit"
        raise InputError(f"{self.repository} has no commit `{self.ref}`. {advice}")

    def _write(self, hash: str, path: str, top: Path) -> list[str]:
        """Returns the submodules that are not at hand."""
        database = Path(_line(self.repository, "rev-parse", "--absolute-git-dir"))
        try:
            absent = _write_tree(database, self.repository, hash, PurePath(path), top)
        except OSError:
            name = f"{self.ref}:{self.path}"
            raise InputError(
                f"git can't read {name} in {self.repository}; try `git show {name}`"
            ) from None
        return [str(each.relative_to(top)) for each in absent]

    def _what_it_lacks(self, top: Path, bot: Path, submodules: list[str]) -> Iterator[str]:
        if submodules:
            yield f"it lacks the submodule {listed(submodules)}, which is not at hand. {_FETCH}"
        if not bot.is_dir():
            return
        if pointers := [p for p in contents_of(bot) if start_of(bot / p, len(_LFS)) == _LFS]:
            yield f"it lacks the contents of {listed(pointers)}. Install Git LFS, and fetch them"
        here = self.repository / bot.relative_to(top)
        words = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        ignored = [
            path
            for path in _names(_git(here, *words) or b"")
            if not (
                os.path.lexists(bot / path) or path.startswith("../") or _is_no_input(here, path)
            )
        ]
        if ignored:
            yield f"it lacks what git ignores: {listed(ignored)}"


def _is_no_input(top: Path, path: str) -> bool:
    file = top / path
    if is_litter(file.name) or is_clutter(str(file)) or is_in_tools_folder(top, path):
        return True
    return is_compiled(file) and file.suffix not in (".so", ".a", ".jar")


def _write_tree(database: Path, working: Path, hash: str, path: PurePath, top: Path) -> list[Path]:
    """Write that path of a commit below `top`. Returns the submodules that are not at hand.

    Git takes `top` for its working folder, so the commit's own .gitattributes apply.
    """
    top.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_DIR": database, "GIT_WORK_TREE": top, "GIT_INDEX_FILE": Path(scratch, "index")}

        def git(*words: str, given: bytes = b"") -> bytes:
            if (done := _git(top, *_PLAIN_INDEX, *words, given=given, env=env)) is None:
                raise OSError(words[0])
            return done

        git("read-tree", hash)
        files = git(_LITERAL, "ls-files", "-z", "--", str(path))
        git("checkout-index", "--force", "-z", "--stdin", given=files)
        rows = (row.split(None, 3) for row in _names(git("ls-files", "-z", "--stage")))
        links = {PurePath(name): own for mode, own, _, name in rows if mode == _SUBMODULE}
    absent = []
    for name, own in links.items():
        if name.is_relative_to(path) or path.is_relative_to(name):
            inside = path.relative_to(name) if path.is_relative_to(name) else PurePath()
            if home := _database_with(own, working / name, database):
                absent += _write_tree(home, working / name, own, inside, top / name)
            else:
                absent.append(top / name)
    return absent


def _database_with(hash: str, working: Path, outer: Path) -> Path | None:
    """That of a submodule. One that has been moved or removed since is still in the outer one."""
    shared = outer / _line(outer, "--git-dir=.", "--work-tree=.", "rev-parse", "--git-common-dir")
    kept = (head.parent for each in {outer, shared} for head in each.glob("modules/**/HEAD"))
    for place in chain([working / ".git"], kept):
        words = (f"--git-dir={place}", "--work-tree=.", "cat-file", "-e", f"{hash}^{{commit}}")
        if _git(outer, *words) is not None:
            return place
    return None


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _line(folder: Path, *words: str) -> str:
    """It is empty if git fails."""
    return os.fsdecode(_git(folder, *words) or b"").removesuffix("\n")


def _git(
    folder: Path, *words: str, given: bytes = b"", env: Mapping[str, Path] | None = None
) -> bytes | None:
    """Its output, or None if it fails."""
    usual = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *words],
            input=given,
            capture_output=True,
            env={**usual, "LC_ALL": "C", **{name: str(path) for name, path in (env or {}).items()}},
            check=False,
        )
    except FileNotFoundError:
        raise InputError("git is not installed; install it, or give the bot's folder") from None
    if b"dubious ownership" in done.stderr:  # common in CI, and git's own message has the cure
        raise InputError(done.stderr.decode(errors="replace").strip())
    return done.stdout if done.returncode == 0 else None
