"""Bots as entrants of a match. The match's other bots and its deals need not be on this machine."""

from dataclasses import replace
from pathlib import Path

from arbiter.config.load import load_match
from arbiter.match.model import Bot, Match


def entered(bot: str | None, path: Path | None, is_confined: bool = True) -> Match:
    """The match with that bot alone, or else with all its own.

    One whose entry can't be read is in `dropped`.
    """
    bots = [] if bot is None else [bot]
    match = load_match(path, bots, {"deals": "none"}, skip_broken=True, is_rehearsal=True)
    return match if is_confined else replace(match, bots=tuple(map(unconfined, match.bots)))


def unconfined(bot: Bot) -> Bot:
    """For a machine with no sandbox. An entry that would play from a snapshot still does."""
    files = bot.files
    if bot.terms.sandbox and files.origin and files.wants_snapshot is None:
        files = replace(files, wants_snapshot=True)
    return Bot(bot.who, files, replace(bot.terms, sandbox=False))
