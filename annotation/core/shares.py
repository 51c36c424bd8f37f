"""Counts out of a total, with how far chance alone could move them."""

import math
from dataclasses import dataclass
from typing import Self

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
        # Imported here, because it takes longer to load than most commands take to run.
        from scipy.stats import binomtest

        low, high = binomtest(count, total).proportion_ci(method="wilson")
        return cls(count, total, count / total, float(low), float(high))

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
