"""File locks. The kernel frees them when their holder dies, so unlike PID files they are never stale."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class FileLock:
    def __init__(self, path: Path) -> None:
        self.descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)

    def __enter__(self) -> "FileLock":
        return self

    def __exit__(self, *_: object) -> None:
        """Lets go, unless a child process has inherited the lock."""
        os.close(self.descriptor)

    def take(self, *, shared: bool = False, wait: bool = True) -> bool:
        try:
            fcntl.flock(self.descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            return False
        return True

    def take_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self.take(wait=False):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True

    def release(self) -> None:
        fcntl.flock(self.descriptor, fcntl.LOCK_UN)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with FileLock(path) as lock:
        lock.take()
        yield


def holders(path: Path) -> set[int]:
    """The processes that hold or have inherited a lock on the file, as far as Linux lets us see them."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            for link in (process / "fd").iterdir():
                with suppress(OSError):
                    if link.readlink() == path and "FLOCK" in (process / "fdinfo" / link.name).read_text():
                        found.add(int(process.name))
    return found
