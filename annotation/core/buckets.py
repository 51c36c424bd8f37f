"""Token buckets in this process's memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from time import monotonic


class Buckets:
    """Each key may spend a minute's allowance at once, and earns it back evenly over a minute."""

    def __init__(self, *, most_keys: int = 10_000, clock: Callable[[], float] = monotonic) -> None:
        self._most_keys, self._clock = most_keys, clock
        self._lock = Lock()
        # What each key had left and when, the longest unseen first.
        self._left: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def take(self, key: Hashable, *, per_minute: int) -> float:
        """Spends one and returns 0, or spends nothing and returns the seconds until there is one."""
        with self._lock:
            now = self._clock()
            left, then = self._left.pop(key, (per_minute, now))
            left = min(left + (now - then) * per_minute / 60, per_minute)
            self._left[key] = (left - 1 if left >= 1 else left, now)
            if len(self._left) > self._most_keys:
                self._left.popitem(last=False)
        return max(1 - left, 0) * 60 / per_minute
