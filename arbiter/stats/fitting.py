"""Choosing how to fit the ratings, by the number of bots."""

from arbiter.stats.estimates import Ratings, estimate
from arbiter.stats.many import Cache, ManyEstimates, no_cache
from arbiter.stats.outcomes import Outcomes

MOST_DENSE = 1000  # as many as a closed run can have, whose schedule depends on the last digits


def fit(outcomes: Outcomes, kept_in: Cache = no_cache) -> Ratings:
    return estimate(outcomes) if outcomes.bots <= MOST_DENSE else ManyEstimates(outcomes, kept_in)
