"""Starts `master`, with its effort from the environment."""

import os

from arbiter.sdk import run
from sample_bots.effort import effort

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads; a bot has one core
    from sample_bots.master.player import DEFAULT_GUESSES, Master

    master = Master(effort("PITCH_MASTER_GUESSES", DEFAULT_GUESSES, least=0))
    run(master.choose, master.choose)
