"""Two ways to make the site's writes fail for lack of space. Neither takes any room on the machine's disk."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

_VOLUME_SIZE = "1g"
# Below Postgres's place in its log, and below every file that the run uploads, exports or trains.
_FILE_SIZE_LIMIT = 4096


@contextmanager
def volume(folder: Path) -> Iterator[None]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={_VOLUME_SIZE},mode=700", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    """Shrinks the volume to about what it holds, and takes whatever is left or becomes free."""
    if not folder.is_mount():
        raise ValueError(f"{folder} is no volume of its own.")
    usage = os.statvfs(folder)
    _resize(folder, str((usage.f_blocks - usage.f_bfree) * usage.f_frsize + 32 * 2**20))
    ballast = folder / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file:

            def fill() -> None:
                with suppress(OSError):
                    while True:
                        file.write(bytes(2**20))

            with _repeating(fill):
                yield
    finally:
        ballast.unlink()
        _resize(folder, _VOLUME_SIZE)


@contextmanager
def limited(pids: Callable[[], list[int]]) -> Iterator[None]:
    """Limits the size of the files that these processes, and any that take their place, may write."""
    done: set[int] = set()

    def limit_new() -> None:
        for pid in set(pids()) - done:
            _limit(pid, str(_FILE_SIZE_LIMIT))
            done.add(pid)

    try:
        with _repeating(limit_new):
            yield
    finally:
        # The second time for a child that was forked during the first.
        for _ in range(2):
            for pid in pids():
                _limit(pid, "unlimited")


def _limit(pid: int, size: str) -> None:
    """As the process's own user: in a container, root may not set the limits of Postgres."""
    with suppress(FileNotFoundError, ProcessLookupError):
        ids = dict(re.findall(r"^([UG]id):\s+(\d+)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE))
        command = ["prlimit", f"--pid={pid}", f"--fsize={size}:"]
        subprocess.run(command, user=int(ids["Uid"]), group=int(ids["Gid"]), capture_output=True, check=False)


def _resize(folder: Path, size: str) -> None:
    subprocess.run(["mount", "-o", f"remount,size={size}", folder], check=True)


@contextmanager
def _repeating(action: Callable[[], None]) -> Iterator[None]:
    over = Event()

    def repeat() -> None:
        while not over.wait(0.02):
            action()

    action()
    thread = Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
