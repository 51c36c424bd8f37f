"""The queue: what was picked for labelling, and who holds it."""

from enum import StrEnum

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.pool import Problem, Solution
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


# An item that can be handed out. The SQL in `annotation.services.leases` repeats it, to use the index.
WAITING = models.Q(free_places__gt=0, withdrawn=False, settled_by__isnull=True)


class RoundItem(models.Model):
    """Served in the order of `id`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="items")
    solution = models.OneToOneField(Solution, models.PROTECT, related_name="item")
    problem = models.ForeignKey(Problem, models.PROTECT, related_name="+")
    reason = models.TextField()
    score = models.FloatField(null=True, blank=True)
    overlap = models.PositiveSmallIntegerField()
    # The overlap less the assignments that are open or submitted.
    free_places = models.PositiveSmallIntegerField()
    # Not served any more, because its problem has since been held out.
    withdrawn = models.BooleanField(default=False)
    # Not served while this review of a sibling shows its first error. See `annotation.services.prefixes`.
    settled_by = models.ForeignKey("Review", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(free_places__lte=models.F("overlap")), name="places_fit_overlap")
        ]
        # Holds only what is waiting, so that a claim costs the same however much is done.
        indexes = [models.Index(fields=["project", "id"], condition=WAITING, name="item_waiting")]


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
    solution = models.ForeignKey(Solution, models.PROTECT, related_name="+", db_index=False)
    problem = models.ForeignKey(Problem, models.PROTECT, related_name="+", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="assignments", db_index=False)
    state = models.TextField(choices=choices(LeaseState), default=LeaseState.OPEN.value)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    # The project's protocol at the time, so that a change of settings cannot make work in progress invalid.
    protocol = models.JSONField()
    # The annotator's own ratings of the same opening steps, offered as a start.
    carried = ArrayField(models.SmallIntegerField(), default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "annotator"], name="one_assignment_a_person"),
            models.UniqueConstraint(
                fields=["project", "annotator"], condition=models.Q(state="open"), name="one_open_assignment"
            ),
            one_of("assignment", "state", LeaseState),
        ]
        indexes = [
            models.Index(fields=["annotator", "project", "id"], name="assignment_history"),
            models.Index(fields=["annotator", "problem"], name="assignment_by_problem"),
        ]


class CandidateStep(models.Model):
    """A step that a generator proposed after certain steps, apart from any whole solution."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="candidate_steps", db_index=False)
    # `annotation.core.prefixes.prefix_key` of the steps before it, and of those with this one.
    after = models.CharField(max_length=64, db_collation="C")
    through = models.CharField(max_length=64, db_collation="C")
    text = models.TextField()
    generator = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["problem", "after", "through"], name="one_candidate_a_text")]
