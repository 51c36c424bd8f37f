import math

import pytest

from annotation.ml.builtin.signals import measure
from annotation.ml.interfaces import Attempts


def first_solution(*solutions):
    return list(measure(Attempts("Add 1,200 and 30.", solutions), [0]))


def test_a_number_that_is_neither_given_nor_worked_out_comes_from_nowhere():
    steps = first_solution(["1200 + 30 = 1230", "So we have 1,230.", "Take away 17."])
    assert [step.numbers_from_nowhere > 0 for step in steps] == [False, False, True]


@pytest.mark.parametrize("copies", [1, 50])
def test_agreement_is_a_share_of_the_siblings(copies):
    same, other = [r"It is $\boxed{\frac{1}{4}}$."], [r"It is $\boxed{\frac{3}{4}}$."]
    (step,) = first_solution([r"We get \(\boxed{1/4}\)"], *[same, other] * copies)
    assert step.siblings_with_same_answer == 0.5
    assert step.siblings_with_rarest_new_number == 0.5


def test_agreement_is_unknown_without_siblings():
    (step,) = first_solution(["It is 1230."])
    assert math.isnan(step.siblings_with_same_answer)
    assert math.isnan(step.siblings_with_rarest_new_number)
