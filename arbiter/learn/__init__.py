"""Learning to play Auction Pitch: environments, data for imitation, and a way back to a bot.

One encoder serves all three, so a model sees the same numbers in training and in a contest. The
environments need the extra `learn`. docs/learning.md is the manual.
"""

from arbiter.learn.builtins import builtin
from arbiter.learn.encoding import LAYOUT, MOVES, OBSERVATION_VERSION, encode, run_policy
from arbiter.learn.environments import env, gym_env, vector_env
from arbiter.learn.imitation import arrays

__all__ = [
    "LAYOUT",
    "MOVES",
    "OBSERVATION_VERSION",
    "arrays",
    "builtin",
    "encode",
    "env",
    "gym_env",
    "run_policy",
    "vector_env",
]
