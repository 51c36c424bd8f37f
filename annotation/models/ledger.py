"""What people are paid from. Rows are only ever added, so that a past period's figures stay as they are."""

from enum import StrEnum

from django.db import models

from annotation.models.accounts import User
from annotation.models.choices import choices, one_of
from annotation.models.projects import Project
from annotation.models.rounds import Assignment


class Entry(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)
    # The person's name at the time.
    annotator = models.TextField()
    # Null for a ruling.
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, blank=True, related_name="+")
    # In UTC.
    day = models.DateField()

    class Meta:
        abstract = True


class TimeSpan(Entry):
    """A stretch of one person's time on one assignment, within one day. See `annotation.core.worktime`."""

    ended_at = models.DateTimeField()
    elapsed_ms = models.BigIntegerField()
    active_ms = models.BigIntegerField(null=True, blank=True)
    # The client's clock, if it sent one, and what that had counted by then.
    clock = models.CharField(max_length=64, blank=True)
    clock_elapsed_ms = models.BigIntegerField(null=True, blank=True)
    clock_active_ms = models.BigIntegerField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "day"], name="span_by_day"),
            models.Index(fields=["user", "ended_at"], name="span_by_person"),
        ]


class SubmissionKind(StrEnum):
    REVIEW = "review"
    GOLD = "gold"
    # Practice too.
    SCREENING = "screening"
    # A later version of a review, with the ratings that it adds.
    REVISION = "revision"
    RULING = "ruling"


class Submission(Entry):
    kind = models.TextField(choices=choices(SubmissionKind))
    late = models.BooleanField(default=False)
    # New ratings, and those that were only carried over.
    ratings = models.IntegerField(default=0)
    carried = models.IntegerField(default=0)
    # The time that the new ratings of a first version took.
    rating_ms = models.BigIntegerField(null=True, blank=True)

    class Meta:
        constraints = [one_of("submission", "kind", SubmissionKind)]
        indexes = [models.Index(fields=["project", "day"], name="submission_by_day")]


class ClosedDays(models.Model):
    """The hours up to this day have been exported, so time that arrives late goes to the day after it."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    until = models.DateField()
