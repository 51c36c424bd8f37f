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
from typing import Any

_PID_WIDTH = 10


def signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def keep(plan: dict[str, Any]) -> None:
    with open(plan["lease"]) as lease, open(os.open(plan["family"], os.O_RDWR | os.O_CREAT, 0o600)) as family:
        # Every process of the server inherits this lock, so any that outlive us can be found.
        fcntl.flock(family, fcntl.LOCK_EX)
        # Overwritten in place, which works on a full disk too.
        os.pwrite(family.fileno(), b" " * _PID_WIDTH, 0)
        server = subprocess.Popen(plan["command"], process_group=0, pass_fds=[family.fileno()], **plan["options"])
        os.pwrite(family.fileno(), str(server.pid).encode(), 0)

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
