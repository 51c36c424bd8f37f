from dataclasses import replace

import numpy as np
import pytest

from annotation.ml.assist.panel import Panel
from annotation.ml.assist.pool import Answers
from tests.panels import judged_pool


def error_of(pool, truth, labelled=150):
    """On the solutions after the labelled ones."""
    panel, learnt = Panel(pool), pool.owner < labelled
    chances = panel.chances(replace(truth, by_person=truth.by_person & learnt))
    return (panel.ratings(chances) != truth.ratings)[~learnt].mean()


def with_votes(pool, votes):
    return replace(pool, votes=votes.astype(np.float32), members=list(map(str, range(votes.shape[1]))))


def test_three_judges_beat_the_best_of_them():
    assert error_of(*judged_pool(600, flips=(0.1, 0.1, 0.1))) < 0.05


def test_near_copies_of_a_weak_judge_do_not_outvote_two_good_ones():
    pool, truth = judged_pool(600, flips=(0.05, 0.05, 0.35))
    copies = pool.votes[:, 2:].astype(bool) ^ (np.random.default_rng(0).random((len(pool.owner), 10)) < 0.01)

    assert error_of(with_votes(pool, np.hstack([pool.votes, copies])), truth, labelled=30) < 0.07


@pytest.mark.parametrize("flips", [(0.03, *[0.5] * 10), (0.97, 0.5)], ids=["among noise", "upside down"])
def test_the_one_judge_that_knows_is_found(flips):
    assert error_of(*judged_pool(600, flips=flips)) < 0.05


def test_a_missing_vote_is_no_vote_for_either_side():
    pool, truth = judged_pool(600, flips=(0.02, 0.02))
    votes = pool.votes.copy()
    votes[pool.owner >= 150, 1] = np.nan

    assert error_of(with_votes(pool, votes), truth) < 0.04


def test_chances_are_calibrated_and_a_label_has_no_part_in_its_own():
    pool, truth = judged_pool(1000, flips=(0.2, 0.25, 0.3))
    chances = Panel(pool).held_out_chances(truth)
    own = pool.problems[pool.owner] == 0
    flipped = Answers(np.where(own, -truth.ratings, truth.ratings), truth.by_person, truth.lengths)

    for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 1)):
        band = (low < chances) & (chances <= high)
        assert (truth.ratings[band] == -1).mean() == pytest.approx(chances[band].mean(), abs=0.04)
    assert (Panel(pool).held_out_chances(flipped)[own] == chances[own]).all()
