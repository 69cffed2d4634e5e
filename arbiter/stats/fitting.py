"""Choosing how to fit the ratings, by the number of bots."""

from arbiter.stats.estimates import Ratings, estimate
from arbiter.stats.outcomes import Outcomes

MOST_DENSE = 1000  # as many as a closed run can have, whose schedule depends on the last digits


def fit(outcomes: Outcomes) -> Ratings:
    if outcomes.bots <= MOST_DENSE:
        return estimate(outcomes)
    from arbiter.stats.sparse import SparseEstimates  # SciPy is slow to import

    return SparseEstimates(outcomes)
