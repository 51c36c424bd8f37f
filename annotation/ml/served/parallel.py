"""Runs requests side by side, while the caller's own thread stores the replies."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_BETWEEN_TICKS = 0.3


def run_all(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int,
    keep: Callable[[Item, Result], None],
    stop: Callable[[], None],
    tick: Callable[[], None] = lambda: None,
) -> None:
    """Calls `keep` with each result as it arrives, and `tick` a few times a second.

    After a failure, Ctrl-C or a `tick` that raises, nothing new starts and `stop` is called. What is under way has
    been paid for, so it is awaited and kept before the failure is raised.
    """
    waiting = iter(items)
    running: dict[Future[Result], Item] = {}
    failure: BaseException | None = None
    with ThreadPoolExecutor(workers) as pool:
        while True:
            try:
                if failure is None:
                    tick()
                    for item in islice(waiting, workers - len(running)):
                        running[pool.submit(work, item)] = item
                if not running:
                    break
                for future in wait(running, _SECONDS_BETWEEN_TICKS, FIRST_COMPLETED).done:
                    keep(running.pop(future), future.result())
            except (Exception, KeyboardInterrupt) as error:
                failure = failure or error
                stop()
    if failure:
        raise failure
