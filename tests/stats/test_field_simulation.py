"""The short form of benchmarks/field_simulation.py."""

import pytest

from arbiter.stats.sprt import PairedTest
from benchmarks.field_simulation import FIELDS, errors
from benchmarks.statistics_simulation import most_errors


@pytest.mark.slow
@pytest.mark.parametrize("sides", [2, 4])
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(("pair", "bounds"), [("unlike", (0, 100)), ("alike", (-60, 0))])
def test_the_test_with_a_field_keeps_to_its_error_rates(sides, field, pair, bounds):
    for better in (False, True):
        wrong, _ = errors(sides, field, pair, bounds, better, tests=150)
        assert wrong <= most_errors(150)


@pytest.mark.parametrize("score", [0.0, 1.0])
def test_boards_that_both_win_or_both_lose_are_no_evidence(score):
    test = PairedTest(2, 0, 20, 0.05, 0.05)
    for board in range(1000):
        test.add_pair(score, score, opponents=board % 200)
    assert (test.verdict, test.llr) == ("undecided", 0)
