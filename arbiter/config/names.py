"""The default names of bots, and the variables that may stand before a bare BOT."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from arbiter.match.model import MAX_NAME
from arbiter.text import is_printable

_LAUNCHER = re.compile(r"\{python\}|(python|pypy)[\d.]*|node|deno|java|(ba|da|z)?sh|ruby|perl|env")
_VARIABLE = re.compile(
    r"""\s*([A-Za-z_]\w*)=((?:[^\s'"\\]|'[^']*'|"[^"\\]*")*)\s+(?=\S)""", re.ASCII
)


def split_variables(word: str) -> tuple[dict[str, str], str]:
    """The settings such as X=1 at the start of a command line, and the rest of the line."""
    env = {}
    while found := _VARIABLE.match(word):
        env[found[1]], word = "".join(shlex.split(found[2])), word[found.end() :]
    return env, word


def bare_bot(word: str) -> str:
    """A BOT without its variables, and then without the quotes of a path that follows them."""
    env, rest = split_variables(word)
    if os.path.exists(word) or not env:
        return word
    with suppress(ValueError):  # an open quote, or several words
        (rest,) = shlex.split(rest)
    return rest


def name_from_file(name: str) -> str:
    """A file's name may hold anything, but a bot's or a match's must be printable."""
    return "".join(c if is_printable(c) else "?" for c in name)[:MAX_NAME]


def named_apart(names: Sequence[str]) -> list[str]:
    """One that repeats gets -2, -3."""
    taken: dict[str, None] = {}
    for name in names:
        tries = (f"{name}-{repeat}" if repeat > 1 else name for repeat in count(1))
        taken[next(each for each in tries if each not in taken)] = None
    return list(taken)


def name_of_command(command: tuple[str, ...]) -> str:
    """The script or program that a command runs, without its folder and ending."""
    for word in command:
        name = Path(word).name
        if re.fullmatch(r"[^-=\n][^=\n]*", name) and not _LAUNCHER.fullmatch(name):
            return " ".join(Path(name).stem.split())[:40] or "bot"
    return Path(command[0]).name.strip("{}")[:40] or "bot"
