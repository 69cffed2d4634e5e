"""Hypothesis strategies for whole games."""

from hypothesis import strategies as st

from arbiter.rules.deal import Board
from arbiter.rules.options import CHOICES, PLAYERS, make_rules

boards = st.builds(Board, st.integers(1, 999), st.binary(min_size=16, max_size=16), st.just(()))


@st.composite
def tables(draw):
    """A number of players, and rules with every option drawn at random."""
    players = draw(st.sampled_from(PLAYERS))
    options = {name: draw(st.sampled_from(values)) for name, values in CHOICES.items()}
    options["sides"] = draw(st.sampled_from([n for n in PLAYERS if players % n == 0]))
    options["target"] = draw(st.integers(1, 11))
    options["max_hands"] = draw(st.integers(1, 12))
    return players, make_rules(players, options=options)
