import math
from collections import Counter
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.evaluation.best_of_n import NO_VOTE, best_scored, oracle, voted
from annotation.grading import Grader
from annotation.grading.answer_groups import group_answers

# Few distinct values, so that ties and copies are common.
SAMPLES = st.lists(
    st.tuples(
        st.sampled_from([math.nan, -math.inf, -2.0, -0.5, 0.0, 3.0]), st.sampled_from(["correct", "wrong", "no_answer"])
    ),
    min_size=1,
    max_size=8,
)


def draws(samples, size):
    return combinations(samples, min(size, len(samples)))


@given(SAMPLES)
def test_best_of_n_equals_brute_force(samples):
    def rank(sample):
        score, outcome = sample
        return (0, 0) if outcome == "no_answer" else (1, 0) if math.isnan(score) else (2, score)

    def accuracy(drawn):
        return fmean(sample[1] == "correct" for sample in drawn if rank(sample) == max(map(rank, drawn)))

    sizes = range(1, 10)
    scores, outcomes = (np.array(column) for column in zip(*samples, strict=True))
    found = best_scored(scores, outcomes != "no_answer", outcomes == "correct", sizes)
    assert found == pytest.approx([fmean(map(accuracy, draws(samples, size))) for size in sizes])
    assert oracle(outcomes == "correct", sizes) == pytest.approx(
        [fmean("correct" in drawn for drawn in draws(outcomes, size)) for size in sizes]
    )


def test_a_solution_without_an_answer_never_beats_a_finished_one():
    found = best_scored(np.array([0.0, -9.0]), np.array([False, True]), np.array([False, True]), [1, 2])
    assert list(found) == [0.5, 1]


@given(st.lists(st.tuples(st.integers(NO_VOTE, 2), st.sampled_from([0.25, 0.5, 1.0])), min_size=1, max_size=7))
def test_votes_come_close_to_brute_force(samples):
    def accuracy(drawn):
        totals = Counter()
        for answer, weight in drawn:
            totals[answer] += weight * (answer != NO_VOTE)
        winners = [answer for answer, total in totals.items() if total == max(totals.values()) > 0]
        return fmean(answer == 0 for answer in winners) if winners else 0

    sizes = [8, 1, 2, 3]
    answers, weights = (np.array(column) for column in zip(*samples, strict=True))
    (found,) = voted(answers, np.array([True, False, False]), [weights], sizes, np.random.default_rng(0))
    expected = [fmean(map(accuracy, draws(samples, size))) for size in sizes]
    assert found[:2] == pytest.approx(expected[:2])
    assert found == pytest.approx(expected, abs=0.03)


def test_votes_group_answers_by_value():
    answers = ["\\frac{1}{2}", "0.5", "2\\sqrt{2}", "\\sqrt{8}", "3", "three", "3.0", "7", None]
    outcomes = ["wrong"] * 4 + ["correct"] * 3 + ["unknown", "no_answer"]
    with Grader("math") as grader:
        groups, right = group_answers(answers, outcomes, grader, compared=5)
    assert list(groups) == [0, 0, 1, 1, 2, 2, 2, 3, NO_VOTE]
    assert list(right) == [False, False, True, False]
