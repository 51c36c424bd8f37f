from enum import StrEnum

from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.choices import choices, one_of
from annotation.models.projects import Project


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


class Receipt(models.Model):
    """Says that a request has acted, and what its reply was. See `annotation.services.receipts`."""

    key_hash = models.CharField(max_length=64, primary_key=True)
    request_hash = models.CharField(max_length=64)
    # The job that a call started, or the page that a form led to.
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")
    location = models.TextField(blank=True)
    # The rest may hold a secret, and only the sender can read it.
    sealed_reply = models.BinaryField()
    made_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)
