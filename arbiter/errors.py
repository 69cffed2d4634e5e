"""The errors that a user is meant to see. Anything else is a bug of ours."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArbiterError(Exception):
    """A message that says what happened, where, and what to do next."""

    exit_status = 1


class InputError(ArbiterError):
    """Bad usage, a bad file, or a bot that fails before the first game."""

    exit_status = 2


class HostError(ArbiterError):
    """The machine let the run down."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """The cure for a misspelt word: the nearest valid one, or else all of them."""
    choices = list(valid)
    nearest = get_close_matches(word[:100], choices, n=1)
    if nearest:
        return f"did you mean `{nearest[0]}`?"
    return f"use one of: {', '.join(choices[:30])}{', ...' if len(choices) > 30 else ''}"
