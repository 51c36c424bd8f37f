"""Asks for one more review of a solution whose reviews disagree, and calls that off once they no longer do."""

import msgspec
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef
from django.db.models.functions import JSONObject

from annotation import models
from annotation.core.consensus import is_tied
from annotation.core.labels import Review
from annotation.models.rounds import LeaseState

_OF_LABEL = {name: name for name in ("position", "candidate", "rating", "text", "chosen", "source")}
_OF_REVIEW = ("annotator", "source", "finish_reason", "adjudicated", "meta")


def settle_tie(project: models.Project, item: models.RoundItem | None) -> None:
    """Call it, holding the problem's lock, after a change to the reviews of the item's solution."""
    if item is None or item.overlap < 2 or not (item.tie_broken or project.break_ties):
        return
    # One query, since it is part of every submit. It finds nothing until the reviews of the overlap itself are in.
    asked = item.overlap - item.tie_broken
    all_in = Exists(item.assignments.filter(state=LeaseState.SUBMITTED)[asked - 1 :])
    ruled = Exists(models.Review.objects.filter(solution=item.solution_id, counts=True, adjudicated=True))
    labels = models.Label.objects.filter(review=OuterRef("pk")).order_by("position", "candidate")
    rows = (
        models.Review.objects.filter(all_in | ruled, solution=item.solution_id, counts=True)
        .order_by("pk")
        .values(*_OF_REVIEW, rated=ArraySubquery(labels.values(label=JSONObject(**_OF_LABEL))))
    )
    reviews = [msgspec.convert({**row, "labels": row["rated"]}, Review) for row in rows]
    if reviews and (tied := is_tied(reviews)) != item.tie_broken:
        places = 1 if tied else -1
        models.RoundItem.objects.filter(pk=item.pk, tie_broken=not tied, free_places__gte=-places).update(
            overlap=F("overlap") + places, free_places=F("free_places") + places, tie_broken=tied
        )
