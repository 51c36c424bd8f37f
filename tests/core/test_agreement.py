import random

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from annotation.core.agreement import Estimate, Opinion, measure_agreement


def opinion(solution, name, ratings, round=None, **fields):
    return Opinion(solution, name, round, ratings, ratings.index(-1) if -1 in ratings else None, **fields)


def pairs(*both):
    return [opinion(n, name, ratings) for n, two in enumerate(both) for name, ratings in zip("ab", two, strict=True)]


_RATINGS = st.tuples(st.lists(st.sampled_from([1, 1, 0, None]), max_size=4), st.sampled_from([[-1], [1]]))
_PANELS = st.lists(
    st.dictionaries(st.sampled_from("abcd"), st.tuples(_RATINGS, st.booleans()), min_size=1), min_size=1, max_size=8
)


def library_alpha(opinions, value):
    table = np.full((4, 8 * 5), np.nan)
    for one in opinions:
        for position, rating in enumerate(one.ratings):
            if rating is not None:
                table["abcd".index(one.annotator), one.solution * 5 + position] = value(rating)
    paired = table[:, (~np.isnan(table)).sum(axis=0) > 1]
    if len(set(paired[~np.isnan(paired)])) < 2:
        return None, paired.shape[1]
    return pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"), abs=1e-9), paired.shape[1]


@given(_PANELS)
def test_alpha_matches_an_independent_library(panels):
    opinions = [
        opinion(n, name, [*start, *end], round=n % 2, binary=binary)
        for n, panel in enumerate(panels)
        for name, ((start, end), binary) in panel.items()
    ]
    measured = measure_agreement(opinions)
    assume(measured.project.solutions)
    for number, figures in [(None, measured.project), *measured.rounds.items()]:
        own = [one for one in opinions if number in (None, one.round)]
        three_way = [one for one in own if not one.binary]
        assert (figures.alpha.value, figures.alpha.count) == library_alpha(three_way, lambda rating: rating)
        assert (figures.alpha_binary.value, figures.alpha_binary.count) == library_alpha(own, lambda rating: rating < 0)


def test_first_errors_agree_exactly_within_one_or_not_at_all():
    same, none = ([1, -1], [1, -1]), ([1, 1, 1], [1, 0, 1])
    near, far, missed = ([-1], [1, -1]), ([-1], [1, 1, -1]), ([1, 1, -1], [1, 1, 1])
    figures = measure_agreement(pairs(same, none, near, far, missed)).project
    assert (figures.exact, figures.within_one) == (Estimate(2 / 5, None, None, 5), Estimate(3 / 5, None, None, 5))


def test_a_pair_that_a_carried_rating_decided_is_left_out():
    figures = measure_agreement(pairs(([None, 1, 1], [-1]), ([None, -1], [1, -1]))).project
    assert (figures.exact.value, figures.exact.count) == (1, 1)


def test_a_review_that_was_given_up_has_ratings_but_no_first_error():
    figures = measure_agreement([opinion(1, "a", [1], complete=False), opinion(1, "b", [1, -1])]).project
    assert (figures.alpha.count, figures.exact.count) == (1, 0)


def test_a_source_that_only_says_correct_does_not_disagree_with_neutral():
    opinions = [opinion(1, "a", [0, 1, -1]), opinion(1, "b", [0, 1, -1]), opinion(1, "c", [1, 1, -1], binary=True)]
    figures = measure_agreement(opinions).project
    assert (figures.alpha.value, figures.alpha_binary.value) == (1, 1)


def test_a_person_is_measured_on_their_own_pairs():
    votes = {"a": [1, -1], "b": [1, -1], "odd": [-1]}
    measured = measure_agreement([opinion(n, name, ratings) for n in range(3) for name, ratings in votes.items()])
    assert {name: figures.exact.value for name, figures in measured.annotators.items()} == {
        "a": 0.5,
        "b": 0.5,
        "odd": 0,
    }
    assert measured.annotators["odd"].alpha.value < 0 < measured.annotators["a"].alpha.value


def test_each_of_two_people_has_the_figures_of_the_project():
    measured = measure_agreement(pairs(*[([1, 0, -1], [1, -1]), ([1, 1], [1, 1]), ([-1], [-1])] * 5))
    assert measured.annotators == {"a": measured.project, "b": measured.project}


def test_a_round_compares_only_its_own_reviews():
    measured = measure_agreement([opinion(1, "a", [-1], 1), opinion(1, "b", [-1], 1), opinion(1, "c", [1], 2)])
    assert {number: figures.exact.value for number, figures in measured.rounds.items()} == {1: 1}
    assert measured.project.exact.value == pytest.approx(1 / 3)


@pytest.mark.parametrize("size", [400, 3210])
def test_intervals_are_as_wide_as_theory_says_and_repeat_with_their_seed(size):
    chance = random.Random(1)
    opinions = pairs(*[([1, -1], [1, -1] if chance.random() < 0.7 else [-1]) for _ in range(size)])
    figures = measure_agreement(opinions).project
    margin = 1.96 * (figures.exact.value * (1 - figures.exact.value) / size) ** 0.5
    expected = (figures.exact.value - margin, figures.exact.value + margin)
    assert (figures.exact.low, figures.exact.high) == pytest.approx(expected, abs=0.15 * margin)
    assert figures.alpha.low < figures.alpha.value < figures.alpha.high
    assert measure_agreement(opinions).project == figures != measure_agreement(opinions, seed=1).project


def test_alpha_is_undefined_without_pairs_or_without_variety():
    assert measure_agreement([]).project.alpha == Estimate(None, None, None, 0)
    assert measure_agreement(pairs(*[([1], [1])] * 12)).project.alpha == Estimate(None, None, None, 12)
