import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.skew import UNCORRECTED, Draw, Peer, correct_skew, match_mix, mostly_sound

POOL = {"correct": 500, "wrong": 500}


def peers(wrong, right, spare=True):
    """Wrong answers count from 0, and right ones from 100,000."""
    return [Peer(n, "wrong", True) for n in range(wrong)] + [Peer(n, "correct", spare) for n in rights(right)]


def rights(*span):
    return {100_000 + n for n in range(*span)}


def corrected(*draws, others=(), presume=True):
    return correct_skew({*others, *(pk for draw in draws for pk in draw.picks)}, draws, presume=presume)


def test_the_right_answers_that_score_as_high_as_the_picks_stand_in():
    correction = corrected(Draw({*range(10), *rights(2)}, peers(10, 25)), others=rights(2, 3))
    assert (correction.stand_ins, correction.weights) == (rights(3, 25), {})


def test_a_round_that_took_half_of_its_wrong_peers_gets_half_of_the_right_ones():
    assert len(corrected(Draw({*range(10), *rights(2)}, peers(20, 30))).stand_ins) == 15 - 2


def test_a_right_answer_is_made_up_for_once_over_several_rounds():
    first, second = Draw(range(10), peers(40, 40)), Draw(range(10, 25), peers(40, 40))
    assert len(corrected(first, second).stand_ins) == 25


@pytest.mark.parametrize(("spare", "presume"), [(False, True), (True, False)])
def test_where_none_may_stand_in_the_labelled_right_answers_weigh_more(spare, presume):
    correction = corrected(Draw({*range(10), *rights(4)}, peers(10, 12, spare)), presume=presume)
    assert (correction.stand_ins, correction.weights) == (set(), dict.fromkeys(rights(4), 3))


def test_nothing_changes_once_the_whole_pool_is_labelled():
    first, second = Draw(range(10), peers(10, 30)), Draw(rights(5), [])
    assert corrected(first, second, others=rights(30)) == UNCORRECTED


@settings(derandomize=True, max_examples=30, deadline=None)
@given(*[st.integers(0, 4000)] * 4)
def test_weights_and_stand_ins_are_bounded(right, wrong, more_right, more_wrong):
    picks = {*range(wrong), *rights(right)}
    correction = corrected(Draw(picks, peers(wrong + more_wrong, right + 3 * more_right)))
    assert len(correction.stand_ins) <= min(4 * len(picks), 5000)
    assert not picks & correction.stand_ins
    assert all(1 < weight <= 5 for weight in correction.weights.values())


@pytest.mark.parametrize(("flawed", "sound", "expected"), [(9, 0, True), (4, 6, True), (5, 5, False)])
def test_the_presumption_ends_where_half_of_the_right_answers_prove_flawed(flawed, sound, expected):
    assert mostly_sound([True] * flawed + [False] * sound) is expected


@pytest.mark.parametrize(("wrong", "right", "weight"), [(60, 20, 3), (20, 60, 1 / 3), (60, 1, 5)])
def test_a_skewed_sample_is_weighed_to_the_pools_mix(wrong, right, weight):
    labelled = {peer.solution: peer.outcome for peer in peers(wrong, right)}
    assert match_mix(POOL, labelled) == pytest.approx(dict.fromkeys(rights(right), weight))


@pytest.mark.parametrize("size", [0, 1, 20, 500, 1000])
def test_a_uniform_sample_is_left_as_it_is(size):
    samples = (random.Random(seed).sample(peers(500, 500), size) for seed in range(200))
    assert sum(bool(match_mix(POOL, {peer.solution: peer.outcome for peer in sample})) for sample in samples) <= 2
