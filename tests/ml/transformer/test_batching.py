import random

from hypothesis import given
from hypothesis import strategies as st

from annotation.ml.transformer.batching import by_length, shuffled_updates

lengths = st.lists(st.integers(1, 300), max_size=100)


def test_like_lengths_go_together():
    assert list(by_length([10, 100, 11, 99, 500], 200)) == [[4], [1, 3], [2, 0]]


@given(lengths)
def test_batches_hold_everything_once_within_the_budget(lengths):
    batches = list(by_length(lengths, 200))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= 200 for batch in batches)


@given(lengths)
def test_an_epoch_holds_everything_once_in_as_few_updates_as_it_takes(lengths):
    updates = shuffled_updates(lengths, 3, random.Random(0))
    assert sorted(index for update in updates for index in update) == list(range(len(lengths)))
    assert len(updates) == -(-len(lengths) // 3)
