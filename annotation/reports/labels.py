"""Reads reviews and labels as plain values, without building model instances."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from django.db.models import QuerySet

from annotation import models
from annotation.core.labels import Label, Review
from annotation.core.words import FinishReason, ReportKind, Source

LABEL_COLUMNS = tuple(field.name for field in fields(Label))
REVIEW_COLUMNS = tuple(field.name for field in fields(Review) if field.name != "labels")


def labels_by_review(review_ids: Collection[int]) -> defaultdict[int, list[Label]]:
    rows = models.Label.objects.filter(review__in=review_ids).order_by("review", "position", "candidate")
    labels = defaultdict(list)
    for review_id, *columns in rows.values_list("review", *LABEL_COLUMNS):
        labels[review_id].append(Label(*columns))
    return labels


def load_reviews(reviews: QuerySet[models.Review]) -> list[tuple[int, Review]]:
    """Each review with the id of its solution, in the order that they were begun or imported."""
    rows: list[dict[str, Any]] = list(reviews.order_by("pk").values("pk", "solution", *REVIEW_COLUMNS))
    labels = labels_by_review([row["pk"] for row in rows])
    loaded = []
    for row in rows:
        solution_id, review_id = row.pop("solution"), row.pop("pk")
        row["source"] = Source(row["source"])
        row["finish_reason"] = row["finish_reason"] and FinishReason(row["finish_reason"])
        row["report"] = row["report"] and ReportKind(row["report"])
        loaded.append((solution_id, Review(labels=labels[review_id], **row)))
    return loaded
