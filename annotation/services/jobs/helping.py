"""An idle worker takes chunks of the work that another process has spread."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

import msgspec
from django.db import connection, transaction

from annotation.db.locks import Lock
from annotation.models import Chunk, Job
from annotation.models.jobs import JobState
from annotation.services.datasets.grading import open_grading
from annotation.services.jobs.kinds import queue_of
from annotation.services.jobs.spreading import call_for_help
from annotation.services.reward_models.scoring import open_scoring

# Each takes the offer's setting, and gives the function that does one chunk.
WORK: dict[str, Callable[[str], AbstractContextManager[Callable[[list[Any]], Any]]]] = {
    "grade": open_grading,
    "score": open_scoring,
}
# Then the worker looks at its queue, where beat's messages may be waiting.
_SECONDS_AT_A_STRETCH = 20
_OWNER_IS_GONE = f"pg_try_advisory_xact_lock_shared(hashtextextended(offer, {Lock.OFFER}))"
_CLAIM = f"""
    SELECT id, work, setting, items FROM annotation_chunk
    WHERE offer = %s AND result IS NULL AND NOT {_OWNER_IS_GONE} ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
"""
_REMOVE_ABANDONED = f"""
    DELETE FROM annotation_chunk
    WHERE id IN (SELECT id FROM annotation_chunk WHERE {_OWNER_IS_GONE} FOR UPDATE SKIP LOCKED)
"""


def help_with(offer: str, queue: str) -> None:
    """Until no chunk is left, or a job of its own needs this worker.

    A chunk's lock, what it stores and its result are one transaction, so it takes effect once or is free again.
    """
    until = time.monotonic() + _SECONDS_AT_A_STRETCH
    do = None
    with ExitStack() as stack:
        while time.monotonic() < until and not _a_job_waits(queue):
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(_CLAIM, [offer])
                if not (claimed := cursor.fetchone()):
                    return
                pk, work, setting, items = claimed
                if do is None:
                    # Each helper calls the next, so they grow to the number of idle workers, which nobody knows.
                    call_for_help(offer, queue)
                    do = stack.enter_context(WORK[work](setting))
                Chunk.objects.filter(pk=pk).update(result=msgspec.json.encode(do(msgspec.json.decode(items))))


def _a_job_waits(queue: str) -> bool:
    return any(queue_of(job) == queue for job in Job.objects.filter(state=JobState.QUEUED))


def remove_abandoned_chunks() -> None:
    with connection.cursor() as cursor:
        cursor.execute(_REMOVE_ABANDONED)
