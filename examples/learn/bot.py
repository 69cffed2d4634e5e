"""Plays the option that the network in weights.npz likes best. Training writes that file."""

import numpy as np
from features import describe_options

from arbiter.learn import run_policy

weights = dict(np.load("weights.npz"))


def policy(seen):
    _, actions, features = describe_options(seen["observation"][None], seen["action_mask"][None])
    hidden = np.maximum(features @ weights["inner"] + weights["bias"], 0)
    return actions[(hidden @ weights["outer"]).argmax()]


run_policy(policy)
