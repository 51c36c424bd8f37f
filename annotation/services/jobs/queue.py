"""Queues, finds and cancels jobs."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

import msgspec
from celery import current_app
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from annotation.core.errors import NotFound
from annotation.core.vocabulary import Role
from annotation.db.locks import Lock
from annotation.models import Job, Project, User
from annotation.models.jobs import UNFINISHED, JobState
from annotation.services.access import Actor, get_project, require_role, visible_projects
from annotation.services.jobs.kinds import KINDS, queue_of

logger = logging.getLogger(__name__)


def enqueue(project: Project, actor: User, kind: str, /, **arguments: Any) -> Job:
    job = Job.objects.create(project=project, kind=kind, arguments=msgspec.to_builtins(arguments), created_by=actor)
    transaction.on_commit(partial(_wake_worker, job.pk, queue_of(job)))
    return job


def stands_for_a_repeat(job_id: int | None) -> bool:
    """Whether starting the same job now would add nothing. After another job, such as an import, it might."""
    job = Job.objects.filter(pk=job_id or 0, state__in=UNFINISHED).defer("arguments").first()
    if job is None or KINDS[job.kind].adds_up:
        return False
    return not Job.objects.filter(project=job.project_id, pk__gt=job.pk).exists()


def resend_unfinished() -> None:
    """Makes up for lost messages and dead workers.

    The model queue is left alone while it holds messages: its workers are busy, and a further one would only wait too.
    This call itself comes through the quick queue, so whatever was sent there before it has been taken.
    """
    due = Q(state=JobState.RUNNING) | Q(created_at__lt=timezone.now() - timedelta(seconds=2))
    unfinished = Job.objects.filter(due, state__in=UNFINISHED)
    unattended = [job for job in unfinished.order_by("pk") if not _is_running(job)]
    idle = {settings.QUICK_QUEUE, *empty_queues()} if unattended else set()
    for job in unattended:
        if (queue := queue_of(job)) in idle:
            _wake_worker(job.pk, queue)


def _is_running(job: Job) -> bool:
    """Whether a process holds the job's lock. Trying for the lock instead could turn that job's worker away."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) "
            "AND classid::bigint << 32 | objid::bigint = hashtextextended(%s, %s)",
            [str(job.pk), Lock.JOB.value],
        )
        return cursor.fetchone() is not None


def empty_queues() -> set[str]:
    with current_app.connection_for_write() as broker, broker.channel() as channel:
        return {queue for queue in settings.CELERY_TASK_QUEUES if not channel.queue_declare(queue).message_count}


def _wake_worker(job_id: int, queue: str) -> None:
    try:
        # By name, because tasks sit above services.
        current_app.send_task("annotation.run_job", args=[job_id], queue=queue)
    except OperationalError as error:
        logger.warning("Job %s waits until Redis is back: %s", job_id, error)


def list_jobs(*, actor: Actor, slug: str) -> QuerySet[Job]:
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    return project.jobs.select_related("created_by").order_by("-pk")


def get_job(*, actor: Actor, job_id: int) -> Job:
    job = Job.objects.filter(pk=job_id).first()
    project = job and visible_projects(actor).filter(pk=job.project_id).first()
    if not job or not project:
        raise NotFound(f"None of your projects has a job {job_id}. Check the number.")
    require_role(project, Role.ADMIN)
    job.project = project
    return job


def cancel_job(*, actor: Actor, job_id: int) -> Job:
    """A running job stops at its next report of progress. A finished one stays as it is."""
    get_job(actor=actor, job_id=job_id)
    Job.objects.filter(pk=job_id, state__in=UNFINISHED).update(state=JobState.CANCELLED, finished_at=timezone.now())
    return get_job(actor=actor, job_id=job_id)
