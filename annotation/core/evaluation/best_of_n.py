"""The expected accuracy on one problem of picking among N of its solutions, drawn without replacement.

Each array has an entry for each sample, so copies are repeated. Where N is more than there are, all are drawn.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from annotation.core.evaluation.bootstrap import Floats

Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]

NO_VOTE = -1
# Votes are estimated from about this many drawn samples a problem, and never from fewer than 100 draws.
_VOTE_SAMPLES = 32_000


def best_scored(scores: Floats, answered: Bools, correct: Bools, sizes: Sequence[int]) -> Floats:
    """Exact. Ties share evenly. A sample without an answer ranks last, and one without a score (NaN) just above."""
    tier = answered * (1 + ~np.isnan(scores))
    value = np.where(tier == 2, scores, 0)
    order = np.lexsort((value, tier))
    tier, value = tier[order], value[order]
    # Of each group of ties, from the lowest: how many samples rank no higher.
    ends = np.append(np.flatnonzero((tier[1:] != tier[:-1]) | (value[1:] != value[:-1])) + 1, len(order))
    right = np.diff(np.cumsum(correct[order])[ends - 1], prepend=0) / np.diff(ends, prepend=0)
    return np.array([np.diff(_all_among(len(order), size)[ends], prepend=0) @ right for size in sizes])


def oracle(correct: Bools, sizes: Sequence[int]) -> Floats:
    """Exact: the chance that any of the N is correct."""
    return np.array([1 - _all_among(len(correct), size)[np.count_nonzero(~correct)] for size in sizes])


def voted(
    answers: Ints, right: Bools, weights: Sequence[Floats], sizes: Sequence[int], generator: np.random.Generator
) -> list[Floats]:
    """For each way to weigh the samples, estimated from seeded draws. Exact for one sample and for all of them.

    `answers` numbers each sample's answer, or is NO_VOTE; `right` says of each number whether it is correct.
    The answer with the most weight wins, and ties share evenly.
    """
    count, kinds = len(answers), len(right) + 1
    results = [np.zeros(len(sizes)) for _ in weights]
    if not right.any():
        return results
    # Every rotation of a shuffle is drawn where there is room, so that each sample has each place equally often.
    rotations = count if count * count <= _VOTE_SAMPLES else 1
    shuffles = -(-max(_VOTE_SAMPLES // count, 100) // rotations)
    shuffled = generator.permuted(np.tile(np.arange(count), (shuffles, 1)), axis=1)
    draws = np.concatenate([np.roll(shuffled, shift, axis=1) for shift in range(rotations)])
    # A cell for each draw and answer. Column 0 takes the samples that have no vote.
    cells = answers[draws] + 1 + kinds * np.arange(len(draws))[:, None]
    for result, weight in zip(results, weights, strict=True):
        # A vote of no weight still beats an answer that was not drawn.
        drawn_weights = np.maximum(weight, 1e-300)[draws]
        totals, counted = np.zeros(len(draws) * kinds), 0
        for index in np.argsort(sizes):
            size = min(sizes[index], count)
            totals += np.bincount(cells[:, counted:size].ravel(), drawn_weights[:, counted:size].ravel(), len(totals))
            counted = size
            votes = totals.reshape(-1, kinds)[:, 1:]
            winners = (votes >= votes.max(axis=1, keepdims=True) * (1 - 1e-12)) & (votes > 0)
            sampled = np.mean(winners[:, right].sum(axis=1) / np.maximum(winners.sum(axis=1), 1))
            result[index] = np.append(right, False)[answers].mean() if size == 1 else sampled
    return results


def _all_among(count: int, size: int) -> Floats:
    """For k from 0 to `count`, the chance that a draw falls wholly among k given samples: C(k, N) / C(count, N)."""
    size = min(size, count)
    above = np.arange(count, 0, -1)
    return np.append(np.cumprod(np.maximum(above - size, 0) / above)[::-1], 1.0)
