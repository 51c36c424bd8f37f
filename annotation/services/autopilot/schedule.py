"""Beat's part: queues a turn where one is due, and sees how the last one ended."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.core.autopilot import Action
from annotation.core.vocabulary import Role
from annotation.models import Job, User
from annotation.models.autopilot import Autopilot
from annotation.models.jobs import JobState
from annotation.services.autopilot.decisions import decide
from annotation.services.autopilot.queries import situation_of
from annotation.services.jobs.queue import enqueue

# After each failure in a row. One more switches the autopilot off.
PAUSES = (timedelta(minutes=1), timedelta(minutes=10))

logger = logging.getLogger(__name__)


def queue_due_turns() -> None:
    for project_id in Autopilot.objects.filter(enabled=True).values_list("pk", flat=True):
        try:
            _look_after(project_id)
        except Exception:
            # One project must not stop the others.
            logger.exception("The autopilot of project %s could not be looked after.", project_id)


def acting_user(pilot: Autopilot) -> User | None:
    """Whoever switched it on, while they are an admin of the project and not paused. Otherwise the first operator."""
    active = User.objects.filter(is_active=True)
    admin = Q(is_superuser=True) | Q(
        memberships__project=pilot.project_id, memberships__role=Role.ADMIN, memberships__paused=False
    )
    starter = active.filter(admin, pk=pilot.started_by_id).first() if pilot.started_by_id else None
    return starter or active.filter(is_superuser=True).order_by("pk").first()


@transaction.atomic
def _look_after(project_id: int) -> None:
    # Whoever holds the row is acting for this autopilot already.
    pilot = Autopilot.objects.select_for_update(skip_locked=True).filter(pk=project_id, enabled=True).first()
    if pilot is None or (pilot.job and not pilot.job.finished):
        return
    if pilot.job:
        _note_ending(pilot, pilot.job)
    if not pilot.enabled or (pilot.retry_at and timezone.now() < pilot.retry_at):
        return
    situation = situation_of(pilot)
    if (situation.reason_to_train or situation.should_pick) and (actor := acting_user(pilot)):
        pilot.job, pilot.retry_at = enqueue(pilot.project, actor, "autopilot"), None
        pilot.save()


def _note_ending(pilot: Autopilot, job: Job) -> None:
    pilot.job = None
    if job.state == JobState.DONE:
        pilot.failures = 0
        pilot.save()
    elif job.state == JobState.CANCELLED:
        pilot.enabled = False
        decide(pilot, Action.STOPPED, "Its turn was cancelled, and would otherwise start again at once.")
    else:
        pilot.failures += 1
        pilot.enabled = pilot.failures <= len(PAUSES)
        pilot.retry_at = timezone.now() + PAUSES[pilot.failures - 1] if pilot.enabled else None
        decide(pilot, Action.FAILED, job.error or "")
        if not pilot.enabled:
            decide(pilot, Action.STOPPED, f"{pilot.failures} turns failed in a row. Remove the cause and switch it on.")
