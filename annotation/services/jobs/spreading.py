"""Lets idle workers, on any machine, take a share of long work. `helping` is their side.

The owner of the work offers chunks as rows, outside its own transaction, and goes through them itself too. So it
never depends on a helper: what none takes, or one drops, is still there for the owner.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar
from uuid import uuid4

import msgspec
from celery import current_app
from django.db import DEFAULT_DB_ALIAS, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from kombu.exceptions import KombuError
from redis import RedisError

from annotation.db.locks import Lock, try_to_hold

Item = TypeVar("Item")
Result = TypeVar("Result")

# Help is asked for once the work has shown its pace, and only if enough is left to repay a helper's start.
_SECONDS_ALONE = 0.3
_SECONDS_WORTH_HELP = 3.0
# This many chunks are on offer at a time, which keeps memory flat and bounds the number of helpers.
_OFFERED = 64
_SECONDS_BETWEEN_CALLS = 1.0
_SECONDS_AFTER_A_FAILED_CALL = 30.0
# A call that had to wait is dropped, so that it does not stand before the messages that came meanwhile.
_SECONDS_A_CALL_LASTS = 5

_OFFER = "INSERT INTO annotation_chunk (offer, work, setting, items) VALUES (%s, %s, %s, %s) RETURNING id"
_COLLECT = "DELETE FROM annotation_chunk WHERE offer = %s AND result IS NOT NULL RETURNING id, result"
_WITHDRAW = """
    DELETE FROM annotation_chunk WHERE id = ANY (ARRAY(
        SELECT id FROM annotation_chunk WHERE offer = %s AND {which} FOR UPDATE SKIP LOCKED
    )) RETURNING id
"""
_TAKE_BACK_ONE = _WITHDRAW.format(which="result IS NULL ORDER BY id LIMIT 1")
_TAKE_BACK_ALL = _WITHDRAW.format(which="true")

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Help:
    """What a worker needs to do the same as the owner."""

    # A key of `helping.WORK`, and what that function is given.
    work: str
    setting: str
    queue: str


def spread(
    chunks: Iterator[list[Item]],
    do: Callable[[list[Item]], Result],
    take: Callable[[list[Item], Result], None],
    *,
    total: int,
    report: Callable[[float], None],
    help: Help | None,
) -> None:
    """Calls `take` here, once for each chunk and in any order, with what `do` or a helper made of it.

    Items and results travel as JSON. `total` counts the items. `report` gets the share done, and may raise to stop
    the work, helpers included. Without `help`, all is done in this process.
    """
    _Spread(chunks, do, take, total, report).run(help)


def call_for_help(offer: str, queue: str) -> bool:
    """Leaves one message for the next idle worker, unless the queue has others waiting. False if Redis is away."""
    try:
        with current_app.connection_for_write() as broker, broker.ensure_connection(max_retries=0).channel() as channel:
            if not channel.queue_declare(queue).message_count:
                # By name, because tasks sit above services.
                current_app.send_task(
                    "annotation.help", [offer, queue], queue=queue, expires=_SECONDS_A_CALL_LASTS, connection=broker
                )
    except (KombuError, RedisError, OSError) as error:
        logger.info("No worker can be asked for help: %s", error)
        return False
    return True


@dataclass
class _Spread(Generic[Item, Result]):
    chunks: Iterator[list[Item]]
    do: Callable[[list[Item]], Result]
    take: Callable[[list[Item], Result], None]
    total: int
    report: Callable[[float], None]
    done: int = 0

    def run(self, help: Help | None) -> None:
        began, first = 0.0, 0
        for chunk in self.chunks:
            self._report()
            self._finish(chunk, self.do(chunk))
            if not first:
                # The first chunk also loads what the work needs, so it says little about the pace.
                began, first = time.monotonic(), self.done
            elif help and self._is_worth_help(time.monotonic() - began, self.done - first):
                with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as side:
                    if _connects(side):
                        self._run_with(help, side)
                help = None

    def _is_worth_help(self, seconds: float, items: int) -> bool:
        return seconds >= _SECONDS_ALONE and seconds / items * (self.total - self.done) >= _SECONDS_WORTH_HELP

    def _run_with(self, help: Help, side: BaseDatabaseWrapper) -> None:
        offer = uuid4().hex
        # It tells helpers and the sweep that someone still waits for these chunks, and goes when this process dies.
        try_to_hold(side, Lock.OFFER, offer)
        # Chunks mean nothing after a crash, so nothing waits for the disk.
        _run(side, "SET synchronous_commit = off")
        offered: dict[int, list[Item]] = {}
        call_due = 0.0
        try:
            while True:
                for chunk in islice(self.chunks, _OFFERED - len(offered)):
                    [(pk,)] = _run(side, _OFFER, offer, help.work, help.setting, msgspec.json.encode(chunk))
                    offered[pk] = chunk
                if not offered:
                    return
                self._report()
                if own := _run(side, _TAKE_BACK_ONE, offer):
                    if time.monotonic() >= call_due:
                        sent = call_for_help(offer, help.queue)
                        call_due = time.monotonic() + (_SECONDS_BETWEEN_CALLS if sent else _SECONDS_AFTER_A_FAILED_CALL)
                    chunk = offered.pop(own[0][0])
                    self._finish(chunk, self.do(chunk))
                else:
                    time.sleep(0.02)
                for pk, result in _run(side, _COLLECT, offer):
                    self._finish(offered.pop(pk), msgspec.json.decode(result))
        finally:
            if offered and side.is_usable():
                _run(side, _TAKE_BACK_ALL, offer)

    def _report(self) -> None:
        self.report(min(self.done / self.total, 1))

    def _finish(self, chunk: list[Item], result: Result) -> None:
        self.take(chunk, result)
        self.done += len(chunk)


def _connects(side: BaseDatabaseWrapper) -> bool:
    try:
        side.ensure_connection()
    except OperationalError as error:
        logger.warning("The work goes on without help, for lack of a further connection to Postgres: %s", error)
        return False
    return True


def _run(side: BaseDatabaseWrapper, statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with side.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []
