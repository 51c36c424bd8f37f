from concurrent.futures import ThreadPoolExecutor

import pytest

from annotation.core.buckets import Buckets


def test_a_minutes_allowance_goes_at_once_and_comes_back_evenly():
    now = 0
    buckets = Buckets(clock=lambda: now)

    def waits(count):
        return [buckets.take("a", per_minute=3) for _ in range(count)]

    assert waits(5) == [0, 0, 0, 20, 20]
    now = 30
    assert waits(2) == [0, pytest.approx(10)]
    now = 3600
    assert waits(4) == [0, 0, 0, 20]


def test_only_the_longest_unseen_key_is_forgotten():
    buckets = Buckets(most_keys=2, clock=lambda: 0)
    assert [buckets.take(key, per_minute=1) for key in "abacab"] == [0, 0, 60, 0, 60, 0]


def test_threads_share_one_allowance():
    buckets = Buckets(clock=lambda: 0)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: buckets.take("a", per_minute=500), range(2000))).count(0) == 500
