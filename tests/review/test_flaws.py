"""A planted flaw is found. `benchmarks/review_flaws.py` measures the same on random deals."""

import pytest

from tests.review.reviews import flawed, quick_review, short_run

pytestmark = pytest.mark.slow

# For each flaw: a deal on which it matters, so that a few games are enough, and its habit.
PLANTED = {
    "bid": ("4C,QC,5D,3H,7H,JH TC,9D,JD,QH,7S,QS", "passing on hands worth a bid"),
    "pitch": ("4C,QC,5D,3H,7H,JH TC,9D,JD,QH,7S,QS", "pitching the wrong suit as trump"),
    "lead": ("2C,QC,5D,6D,TD,8S 4C,2D,7D,3S,7S,KS", "leading trump when it should not"),
    "follow": ("JC,8H,QH,3S,6S,TS TC,KC,JD,3H,5H,JH", "letting tricks go that it should take"),
}


@pytest.mark.parametrize("kind", PLANTED)
def test_a_flaw_is_the_loss_of_its_kind_and_the_worst_habit(tmp_path, kind):
    deal, habit = PLANTED[kind]
    found = quick_review(short_run(tmp_path, [flawed(kind), "greedy"], 10, deal), kind)
    own = found["kinds"].pop(kind)
    assert own["loss"] > 0.05 and own["loss_ci"][0] > 0
    assert max(abs(other["loss"]) for other in found["kinds"].values()) < own["loss"] / 3
    assert found["worst_habit"] == habit
    assert found["positions"][0]["kind"] == kind


def test_the_judge_finds_next_to_nothing_in_its_own_play(tmp_path):
    found = quick_review(short_run(tmp_path, ["master", "greedy"], 6), "master")
    assert found["total"]["decisions"] > 20
    assert abs(found["total"]["loss"]) < 0.03
    assert found["worst_habit"] is None
