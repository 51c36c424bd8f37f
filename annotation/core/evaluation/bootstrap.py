"""95% intervals from drawing problems with replacement. Solutions of one problem are not independent of each other."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DRAWS = 1000

Floats = NDArray[np.float64]
Interval = tuple[float, float]


class Estimate(NamedTuple):
    # None where it is undefined.
    value: float | None
    interval: Interval | None


def estimate(statistic: Callable[[Floats], float | None], problems: int, seed: int, draws: int = DRAWS) -> Estimate:
    """`statistic` takes how often each problem is counted."""
    value = statistic(np.ones(problems)) if problems else None
    if value is None or problems < 2:
        return Estimate(value, None)
    drawn = [result for weights in _weights(problems, seed, draws) if (result := statistic(weights)) is not None]
    return Estimate(value, _middle(drawn) if drawn else None)


def means(rows: Floats, seed: int) -> list[Estimate]:
    """The mean of each column, where each row is a problem. The same seed draws the same problems."""
    if len(rows) < 2:
        return [Estimate(float(value), None) for value in rows.mean(axis=0)]
    drawn = np.array([weights @ rows for weights in _weights(len(rows), seed, DRAWS)]) / len(rows)
    return [Estimate(float(value), _middle(column)) for value, column in zip(rows.mean(axis=0), drawn.T, strict=True)]


def share(hits: Sequence[bool], problems: Sequence[object], seed: int) -> Estimate:
    """The share of hits among items, each of which belongs to a problem."""
    index = numbered(problems)
    found, counted = np.bincount(index, weights=hits), np.bincount(index)
    return estimate(lambda weights: float(weights @ found / (weights @ counted)), len(counted), seed)


def numbered(keys: Sequence[object]) -> NDArray[np.intp]:
    """Equal keys get equal numbers, from 0 in the order of first appearance."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def _weights(problems: int, seed: int, draws: int) -> Iterator[Floats]:
    generator = np.random.default_rng(seed)
    for _ in range(draws):
        yield np.bincount(generator.integers(problems, size=problems), minlength=problems).astype(np.float64)


def _middle(values: Sequence[float] | Floats) -> Interval:
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
