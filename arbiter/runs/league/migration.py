"""Version 1 of league.json, which recorded no submissions and no times."""

import hashlib
import os
import re
from typing import Any

import msgspec

from arbiter.match.model import Bot, Dropped
from arbiter.runs.league.submissions import Activation, Submission
from arbiter.runs.stored.encoding import nested_bots

_PERSON = re.compile(r"(.*), id (.*)", re.S)


class _Version1(msgspec.Struct):
    versions: list[dict[str, Any]] = []
    broken: list[Dropped] = []
    senders: dict[str, str] = {}
    match_file: str = ""


def from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    old = msgspec.convert(stored, _Version1)
    bots = msgspec.convert(nested_bots(old.versions), list[Bot])
    submissions = [
        Submission(
            _id_of(bot.name), bot.plain_name, None,
            bot.files.builtin or os.path.basename(bot.files.entry_path or ""),
            state="accepted", version=bot.who.version,
        )
        for bot in bots
    ] + [
        Submission(
            _id_of(each.name), each.name, None, os.path.basename(each.dir or ""),
            detail=each.reason, cause="broken",
        )
        for each in old.broken
    ]  # fmt: skip
    activations = [Activation(bot.plain_name, bot.who.version, None) for bot in bots]
    retired = {bot.plain_name for bot in bots} - {b.plain_name for b in bots if b.who.is_active}
    activations += [Activation(name, None, None) for name in sorted(retired)]
    folder = os.path.dirname(old.match_file)
    senders = {name: _sender(text, folder) for name, text in old.senders.items()}
    people = {name: found for name, text in senders.items() if (found := _PERSON.fullmatch(text))}
    return {
        **{key: value for key, value in stored.items() if key != "seen"},
        "seen_by_version_1": stored.get("seen", {}),
        "submissions": msgspec.to_builtins(submissions),
        "activations": msgspec.to_builtins(activations),
        "senders": senders,
        "members": {name: [{"id": found[2], "name": name}] for name, found in people.items()},
        "class_lists": sorted({found[1] for found in people.values()}),
    }


def _id_of(name: str) -> str:
    """It must be the same each time that the old file is read."""
    return hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:12]


def _sender(text: str, folder: str) -> str:
    """Its path was relative to the match file, which may now be replaced by one elsewhere."""
    if person := _PERSON.fullmatch(text):
        roster = os.path.realpath(os.path.join(folder, os.path.expanduser(person[1])))
        return f"{roster}, id {person[2]}"
    return os.path.normpath(os.path.join(folder, text))
