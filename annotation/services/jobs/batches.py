"""Runs long work on several workers, as one Celery task for each batch.

The caller never waits for a task: it may hold the only worker process itself, or there may be no worker or no Redis.
It runs every batch that it could not send, and every batch whose task has failed or has not answered by the end.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from celery import Signature, current_app
from celery.result import AsyncResult, denied_join_result
from kombu.exceptions import KombuError

from annotation.services.jobs.queue import queue_length

Item = TypeVar("Item")
Result = TypeVar("Result")

# Tasks are sent only if the work repays loading a grader or model, and while a batch takes longer than its message.
_MIN_SECONDS_LEFT = 3.0
_MIN_BATCH_SECONDS = 0.02
# These two keep memory flat, here and in Redis.
_MAX_QUEUED = 4
_MAX_PENDING = 64
_SECONDS_BEFORE_RETRY = 30.0

logger = logging.getLogger(__name__)


@dataclass
class BatchRunner(Generic[Item, Result]):
    run: Callable[[list[Item]], Result]
    # It does the same as `run` on a worker, and names its queue. Items and results travel as JSON.
    task: Signature | None
    _pending: dict[AsyncResult, list[Item]] = field(default_factory=dict)
    _retry_at: float = 0

    def results(self, batches: Iterator[list[Item]], total: int) -> Iterator[tuple[list[Item], Result]]:
        """Yields each batch once with its result, in any order. `total` counts the items."""
        seconds, left, is_long = 0.0, total, False
        try:
            for index, batch in enumerate(batches):
                left -= len(batch)
                is_long = is_long or seconds * left / len(batch) >= _MIN_SECONDS_LEFT
                if is_long and seconds >= _MIN_BATCH_SECONDS and self._send(batch):
                    continue
                began = time.monotonic()
                result = self.run(batch)
                # The first batch also loads the grader or model, so it says little about the pace.
                seconds = time.monotonic() - began if index else 0
                yield batch, result
                yield from self._collect()
            # Workers take the oldest task first, so the newest is the least likely to run twice.
            while self._pending:
                sent, batch = self._pending.popitem()
                self._revoke([sent])
                yield batch, self.run(batch)
                yield from self._collect()
        finally:
            self._revoke(list(self._pending))

    def _send(self, batch: list[Item]) -> bool:
        if not self.task or len(self._pending) >= _MAX_PENDING:
            return False
        # Unless joining is denied, Celery subscribes to each result, and the unread messages pile up in Redis.
        with self._tolerating_outage() as reachable, denied_join_result():
            if reachable and queue_length(self.task.options["queue"]) < _MAX_QUEUED:
                # On Redis 9 is the lowest priority, so jobs and periodic tasks go first.
                self._pending[self.task.apply_async([batch], priority=9, expires=60)] = batch
                return True
        return False

    def _collect(self) -> Iterator[tuple[list[Item], Result]]:
        if not self._pending:
            return
        ready = []
        with self._tolerating_outage() as reachable:
            ready = [sent for sent in self._pending if reachable and sent.ready()]
        for sent in ready:
            batch = self._pending.pop(sent)
            yield batch, sent.result if sent.successful() else self.run(batch)

    def _revoke(self, tasks: list[AsyncResult]) -> None:
        if not tasks:
            return
        with self._tolerating_outage() as reachable:
            if reachable:
                current_app.control.revoke([sent.id for sent in tasks])

    @contextmanager
    def _tolerating_outage(self) -> Iterator[bool]:
        """Gives whether to try Redis. Each try can cost a timeout, so one that fails is followed by a pause."""
        # Imported here, because it would add a tenth to the start of every command that can grade or score.
        from redis import RedisError

        try:
            yield time.monotonic() >= self._retry_at
        except (KombuError, RedisError, OSError) as error:
            logger.info("This process runs the batches itself while Redis is unreachable: %s", error)
            self._retry_at = time.monotonic() + _SECONDS_BEFORE_RETRY
