"""Keeps the servers of `labelapp up` running."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from annotation.core.errors import LabelappError
from labelapp.console import say
from labelapp.processes.service import Service

_LONGEST_PAUSE = 8.0


@dataclass
class _Watch:
    service: Service
    # Doubles while a server keeps dying, so that a broken one does not fill the log.
    pause: float = 0.0
    restarted_at: float = float("-inf")

    def restart_if_dead(self) -> None:
        since = time.monotonic() - self.restarted_at
        if since < self.pause or self.service.is_running():
            return
        self.pause = 1.0 if since > 2 * _LONGEST_PAUSE else min(2 * self.pause, _LONGEST_PAUSE)
        self.restarted_at = time.monotonic()
        say(f"The {self.service.name} process has stopped. Starting it again.")
        try:
            self.service.launch()
        except (LabelappError, OSError) as error:
            say(f"That failed, and will be tried again: {error}")


def supervise(services: Sequence[Service]) -> NoReturn:
    watches = [_Watch(service) for service in services]
    while True:
        time.sleep(0.25)
        for watch in watches:
            watch.restart_if_dead()
        # Whatever cleans /tmp may have removed it.
        services[0].home.link_short_path()
