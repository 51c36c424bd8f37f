"""Runs one server for as long as some process holds its lease, then stops it and all that it started.

This is a process of its own, so that it outlives a user that is killed. It is run by path, without site-packages,
to start in milliseconds. service.py is the other side.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any


def signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def take_within(lock: IO[str], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(0.01)
    return False


def clear_leftovers(family: IO[str], stop_signal: int, grace: float) -> None:
    """Every process of a server inherits the lock on `family`, which names their group. If it is held, some live."""
    if take_within(family, 0.01):
        return
    family.seek(0)
    group = family.read()
    for number in (stop_signal, signal.SIGKILL):
        if group:
            signal_group(int(group), number)
        if take_within(family, grace):
            return
    sys.exit(f"Processes of an earlier run, in group {group}, do not stop. End them and start again.")


def keep(plan: dict[str, Any]) -> None:
    with open(plan["lease"]) as lease, open(plan["family"], "a+") as family:
        clear_leftovers(family, plan["stop_signal"], plan["grace"])
        for path in plan["stale_files"]:
            Path(path).unlink(missing_ok=True)
        server = subprocess.Popen(plan["command"], process_group=0, pass_fds=[family.fileno()], **plan["options"])
        family.truncate(0)
        family.write(str(server.pid))
        family.flush()

        def stop() -> None:
            server.send_signal(plan["stop_signal"])
            time.sleep(plan["grace"])
            server.kill()

        def stop_when_unused() -> None:
            # Granted once the last user has gone. Holding it makes new users wait until the stop is complete.
            fcntl.flock(lease, fcntl.LOCK_EX)
            stop()

        signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stop, daemon=True).start())
        threading.Thread(target=stop_when_unused, daemon=True).start()
        server.wait()
        signal_group(server.pid, signal.SIGKILL)
        # Before the lease is freed, so that a waiting user never finds the server still marked as running.
        os.close(plan["running"])


if __name__ == "__main__":
    keep(json.loads(sys.argv[1]))
