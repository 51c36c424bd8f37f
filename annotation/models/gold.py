from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.pool import Solution
from annotation.models.projects import Project


class GoldItem(models.Model):
    """A solution whose first error is known, against which people practise and are measured."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="gold_items")
    solution = models.OneToOneField(Solution, models.PROTECT, related_name="gold")
    # The first-error steps that pass, from 0. `annotation.core.gold.NO_ERROR` stands for none.
    accepted = ArrayField(models.IntegerField())
    explanation = models.TextField(blank=True)
    # A practice item shows its explanation, so it is never used to measure anyone.
    practice = models.BooleanField(default=False)
    # A retired item is not served, and its answers count for nobody.
    retired = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(accepted__len__gt=0), name="gold_accepts_something")]
