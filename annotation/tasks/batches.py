"""The tasks that run one batch of long work. `annotation.services.jobs.batches` sends them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from threading import Timer
from typing import Any

from celery import shared_task
from django.db import transaction

from annotation.services.datasets.grading import Question, open_grading
from annotation.services.outages import waiting_out_outages
from annotation.services.reward_models.scoring import open_scoring

_IDLE_SECONDS = 10
_loaded: dict[object, tuple[ExitStack, Callable[[Any], Any], Timer]] = {}


@shared_task(name="annotation.grade_batch", ignore_result=False)  # type: ignore[untyped-decorator]
def grade_batch(questions: list[Question], grader: str) -> Any:
    return _run(open_grading, grader, questions)


@shared_task(name="annotation.score_batch", ignore_result=False)  # type: ignore[untyped-decorator]
@waiting_out_outages()
# Postgres ends a transaction that has gone silent, so a frozen worker cannot keep the batch's lock.
@transaction.atomic
def score_batch(pairs: list[tuple[int, int]], model_id: int) -> Any:
    return _run(open_scoring, model_id, pairs)


def _run(load: Callable[[Any], AbstractContextManager[Callable[[Any], Any]]], argument: object, batch: object) -> Any:
    """Loading a grader or model takes longer than a batch, so it stays loaded until no batch has come for a while."""
    key = load, argument
    with ExitStack() as stack:
        if loaded := _loaded.pop(key, None):
            resources, run, timer = loaded
            timer.cancel()
            stack.push(resources)
        else:
            run = stack.enter_context(load(argument))
        result = run(batch)
        timer = Timer(_IDLE_SECONDS, _unload, [key])
        timer.daemon = True
        _loaded[key] = stack.pop_all(), run, timer
    timer.start()
    return result


def _unload(key: object) -> None:
    if loaded := _loaded.pop(key, None):
        loaded[0].close()
