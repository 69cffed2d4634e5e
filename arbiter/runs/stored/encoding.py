"""What the JSON files of a run folder share: versions, strict keys, and the shape of a bot."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import msgspec

from arbiter.errors import InputError, SettingError
from arbiter.match.model import Files, Identity, Terms

_PARTS = {"who": Identity, "files": Files, "terms": Terms}
_PART_OF = {each.name: part for part, kind in _PARTS.items() for each in fields(kind)}


class NewerFileError(InputError):
    """A later release wrote this file."""


class _Version(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


@contextmanager
def opening(file: Path) -> Iterator[None]:
    """Turn a failure to read or decode a file of a run folder into a message."""
    try:
        yield
    except NewerFileError as error:
        raise NewerFileError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: can't read it: {error.strerror}") from None
    except (ValueError, SettingError, RecursionError) as error:
        raise InputError(
            f"{file}: this file is damaged ({error}); restore it, or upgrade if a newer "
            "pitch-arbiter wrote it. Each transcript can still be read alone"
        ) from None


def decoded_json(content: bytes, newest_version: int, **types: Any) -> dict[str, Any]:
    """A long list is read five times as fast if its key has a type. It must still be converted."""
    try:
        parts = msgspec.json.decode(content, type=dict[str, msgspec.Raw]).items()
        stored = {key: msgspec.json.decode(text, type=types.get(key, Any)) for key, text in parts}
    except ValueError:  # unlike msgspec's reader, this one takes paths that are not UTF-8
        stored = json.loads(content)
    if msgspec.convert(stored, _Version).version > newest_version:
        raise NewerFileError("a newer pitch-arbiter wrote this; upgrade to read it")
    return stored


def flat_bots(bots: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A stored bot is one object, with the fields of all three parts of a `Bot`."""
    return [{key: value for part in bot.values() for key, value in part.items()} for bot in bots]


def nested_bots(stored: object) -> list[dict[str, Any]]:
    """The reverse of `flat_bots`."""
    bots = []
    for flat in msgspec.convert(stored, list[dict[str, Any]]):
        bots.append(bot := {part: dict[str, Any]() for part in _PARTS})
        for key, value in flat.items():
            if key not in _PART_OF:
                raise _unknown(key)
            bot[_PART_OF[key]][key] = value
    return bots


def _unknown(key: str) -> ValueError:
    return ValueError(f"`{key[:60]}` is an unknown key")


def refuse_unknown_keys(stored: object, understood: Any) -> None:
    """msgspec skips them in a dataclass, and then a damaged key would silently mean a default."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            if key not in understood:
                raise _unknown(key)
            if value != understood[key]:
                refuse_unknown_keys(value, understood[key])
    elif isinstance(stored, list):
        for value, known in zip(stored, understood, strict=True):
            refuse_unknown_keys(value, known)
