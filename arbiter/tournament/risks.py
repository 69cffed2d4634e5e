"""Warnings about ways in which a bot could learn the cards, or read a rival's files."""

import os
from collections.abc import Callable, Sequence

from arbiter.match.model import Bot, Match
from arbiter.text import listed


def warn_of_weak_sandbox(match: Match, bots: Sequence[Bot], warn: Callable[[str], None]) -> None:
    warn_of_open_seal(match.sealed, bots, warn)
    if not any(bot.terms.sandbox for bot in bots):
        return
    if match.seed is not None and (len(match.seed) < 20 or len(set(match.seed)) < 8):
        warn(
            "the seed is short enough to guess, and a bot that guesses it knows every card; "
            "for a contest, leave `seed` out"
        )
    sharing: dict[tuple[str, str | None], list[Bot]] = {}
    for bot in bots:
        if bot.files.dir:
            sharing.setdefault((bot.files.dir, bot.files.snapshot), []).append(bot)
    for (folder, _), own in sharing.items():
        if len({bot.files.command for bot in own}) > 1 and any(bot.terms.sandbox for bot in own):
            names = ", ".join(bot.name for bot in own)
            warn(f"{names} share the folder {folder} and can read each other; give each a `dir`")


def warn_of_open_seal(seal: str | None, bots: Sequence[Bot], warn: Callable[[str], None]) -> None:
    if seal is None:
        return
    if unconfined := [bot.name for bot in bots if not bot.terms.sandbox]:
        warn(
            f"the draw is sealed, but {listed(unconfined)} can read the seal, and so know every "
            "card; `sandbox: true` prevents that"
        )
    if os.path.isfile(seal) and os.stat(seal).st_mode & 0o044:
        warn(f"other users can read the seal {seal}; `chmod 600` prevents that")
