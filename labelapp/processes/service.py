"""A server that runs for as long as some process uses it, however that process ends.

Users share a lock on NAME.lease. A keeper process (keeper.py) holds NAME.running, and stops the server when it gets
the lease to itself. The server's own processes hold NAME.family, which names their process group.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotation.core.errors import LabelappError
from labelapp.home import Home
from labelapp.processes import keeper
from labelapp.processes.locks import FileLock, holders

_POLL_SECONDS = 0.01
_MAX_LOG_BYTES = 10 * 1024**2
# Two files of Postgres's write-ahead log.
_LEAST_FREE_BYTES = 32 * 1024**2


class StartError(LabelappError):
    """A server could not be installed, started or reached."""


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    # For subprocess.Popen: cwd, user and so on.
    options: dict[str, Any] = field(default_factory=dict)
    # Added to our environment. Not among the options, which other users can read in the list of processes.
    variables: dict[str, str] = field(default_factory=dict)


@dataclass
class Service:
    name: str
    home: Home
    # Called only when the server has to be started, and no process of an earlier run is left.
    prepare: Callable[[], Launch]
    is_ready: Callable[[], bool] = lambda: True
    # A shared server can outlive the command that started it, so it logs to a file and not to that command's stderr.
    shared: bool = False
    stop_signal: int = signal.SIGTERM
    grace_seconds: float = 5
    _keeper: subprocess.Popen[bytes] | None = None

    @property
    def log(self) -> Path:
        return self.home.folder("logs") / f"{self.name}.log"

    def file(self, kind: str) -> Path:
        return self.home.folder("run") / f"{self.name}.{kind}"

    def is_running(self) -> bool:
        with FileLock(self.file("running")) as running:
            return not running.take(shared=True, wait=False)

    @contextmanager
    def use(self) -> Iterator[None]:
        with leased(self):
            self.start()
            yield

    def start(self, *, timeout: float = 300) -> None:
        """Returns once the server answers, whoever started it. The caller holds a lease."""
        launched = False
        deadline = time.monotonic() + timeout
        while not (self.is_running() and self.is_ready()):
            if not launched and self.launch():
                launched, deadline = True, time.monotonic() + timeout
            elif launched and not self.is_running():
                raise self._failure("stopped while starting")
            elif time.monotonic() > deadline:
                raise self._failure(f"did not answer within {timeout:.0f} seconds")
            time.sleep(_POLL_SECONDS)

    def launch(self) -> bool:
        """Starts the server without waiting for it. False if another process runs it or is starting it."""
        with ExitStack() as stack:
            running = stack.enter_context(FileLock(self.file("running")))
            if not running.take(wait=False):
                return False
            self.end_leftovers()
            launch = self.prepare()
            plan = {
                "command": launch.command,
                "options": launch.options,
                "stop_signal": self.stop_signal,
                "grace": self.grace_seconds,
                "lease": self.file("lease"),
                "family": self.file("family"),
                "running": running.descriptor,
            }
            output = stack.enter_context(self._rotated_log().open("a")) if self.shared else sys.stderr
            self._reap()
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, json.dumps(plan, default=str)],
                env=os.environ | launch.variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[running.descriptor],
                # Out of reach of Ctrl-C and of a signal to our group: the lease alone decides when it stops.
                start_new_session=True,
            )
        return True

    def wait_until_stopped(self) -> None:
        """Returns at once if the server has users."""
        with FileLock(self.file("lease")) as lease:
            while self.is_running():
                if not lease.take(wait=False) and lease.take(shared=True, wait=False):
                    return
                lease.release()
                time.sleep(_POLL_SECONDS)
        self._reap()

    def end_leftovers(self) -> None:
        """Ends what is left of a server that was killed, or whose keeper was. Only for a server that is not running."""
        with FileLock(self.file("family")) as family:
            group = self.file("family").read_text().strip()
            for number in (self.stop_signal, signal.SIGKILL):
                if group and not family.take(wait=False):
                    keeper.signal_group(int(group), number)
                    self._end_orphans(int(group))
                if family.take_within(self.grace_seconds):
                    return
        raise StartError(f"An earlier {self.name}, process group {group}, does not stop. End it and start again.")

    def _end_orphans(self, main: int) -> None:
        """Postgres's sessions leave its process group, and one that is busy would outlive it until its query ends."""
        family = holders(self.file("family"))
        for pid in family if main not in family else ():
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)

    def _reap(self) -> None:
        if self._keeper:
            self._keeper.wait()

    def _rotated_log(self) -> Path:
        if self.log.exists() and self.log.stat().st_size > _MAX_LOG_BYTES:
            self.log.replace(self.log.with_suffix(".log.1"))
        return self.log

    def _failure(self, what: str) -> StartError:
        if not self.shared:
            return StartError(f"The {self.name} process {what}. Its own message is above.")
        ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-8:])
        # Its log may have had no room to say so.
        if shutil.disk_usage(self.home.path).free < _LEAST_FREE_BYTES:
            what += f". The disk of {self.home.path} is full: make room, then try again"
        return StartError(f"The embedded {self.name} {what}. Its log, {self.log}, ends:\n{ending}")


@contextmanager
def leased(*services: Service) -> Iterator[None]:
    """Keeps the servers from being stopped. The last user to leave waits until they have stopped."""
    with ExitStack() as stack:
        for service in services:
            stack.callback(service.wait_until_stopped)
        for service in services:
            lease = stack.enter_context(FileLock(service.file("lease")))
            # Explicit, because closing would leave the lock with any process that we forked.
            stack.callback(lease.release)
            lease.take(shared=True)
        yield
