import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from annotation.core.evaluation import bootstrap
from annotation.core.evaluation.step_measures import StepMeasures
from annotation.core.first_error import Case


def test_first_error_figures_match_hand_worked_ones():
    cases = [Case([0.9, 0.1, 0.0], 1), Case([0.2, 0.1], 1), Case([0.9, 0.8], None), Case([0.9], None)]
    measures = StepMeasures(cases, "aabc", seed=0)
    figures = {name: estimate.value for name, estimate in measures.first_error(0.5).items()}
    assert figures == pytest.approx({"error_accuracy": 0.5, "correct_accuracy": 1, "f1": 2 / 3})
    assert (measures.problems, measures.steps) == (3, 7)


@given(st.lists(st.tuples(st.sampled_from([0.1, 0.5, 0.9]), st.booleans()), min_size=2, max_size=12))
def test_auc_matches_scikit_learn(steps):
    scores, good = zip(*steps, strict=True)
    assume(len(set(good)) == 2)
    cases = [Case([score, 0.0], 0) if not fine else Case([score], None) for score, fine in steps]
    assert StepMeasures(cases, [0] * len(cases), seed=0).auc().value == pytest.approx(roc_auc_score(good, scores))


def test_calibration_compares_scores_with_the_share_of_good_steps():
    cases = [Case([0.2], 0)] * 3 + [Case([0.2], None)] + [Case([1.0], None)] * 4
    bins = StepMeasures(cases, range(8), seed=0).calibration()
    assert [(each.predicted, each.observed.value, each.steps) for each in bins] == [(0.2, 0.25, 4), (1, 1, 4)]


def test_an_interval_has_the_width_that_theory_gives():
    ((value, (low, high)),) = bootstrap.means(np.array([[1.0], [0.0]] * 200), seed=0)
    assert value == 0.5
    assert high - low == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.15)


def test_solutions_of_one_problem_do_not_narrow_the_interval():
    hits = [True, False] * 20
    few = bootstrap.share(hits, range(40), seed=0)
    assert bootstrap.share(hits * 10, list(range(40)) * 10, seed=0) == few
