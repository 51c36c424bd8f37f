from enum import StrEnum

from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.projects import Project
from annotation.models.vocabulary import choices, one_of


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = ("queued", "running")


class Job(models.Model):
    """Long work. This row is the truth; the Celery message only wakes a worker."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.TextField()
    arguments = models.JSONField()
    state = models.TextField(choices=choices(JobState), default=JobState.QUEUED.value)
    progress = models.FloatField(default=0)
    stage = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [one_of("job", "state", JobState)]
        indexes = [models.Index(fields=["id"], condition=models.Q(state__in=UNFINISHED), name="job_unfinished")]

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED


class Chunk(models.Model):
    """A piece of long work, on offer to idle workers while its owner runs. See `annotation.services.jobs.spreading`."""

    offer = models.TextField(db_index=True)
    work = models.TextField()
    setting = models.TextField()
    # Both are JSON, which Postgres need not parse. The result is null until a helper has it.
    items = models.BinaryField()
    result = models.BinaryField(null=True)
