"""What the arbiter says to a bot.

A message is a tuple: its keyword, then one value a word. `spell` and `parse_message` are
inverses, and `parse_message` skips whatever a later version may add.
"""

from collections.abc import Callable, Mapping
from typing import Any

VERSION = 1
HELLO = f"hello {VERSION}\n"
QUIT = "quit\n"
NO_LIMIT_MS = 1_000_000_000
FAULT_KINDS = ("start", "timeout", "crash", "illegal", "limit")

Message = tuple[Any, ...]


def spell(message: Message) -> str:
    """The line for a message, with its LF."""
    return " ".join(map(_word, message)) + "\n"


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(value, Mapping):
        return " ".join(f"{name}={_word(setting)}" for name, setting in value.items())
    return "-"


def _numbers(word: str) -> tuple[int, ...]:
    return tuple(map(int, word.split(",")))


def _words(word: str) -> tuple[str, ...]:
    return tuple(word.split(","))


def _side(word: str) -> int | None:
    return None if word == "-" else int(word)


def _setting(word: str) -> bool | int | str:
    if word in ("true", "false"):
        return word == "true"
    return int(word) if word.isdecimal() else word


_GRAMMAR: dict[str, tuple[Callable[[str], object], ...]] = {
    "hello": (int,),
    "game": (int, int, _numbers, int),
    "hand": (int, int, _numbers, _words),
    "bid": (int, str),
    "pitcher": (int, int),
    "play": (int, str),
    "trump": (str,),
    "trick": (int,),
    "points": (_side, _side, _side, _side),
    "score": (_numbers,),
    "fault": (int, str),
    "over": (_numbers,),
    "ask": (str, str, _words, int, int),
    "quit": (),
}


def parse_message(line: str) -> Message | None:
    """The message in a line, or None for an unknown one. A broken one raises ValueError."""
    keyword, *words = line.split() or [""]
    if keyword == "rules":
        pairs = (word.split("=", 1) for word in words if "=" in word)
        return keyword, {name: _setting(value) for name, value in pairs}
    readers = _GRAMMAR.get(keyword)
    if readers is None:
        return None
    if len(words) < len(readers):
        raise ValueError(f"`{keyword}` needs {len(readers)} words after it")
    return keyword, *(read(word) for read, word in zip(readers, words, strict=False))
