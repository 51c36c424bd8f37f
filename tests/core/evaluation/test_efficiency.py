import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from annotation.core.evaluation.bootstrap import Estimate
from annotation.core.evaluation.efficiency import MAX_FACTOR, Resampling, factor, gain, standing, summarise

BUDGETS = np.array([[20.0, 40, 80, 160]])


def line(labels):
    return 0.5 + 0.03 * np.log(labels)


@pytest.mark.parametrize("times", [0.5, 1, 2.6])
def test_a_curve_that_is_uniforms_with_more_labels_has_that_factor(times):
    assert factor(line(BUDGETS * times), BUDGETS, line(BUDGETS), BUDGETS) == pytest.approx([times])


def test_the_same_quality_for_half_the_labels_is_a_factor_of_two():
    assert factor(line(BUDGETS), BUDGETS / 2, line(BUDGETS), BUDGETS) == pytest.approx([2])


@pytest.mark.parametrize("uniform", [np.full((1, 4), 0.7), 1 - line(BUDGETS)])
def test_a_line_that_does_not_rise_keeps_the_direction_of_the_lead(uniform):
    factors = [factor(uniform + lead, BUDGETS, uniform, BUDGETS)[0] for lead in (-0.01, 0, 0.01)]
    assert factors == pytest.approx([1 / MAX_FACTOR, 1, MAX_FACTOR])


def test_the_shared_first_round_is_no_part_of_the_lead():
    assert gain(np.array([[0.9, 0.6, 0.8]]), np.array([[0.1, 0.5, 0.5]])) == pytest.approx([0.2])


def test_the_auc_is_scikit_learns_ties_included_and_its_interval_is_over_problems():
    generator = np.random.default_rng(0)
    good = generator.random(60) < 0.7
    scores = (generator.normal(size=60) + good).round()
    resampling = Resampling(60, 1, seed=0)
    once = summarise(resampling.auc(scores, good, np.arange(60)))
    assert once.value == pytest.approx(roc_auc_score(good, scores))
    assert once.interval[0] < once.value < once.interval[1]
    # Five copies of each step within its problem are no more evidence.
    copied = summarise(resampling.auc(np.repeat(scores, 5), np.repeat(good, 5), np.repeat(np.arange(60), 5)))
    assert copied.interval == pytest.approx(once.interval)


def test_without_a_negative_step_there_is_no_auc():
    draws = Resampling(3, 1, seed=0).auc(np.arange(3.0), np.ones(3, bool), np.arange(3))
    assert summarise(draws) == Estimate(None, None)


def test_seeds_that_differ_widen_the_interval_and_an_undefined_one_does_not_count():
    resampling = Resampling(10, 3, seed=0)
    assert summarise(resampling.over_seeds([[[0.7]], [[0.7]], [[np.nan]]])[:, 0]).interval == pytest.approx((0.7, 0.7))
    value, interval = summarise(resampling.over_seeds([[[0.6]], [[0.7]], [[0.8]]])[:, 0])
    assert (value, *interval) == pytest.approx((0.7, 0.6, 0.8))


@pytest.mark.parametrize(
    ("interval", "word"),
    [((0.01, 0.2), "wins"), ((-0.2, -0.01), "loses"), ((-0.01, 0.2), "unclear"), ((1e-16, 1e-15), "unclear")],
)
def test_only_an_interval_clear_of_zero_decides(interval, word):
    assert standing(Estimate(sum(interval) / 2, interval)) == word
