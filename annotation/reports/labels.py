"""Reads reviews and labels as plain values, without building model instances."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from django.db.models import QuerySet
from psycopg.types.numeric import Int8

from annotation import models
from annotation.core.labels import Label, Review
from annotation.core.words import FinishReason, ReportKind, Source
from annotation.models import prepared

LABEL_COLUMNS = tuple(field.name for field in fields(Label))
REVIEW_COLUMNS = tuple(field.name for field in fields(Review) if field.name != "labels")
_LABELS = f"""
    SELECT review_id, {", ".join(LABEL_COLUMNS[:-1])}, nullif(meta, '{{}}') FROM annotation_label
    WHERE review_id = ANY(%(reviews)s) ORDER BY review_id, position, candidate
"""


def labels_by_review(review_ids: Collection[int]) -> defaultdict[int, list[Label]]:
    labels = defaultdict(list)
    for review_id, *columns, meta in prepared.run(_LABELS, reviews=[Int8(pk) for pk in review_ids]):
        labels[review_id].append(Label(*columns, meta=json.loads(meta) if meta else {}))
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
