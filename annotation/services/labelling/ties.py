"""Asks for one more review of a solution whose reviews disagree."""

import msgspec
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef
from django.db.models.functions import JSONObject

from annotation import models
from annotation.core.consensus import is_tied
from annotation.core.labels import Review
from annotation.models.rounds import LeaseState

_OF_LABEL = {name: name for name in ("position", "candidate", "rating", "text", "chosen")}
_OF_REVIEW = ("annotator", "source", "finish_reason", "adjudicated")


def break_tie(assignment: models.Assignment) -> None:
    """Acts once an item, when all of its reviews are in. Call it holding the problem's lock."""
    item = assignment.item
    if item is None or item.overlap < 2 or item.tie_broken or not assignment.project.break_ties:
        return
    # One query, since it is part of every submit.
    all_in = Exists(item.assignments.filter(state=LeaseState.SUBMITTED)[item.overlap - 1 :])
    labels = models.Label.objects.filter(review=OuterRef("pk")).order_by("position", "candidate")
    rows = (
        models.Review.objects.filter(all_in, solution=assignment.solution_id, counts=True)
        .order_by("pk")
        .values(*_OF_REVIEW, rated=ArraySubquery(labels.values(label=JSONObject(**_OF_LABEL))))
    )
    if is_tied([msgspec.convert({**row, "labels": row["rated"]}, Review) for row in rows]):
        models.RoundItem.objects.filter(pk=item.pk).update(
            overlap=F("overlap") + 1, free_places=F("free_places") + 1, tie_broken=True
        )
