"""Assisted labelling."""

import msgspec
from django.db import models
from django.utils import timezone

from annotation.core.assist import RUNNING, CampaignState, Figures, Goal
from annotation.core.protocol import Mode
from annotation.models.choices import choices, one_of
from annotation.models.projects import Project


class Campaign(models.Model):
    """Whoever changes a campaign locks its row. Its rounds name it in their plans."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="campaigns", db_index=False)
    number = models.PositiveIntegerField()
    state = models.TextField(choices=choices(CampaignState), default=CampaignState.LABELLING.value)
    # The fields of `annotation.core.assist.Goal`, with the seed that is used.
    settings = models.JSONField()
    # The project's at the start. It decides which steps a person would rate.
    mode = models.TextField(choices=choices(Mode))
    # Of the pool's last solution, in import order.
    last_position = models.BigIntegerField()
    # `annotation.core.assist.Figures`, as of its last advance.
    progress = models.JSONField(default=dict, blank=True)
    # What that advance saw, by which a later change is told. See `annotation.queries.campaigns`.
    labels_seen = models.TextField(blank=True)
    queue_seen = models.TextField(blank=True)
    # How many advances have been stored. One that was worked out from an earlier state is dropped.
    advances = models.PositiveIntegerField(default=0)
    # Beat leaves it alone until then, so that a large campaign does not keep a worker busy.
    rests_until = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_campaign_a_number"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(state__in=RUNNING), name="one_running_campaign"
            ),
            one_of("campaign", "state", CampaignState),
            one_of("campaign", "mode", Mode),
        ]

    @property
    def goal(self) -> Goal:
        return msgspec.convert(self.settings, Goal)

    @property
    def figures(self) -> Figures:
        return msgspec.convert(self.progress, Figures)


class CampaignRecord(models.Model):
    """Apart from the campaign's row, because it grows with the pool."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    # `annotation.ml.assist.record.Record`, as an npz file.
    arrays = models.BinaryField()
