"""`python -m arbiter`."""

import os
import sys

# Python puts the current folder first, where a user's protocol.py or random.py would shadow ours.
if not sys.flags.safe_path and not os.path.exists(os.path.join(sys.path[0], "arbiter", "cli")):
    del sys.path[0]

from arbiter.cli.main import main

main()
