"""Files that wait in Django's file storage."""

from django.db import models
from django.utils import timezone

from annotation.models.projects import Project


class Upload(models.Model):
    """A file sent for import. Its name is only ever shown; the paths are ours."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.TextField()
    path = models.TextField()
    # The records that an import skipped.
    rejects_path = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
