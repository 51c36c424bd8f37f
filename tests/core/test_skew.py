import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.skew import correct_skew

POOL = {"correct": 500, "wrong": 500}


def test_stand_ins_weigh_as_much_as_the_right_answers_that_are_missing():
    correction = correct_skew(POOL, {"wrong": 30, "correct": 10}, spare=490)
    assert (correction.stand_ins, correction.stand_in_weight) == (80, 0.25)
    assert correction.weights == {"wrong": 1, "correct": 1}


def test_without_spare_right_answers_the_labelled_ones_weigh_more():
    correction = correct_skew(POOL, {"wrong": 30, "correct": 10}, spare=0)
    assert (correction.stand_ins, correction.weights) == (0, pytest.approx({"wrong": 2 / 3, "correct": 2}))


@pytest.mark.parametrize(
    ("pool", "labelled"),
    [
        (POOL, {"wrong": 10, "correct": 10}),
        (POOL, {"wrong": 1, "correct": 10}),
        (POOL, {}),
        ({"correct": 9}, {"correct": 3}),
        ({"unknown": 9}, {"unknown": 3}),
    ],
)
def test_none_stand_in_where_no_right_answer_is_missing(pool, labelled):
    assert correct_skew(pool, labelled, spare=6).stand_ins == 0


@settings(derandomize=True, max_examples=100)
@given(*[st.integers(0, 10_000)] * 4)
def test_weights_and_stand_ins_are_bounded(right, wrong, more_right, more_wrong):
    pool = {"correct": right + more_right, "wrong": wrong + more_wrong}
    correction = correct_skew(pool, {"correct": right, "wrong": wrong}, spare=more_right)
    assert 0 <= correction.stand_ins <= min(more_right, 4 * (right + wrong), 5000)
    assert 0 <= correction.stand_in_weight <= 5
    assert all(0.2 <= weight <= 5 for weight in correction.weights.values())
