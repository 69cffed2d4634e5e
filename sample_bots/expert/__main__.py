"""Starts `expert`, with its effort from the environment."""

import os
import sys

from arbiter.sdk import run
from sample_bots.expert.player import DEFAULT_SIMULATIONS, Expert

VARIABLE = "PITCH_EXPERT_SIMULATIONS"
MOST_DIGITS = 9


def simulations() -> int:
    text = os.environ.get(VARIABLE, str(DEFAULT_SIMULATIONS)).strip()
    if not (text.isdecimal() and len(text) <= MOST_DIGITS and int(text) > 0):
        sys.exit(
            f"expert: {VARIABLE} is {text[:40]!r}, but must be a whole number of simulations a "
            f"decision, from 1 to {'9' * MOST_DIGITS}. Unset it to get {DEFAULT_SIMULATIONS}."
        )
    return int(text)


if __name__ == "__main__":
    expert = Expert(simulations())
    run(expert.bid, expert.play)
