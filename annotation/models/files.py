"""Files that are kept in Django's file storage."""

from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.projects import Project


class Upload(models.Model):
    """A file sent for import. Its name is only ever shown; the paths are ours."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.TextField()
    path = models.TextField()
    # The records that an import skipped.
    rejects_path = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class Snapshot(models.Model):
    """An export frozen under a name. Neither the row nor its file ever changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="snapshots", db_index=False)
    name = models.TextField()
    format = models.TextField()
    # The export's options, with the defaults of that day filled in.
    filters = models.JSONField()
    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    path = models.TextField()
    notes = models.JSONField(default=list, blank=True)
    # The job's key for this snapshot, so that a job that runs twice finds its own work.
    key = models.UUIDField(unique=True)
    # Null when made on the command line.
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_snapshot_a_name")]
