import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.first_error import Case, accuracy, best_threshold, cross_validated_accuracy, first_predicted_error


def f1_at(cases, threshold):
    return accuracy((case.error, first_predicted_error(case.steps, threshold)) for case in cases).f1


@pytest.mark.parametrize(("steps", "expected"), [([0.9, 0.4, 0.1], 1), ([0.1], 0), ([0.5, 0.9], None), ([], None)])
def test_the_first_step_below_the_threshold_is_named(steps, expected):
    assert first_predicted_error(steps, 0.5) == expected


def test_f1_is_the_harmonic_mean_of_the_two_accuracies():
    result = accuracy([(0, 0), (2, 1), (2, 3), (1, None), (None, None), (None, 0)])
    assert (result.error, result.correct) == (0.25, 0.5)
    assert result.f1 == pytest.approx(1 / 3)


def test_f1_is_zero_when_every_verdict_is_wrong():
    assert accuracy([(0, None), (None, 0)]).f1 == 0


@pytest.mark.parametrize("verdicts", [[], [(1, 1)], [(None, None)]])
def test_f1_needs_solutions_with_and_without_an_error(verdicts):
    assert accuracy(verdicts).f1 is None


def test_the_threshold_lies_midway_between_the_scores_it_separates():
    assert best_threshold([Case([0.95, 0.7], 1), Case([0.9, 0.99], None)]) == pytest.approx(0.8)


@pytest.mark.parametrize("cases", [[], [Case([0.9], None)], [Case([0.9], 0), Case([0.1], None)]])
def test_the_threshold_is_one_half_when_the_cases_say_nothing(cases):
    assert best_threshold(cases) == 0.5


@st.composite
def any_case(draw):
    steps = draw(st.lists(st.integers(0, 10).map(lambda tenths: tenths / 10), min_size=1, max_size=4))
    return Case(steps, draw(st.none() | st.integers(0, len(steps) - 1)))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(any_case(), max_size=10))
def test_no_threshold_beats_the_chosen_one(cases):
    assert (f1_at(cases, best_threshold(cases)) or 0) == max(f1_at(cases, k / 20) or 0 for k in range(21))


def test_a_fold_has_no_say_in_its_own_threshold():
    low = [Case([0.1], 0), Case([0.3], None)]
    high = [Case([0.7], 0), Case([0.9], None)]
    assert cross_validated_accuracy([low, low]).f1 == 1
    assert cross_validated_accuracy([low, high]).f1 == 0.5
