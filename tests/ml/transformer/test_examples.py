import pytest

from annotation.core.errors import InvalidInput
from annotation.core.progress import silent
from annotation.core.vocabulary import ModelKind
from annotation.ml.interfaces import Attempts, Example, Target, Unscored
from annotation.ml.transformer.conventions import Encoded
from annotation.ml.transformer.examples import encode_examples

ATTEMPTS = Attempts("Why?", [["a", "b", "c", "d"], ["a"] * 9])


def two_tokens_a_step(problem, steps):
    return Unscored("Too long.") if len(steps) > 5 else Encoded(range(2 * len(steps)), range(1, 2 * len(steps), 2))


def gather(*targets):
    return encode_examples([Example(ATTEMPTS, targets)], ModelKind.PRM, two_tokens_a_step, silent)


def test_reviews_of_one_solution_share_a_pass_and_honour_start_and_weight():
    (sample,), counts = gather(Target(0, [1, 0]), Target(0, [1, 0, -1], start=2, weight=3))
    assert list(sample.encoded.ids) == list(range(8))
    assert (sample.encoded.positions, sample.classes, sample.weights) == ((1, 3, 5), (2, 1, 0), (1, 1, 3))
    assert (counts["labels"], counts["solutions"]) == (3, 1)


def test_a_solution_that_is_too_long_is_left_out_and_counted():
    samples, counts = gather(Target(0, [1, -1]), Target(1, [1, 1]))
    assert (len(samples), counts["too_long"], counts["labels"]) == (1, 1, 2)
    with pytest.raises(InvalidInput, match="too long for this model"):
        gather(Target(1, [1, -1]))


def test_a_stand_in_is_learnt_from_and_never_counted_as_a_labelled_solution():
    samples, counts = gather(Target(0, [1, -1]), Target(1, [1] * 9, stand_in=True))
    assert (len(samples), counts["too_long"]) == (1, 0)
    with pytest.raises(InvalidInput, match="too long for this model"):
        gather(Target(0, [1] * 4, stand_in=True), Target(1, [1, -1]))
