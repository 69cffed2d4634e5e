"""The effort of the built-in bots that search: how it is set, and what they say if it is cut."""

import os
import sys

CUT_SHORT = "the clock cut the search short"
"""The end of a remark. The arbiter counts these, and knows the same words."""

_MOST_DIGITS = 9


def effort(variable: str, default: int, least: int) -> int:
    """From a variable such as PITCH_EXPERT_SIMULATIONS. A wrong value ends the bot."""
    _, bot, unit = variable.lower().split("_")
    text = os.environ.get(variable, str(default)).strip()
    if not (text.isdecimal() and len(text) <= _MOST_DIGITS and int(text) >= least):
        sys.exit(
            f"{bot}: {variable} is {text[:40]!r}, but must be a whole number of {unit} a "
            f"decision, from {least} to {'9' * _MOST_DIGITS}. Unset it to get {default}."
        )
    return int(text)
