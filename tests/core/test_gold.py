from fractions import Fraction
from math import comb

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.gold import Standing, is_low_accuracy, judge, known_first_error, read_accepted, screening_result
from annotation.core.labels import Review, plain_labels
from annotation.core.vocabulary import FinishReason, Source


@pytest.mark.parametrize(
    ("accepted", "first_error", "reason", "carried", "expected"),
    [
        ([1, 2], 2, "found_error", 0, True),
        ([1], 0, "found_error", 0, False),
        ([-1], None, "solution", 3, True),
        ([1], None, "solution", 0, False),
        ([-1], None, "give_up", 0, False),
        ([-1], None, "bad_problem", 0, False),
        ([1], 1, "found_error", 1, True),
        ([1], 1, "found_error", 2, None),
        ([0], 2, "found_error", 1, None),
    ],
)
def test_an_answer_is_judged_by_its_first_error(accepted, first_error, reason, carried, expected):
    assert judge(accepted, first_error, reason, carried) is expected


@pytest.mark.parametrize(
    ("right", "answered", "expected"),
    [(23, 30, "passed"), (22, 30, "failed"), (29, 29, "new"), (0, 7, "new"), (0, 8, "failed")],
)
def test_screening_takes_23_of_30_and_ends_once_that_is_impossible(right, answered, expected):
    assert screening_result(right, answered, items=30, pass_mark=0.75) is Standing(expected)


def test_a_pass_mark_is_not_raised_by_rounding():
    assert screening_result(7, 100, items=100, pass_mark=0.07) is Standing.PASSED


def test_is_low_accuracy_is_an_exact_binomial_test():
    for answered in range(40):
        for right in range(answered + 1):
            tail = sum(comb(answered, k) * Fraction(3**k, 4**answered) for k in range(right + 1))
            assert is_low_accuracy(right, answered, 0.75) == (tail < Fraction(1, 100))
    assert (is_low_accuracy(1400, 2000, 0.75), is_low_accuracy(1490, 2000, 0.75)) == (True, False)
    assert (is_low_accuracy(0, 9, 0), is_low_accuracy(8, 9, 1), is_low_accuracy(9, 9, 1)) == (False, True, False)


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [([[1, -1]], 1), ([[1, 0, 1]], -1), ([[1]], None), ([[-1], [1, -1]], None), ([[-1], [1, -1], [-1]], 0), ([], None)],
)
def test_the_known_first_error_follows_the_final_labels(ratings, expected):
    reviews = [
        Review(f"a{n}", Source.HUMAN, plain_labels(own), FinishReason.FOUND_ERROR) for n, own in enumerate(ratings)
    ]
    assert known_first_error(reviews, 3) == expected


@pytest.mark.parametrize("value", [[1, -1], "1, none", "[1,-1]", ["1", "None"], "1; -1", [1.0, -1]])
def test_accepted_steps_are_read_as_people_write_them(value):
    assert read_accepted(value) == [1, -1]


@pytest.mark.parametrize("value", [True, "first", 1.5, {"step": 1}, [[1]], "9" * 5000])
def test_anything_else_is_refused(value):
    with pytest.raises(InvalidInput, match="accepted"):
        read_accepted(value)
