"""Puts solutions of like length together, since a batch is padded to its longest."""

import random
from collections.abc import Iterator, Sequence

# Updates are drawn from this many at a time: enough to match lengths, few enough to leave the order random.
_UPDATES_SORTED_TOGETHER = 20


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indexes, longest first. A padded batch stays within the budget of tokens, unless one solution exceeds it."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(budget // max(lengths[order[start]], 1), 1)
        yield order[start : start + size]
        start += size


def shuffled_updates(lengths: Sequence[int], size: int, draw: random.Random) -> list[list[int]]:
    """One epoch: every index once, in groups of `size`."""
    order = draw.sample(range(len(lengths)), len(lengths))
    updates = []
    for start in range(0, len(order), size * _UPDATES_SORTED_TOGETHER):
        alike = sorted(order[start : start + size * _UPDATES_SORTED_TOGETHER], key=lengths.__getitem__)
        updates += [alike[first : first + size] for first in range(0, len(alike), size)]
    draw.shuffle(updates)
    return updates
