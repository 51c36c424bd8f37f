"""The queue: what was picked for labelling, and who holds it."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.pool import Solution
from annotation.models.projects import Project
from annotation.models.reward_models import RewardModel
from annotation.models.vocabulary import choices, one_of


class Round(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    model = models.ForeignKey(RewardModel, models.PROTECT, null=True, blank=True, related_name="rounds")
    # The fields of `annotation.core.selection.Plan`, with the seed that was used.
    plan = models.JSONField()
    notes = models.JSONField(default=list, blank=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_a_number")]


class RoundItem(models.Model):
    """Served in the order of `id`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="items")
    solution = models.OneToOneField(Solution, models.PROTECT, related_name="item")
    reason = models.TextField()
    score = models.FloatField(null=True, blank=True)
    overlap = models.PositiveSmallIntegerField()
    # The overlap less the assignments that are open or submitted.
    free_places = models.PositiveSmallIntegerField()
    # Not served any more, because its problem has since been held out.
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(free_places__lte=models.F("overlap")), name="places_fit_overlap")
        ]
        # Holds only what is waiting, so that a claim costs the same however much is done.
        indexes = [
            models.Index(
                fields=["project", "id"], condition=models.Q(free_places__gt=0, withdrawn=False), name="item_waiting"
            )
        ]


class LeaseState(StrEnum):
    OPEN = "open"
    SUBMITTED = "submitted"
    # Its place went back to the queue. The annotator may take it again while the place is free.
    EXPIRED = "expired"
    # Submitted after the place had gone to someone else.
    LATE = "late"
    SKIPPED = "skipped"


class Assignment(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    item = models.ForeignKey(RoundItem, models.CASCADE, related_name="assignments", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="assignments", db_index=False)
    state = models.TextField(choices=choices(LeaseState), default=LeaseState.OPEN.value)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "annotator"], name="one_assignment_a_person"),
            models.UniqueConstraint(
                fields=["project", "annotator"], condition=models.Q(state="open"), name="one_open_assignment"
            ),
            one_of("assignment", "state", LeaseState),
        ]
