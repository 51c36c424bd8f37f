import math
from dataclasses import astuple

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.model_labels import Teaching, teacher_ratings
from annotation.core.promotion import Trial, auc, compare
from annotation.core.scores import Score
from annotation.core.shares import MIN_CASES, Share, gap
from annotation.core.vocabulary import ModelKind


def test_auc_counts_a_tie_as_half_and_takes_a_score_of_zero():
    assert auc([-1, -math.inf], [-2, -math.inf]) == 2.5 / 4


def test_steps_after_the_first_error_have_no_say_and_a_tie_does_not_promote():
    trials = [Trial(1, Score.from_steps([0.9, 0.1, 0.0]), Score.from_steps([0.6, 0.5, 1.0]))] * MIN_CASES
    assert (astuple(compare(trials)), compare(trials).promotes) == (("step", MIN_CASES, MIN_CASES, 1, 1), False)
    assert "new ties with old" in compare(trials).explain("old", "new")


def test_a_better_model_is_promoted_only_on_enough_cases():
    trials = [Trial(1, Score.from_steps([0.5, 0.5]), Score.from_steps([0.9, 0.1]))] * MIN_CASES
    assert (compare(trials).promotes, compare(trials[1:]).promotes) == (True, False)


def test_a_model_without_step_scores_is_compared_by_solution():
    sound = Trial(None, Score(ModelKind.ORM, 7), Score.from_steps([0.2]))
    wrong = Trial(0, Score(ModelKind.ORM, -7), Score.from_steps([0.9]))
    assert astuple(compare([sound, wrong] * MIN_CASES)) == ("solution", MIN_CASES, MIN_CASES, 1, 0)


def test_intervals_match_newcombes_worked_example():
    first, second = Share.of(56, 70), Share.of(48, 80)
    assert astuple(gap(first, second)) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert gap(first, Share.of(0, 0)) is None


@pytest.mark.parametrize(("score", "threshold"), [(0.8, 0.2), (0.7, 0.3), (1, 0)])
def test_a_step_exactly_at_the_threshold_passes(score, threshold):
    assert teacher_ratings([score, score - 1e-6, 1], None, threshold) == [1, -1]


def test_a_teacher_with_three_classes_tells_neutral_from_positive():
    score = Score.from_classes([[0.1, 0.6, 0.3], [0.1, 0.3, 0.6], [0.25, 0.05, 0.7]])
    assert teacher_ratings(score.steps, score.classes, 0.2) == [0, 1, -1]


@pytest.mark.parametrize("threshold", [-0.1, 1, 20, float("nan")])
def test_a_threshold_is_a_probability(threshold):
    with pytest.raises(InvalidInput, match="negative_above"):
        Teaching(teacher="m", negative_above=threshold)
