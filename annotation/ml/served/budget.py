import threading

from annotation.core.nouns import counted
from annotation.ml.served.errors import BudgetSpent


class Budget:
    """Counts the requests of one job, retries included, across its threads."""

    def __init__(self, *limits: int | None, spent: int = 0) -> None:
        """The lowest of the limits holds. None is no limit."""
        self.limit = min((limit for limit in limits if limit is not None), default=None)
        self.spent = spent
        self._lock = threading.Lock()

    def take(self) -> None:
        with self._lock:
            if self.limit is not None and self.spent >= self.limit:
                raise BudgetSpent(
                    f"The budget of {counted(self.limit, 'request')} is spent. Start the job again to go on."
                )
            self.spent += 1
