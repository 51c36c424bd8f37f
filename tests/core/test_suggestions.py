import pytest

from annotation.core.shares import MIN_CASES, Share
from annotation.core.suggestions import Matches


def test_many_steps_of_few_reviews_give_no_share():
    assert Matches.of([(90, 100)] * (MIN_CASES - 1) + [(0, 0)]).share == Share(810, 900, None, None, None)


@pytest.mark.parametrize("equal", [14, 20])
def test_steps_that_agree_within_each_review_are_worth_about_one_a_review(equal):
    clustered, single = Matches.of([(50, 50)] * equal + [(0, 50)] * (20 - equal)).share, Share.of(equal, 20)
    assert (clustered.low, clustered.high) == pytest.approx((single.low, single.high), abs=0.01)


def test_steps_are_never_worth_more_than_their_number():
    even, single = Matches.of([(5, 10)] * 19 + [(6, 10)]).share, Share.of(101, 200)
    assert (even.low, even.high) == pytest.approx((single.low, single.high))
