"""The parameters of `tune`, as they are typed or listed in a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from arbiter.entries.contents import contents_of
from arbiter.entries.store import Store
from arbiter.errors import InputError, SettingError
from arbiter.files import start_of
from arbiter.formats.tuning import Parameter
from arbiter.inputs.text import read_text
from arbiter.match.model import Files

_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*"
_PARAMETER = re.compile(rf"\s*([^=]*?)\s*={_NUMBER}:{_NUMBER}:{_NUMBER}", re.ASCII)
_LARGEST_SEARCHED = 2**24


def read_parameters(words: Sequence[str], file: Path | None = None) -> list[Parameter]:
    """The file has one on each line, and `#` starts a comment."""
    parameters = [_parameter(word, "--param") for word in words]
    for number, line in enumerate(read_text(file, 1).splitlines() if file else (), 1):
        if word := line.partition("#")[0].strip():
            parameters.append(_parameter(word, f"{file}, line {number}:"))
    if not parameters:
        where = f"{file} has no parameter" if file else "give --param, or --params FILE"
        raise InputError(f"{where}; write one as NAME=START:LOW:HIGH")
    return parameters


def _parameter(word: str, place: str) -> Parameter:
    plain = " ".join(word.replace("\N{MINUS SIGN}", "-").split())
    if not (found := _PARAMETER.fullmatch(plain[:1000])):
        raise InputError(
            f"{place} `{word[:80]}`: write NAME=START:LOW:HIGH, as in MARGIN=0.1:-1:1.5"
        )
    name, *numbers = found.groups()
    is_whole = all(number.lstrip("+-").isdigit() for number in numbers)
    start, low, high = map(float, numbers)
    try:
        return Parameter(name, start, low, high, is_whole)
    except SettingError as error:
        raise InputError(f"{place} `{word[:80]}`: {error}") from None


def never_named(parameters: Sequence[Parameter], files: Files) -> list[str]:
    """Those that are in none of the bot's files. A bot may make up names such as W1 and W2."""
    if files.snapshot is None:
        return []
    top = Store.of_user().sources(files.snapshot)
    stems = {each.name: each.name.rstrip("0123456789_").lower().encode() for each in parameters}
    for path in contents_of(top):
        if not (top / path).is_symlink():
            text = (start_of(top / path, _LARGEST_SEARCHED) or b"").lower()
            stems = {name: stem for name, stem in stems.items() if stem not in text}
    settings = " ".join([*files.command, files.build or ""])
    return [name for name in stems if name not in settings]
