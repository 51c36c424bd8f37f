"""Assisted labelling."""

import msgspec
from django.db import models
from django.utils import timezone

from annotation.core.assist import RUNNING, CampaignState, Goal
from annotation.core.protocol import Mode
from annotation.models.accounts import User
from annotation.models.choices import choices, one_of
from annotation.models.jobs import Job
from annotation.models.projects import Project


class Campaign(models.Model):
    """Whoever changes a campaign holds its project's `Lock.CAMPAIGN`. Its rounds name it in their plans."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="campaigns", db_index=False)
    number = models.PositiveIntegerField()
    state = models.TextField(choices=choices(CampaignState), default=CampaignState.LABELLING.value)
    # The fields of `annotation.core.assist.Goal`, with the seed that is used.
    settings = models.JSONField()
    # The project's at the start. It decides which steps a person would rate.
    mode = models.TextField(choices=choices(Mode))
    # `annotation.core.assist.Figures`, as of its last advance.
    figures = models.JSONField(default=dict, blank=True)
    # Tells whether people's labels have changed since then. See `annotation.queries.certificates`.
    labels_seen = models.TextField(blank=True)
    # The advance that beat started last.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    # Its jobs run in this admin's name. Null when it was started from the command line.
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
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


class CampaignRecord(models.Model):
    """Apart from the campaign's row, because it grows with the pool."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    # An npz file: the pool's solution ids, the panel's fixed labels, and every draw of the audit.
    arrays = models.BinaryField()
