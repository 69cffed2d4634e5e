"""The `new` command: copy a starter bot into a folder.

A language is a folder of sample_bots/starters. Either the whole starter is written or none of it,
and nothing is ever written over.
"""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arbiter.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from importlib.resources.abc import Traversable

# Spelling alone would not suggest the right language for these.
_OTHER_NAMES = {
    "bash": "shell",
    "c++": "cpp",
    "golang": "go",
    "js": "javascript",
    "node": "javascript",
    "py": "python",
    "sh": "shell",
}
_OPPONENTS = ("greedy", "random")  # already in every starter's match.yaml


class _ListsLanguages(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Languages"):
            formatter.write_text(", ".join(_starters()))


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [language for language in _starters() if language.startswith(typed.lower())]


@click.command(cls=_ListsLanguages)
@click.argument("language", shell_complete=_complete)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def new(language: str, folder: Path) -> None:
    """Write a starter bot in LANGUAGE into DIR.

    It comes with a match.yaml that builds it and plays it against the built-in bots. No file is
    ever written over.

    \b
    Example:
      arbiter new python mybot
    """
    starter = _starter(language)
    if not str(folder).isprintable():
        raise InputError(
            f"{str(folder)!r} has a character that can't be shown. Choose another DIR."
        )
    try:
        files = dict(_files(starter, folder))
        match = folder / "match.yaml"
        files[match] = files[match].replace(b"name: mybot", f"name: {_name(folder)}".encode())
        _write(files)
    except OSError as error:
        raise InputError(
            f"Can't write {error.filename or folder}: {error.strerror}. Choose another DIR."
        ) from error
    click.echo(f"Wrote a {starter.name} bot in {folder}; its README.md says what to edit. Try:\n")
    if folder != Path():
        # `cd` would read a leading dash as an option.
        prefix = "./" if str(folder).startswith("-") else ""
        click.echo(f"  cd {shlex.quote(f'{prefix}{folder}')}")
    click.echo("  arbiter run match.yaml\n  arbiter check .")


def _entries(folder: Traversable) -> list[Traversable]:
    entries = (entry for entry in folder.iterdir() if entry.name != "__pycache__")
    return sorted(entries, key=lambda entry: entry.name)


def _starters() -> dict[str, Traversable]:
    from importlib.resources import files

    entries = _entries(files("sample_bots") / "starters")
    return {entry.name: entry for entry in entries if entry.is_dir()}


def _starter(language: str) -> Traversable:
    from difflib import get_close_matches

    starters = _starters()
    wanted = language.lower()
    if wanted in starters:
        return starters[wanted]
    nearest = get_close_matches(_OTHER_NAMES.get(wanted, wanted), starters, n=1)
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    raise click.BadParameter(
        f"there is no starter for {language!r}.{hint} Choose from {', '.join(starters)}.",
        param_hint="LANGUAGE",
    )


def _files(source: Traversable, target: Path) -> Iterator[tuple[Path, bytes]]:
    for entry in _entries(source):
        if entry.is_dir():
            yield from _files(entry, target / entry.name)
        else:
            yield target / entry.name, entry.read_bytes()


def _name(folder: Path) -> str:
    """The bot's name, as a quoted YAML string."""
    last = Path(os.path.realpath(folder)).name  # Path.resolve raises on a loop of links
    name = "".join(filter(str.isprintable, last)).strip() or "mybot"
    if name in _OPPONENTS:
        name = f"my-{name}"
    return "'" + name.replace("'", "''") + "'"


def _write(files: dict[Path, bytes]) -> None:
    taken = [str(path) for path in files if os.path.lexists(path)]
    if taken:
        raise InputError(
            f"Nothing was written, so as to keep {', '.join(taken)}. "
            "Choose another DIR, or move what already exists."
        )
    written = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                written.append(path)
                file.write(content)
    except OSError:
        # Half a starter would make the next try refuse.
        for path in written:
            path.unlink()
        raise
