"""Celery tasks. Each takes ids, calls a service and is safe to run twice."""

from celery import shared_task

from annotation.services.autopilot.schedule import queue_due_turns
from annotation.services.jobs import runner, table
from annotation.services.uploads import remove_old_uploads


@shared_task(name="annotation.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    runner.run_job(job_id)


@shared_task(name="annotation.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    table.resend_unfinished()
    remove_old_uploads()


@shared_task(name="annotation.autopilot")  # type: ignore[untyped-decorator]
def autopilot() -> None:
    queue_due_turns()
