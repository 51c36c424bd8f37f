"""The time that a piece of work takes, and the memory of the server that does it. Linux only."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    seconds: float = 0
    # The highest resident size that any one of the product's processes reached. Postgres is not among them.
    megabytes: float = 0


@contextmanager
def measured(groups: Callable[[], Collection[int]]) -> Iterator[Cost]:
    """`groups` gives the product's process groups."""
    cost, done, watched = Cost(), threading.Event(), groups()

    def read_peaks() -> None:
        for process in _members(watched):
            with suppress(OSError, IndexError):
                kilobytes = int((process / "status").read_text().partition("VmHWM:")[2].split()[0])
                cost.megabytes = max(cost.megabytes, kilobytes / 1024)

    def watch() -> None:
        # Some processes end before the work does.
        while not done.wait(0.25):
            read_peaks()

    for process in _members(watched):
        with suppress(OSError):
            # Resets the peak to the present size.
            (process / "clear_refs").write_text("5")
    watcher = threading.Thread(target=watch)
    watcher.start()
    began = time.perf_counter()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - began
        done.set()
        watcher.join()
    read_peaks()


def _members(groups: Collection[int]) -> Iterator[Path]:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(process.name)) in groups:
                yield process
