"""Counts out of a total, with how far chance alone could move them."""

import math
from dataclasses import dataclass
from typing import Self

_Z = 1.959964

# A figure over fewer cases says more about chance than about its set. People are not shown it; programs get it with
# its counts.
MIN_CASES = 10


def enough(*counts: int) -> bool:
    """Whether a figure that rests on sets of these sizes may be shown."""
    return min(counts) >= MIN_CASES


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int
    # Wilson's 95% interval, which stays sound at small totals. All three are None when the total is 0.
    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, count: int, total: int) -> Self:
        if not total:
            return cls(count, total, None, None, None)
        middle = (count + _Z**2 / 2) / (total + _Z**2)
        reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
        return cls(count, total, count / total, max(middle - reach, 0.0), min(middle + reach, 1.0))

    def __str__(self) -> str:
        if self.value is None:
            return "none yet"
        if not enough(self.total):
            return f"{self.count} of {self.total}, too few for a share"
        return f"{self.count:,} of {self.total:,}, {self.value:.0%} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True, slots=True)
class Gap:
    """One share less another, with Newcombe's 95% interval."""

    value: float
    low: float
    high: float


def gap(first: Share, second: Share) -> Gap | None:
    if first.value is None or first.low is None or first.high is None:
        return None
    if second.value is None or second.low is None or second.high is None:
        return None
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Gap(value, value - below, value + above)
