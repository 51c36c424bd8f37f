"""The one place where a review's labels change, so that no earlier value goes off the record."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import Q

from annotation import models
from annotation.core.labels import Label, same_judgement
from annotation.reports.labels import LABEL_COLUMNS


def replace_labels(
    review: models.Review, *, before: Sequence[Label], after: Sequence[Label], actor: models.User
) -> None:
    old = {(label.position, label.candidate): label for label in before}
    new = {(label.position, label.candidate): label for label in after}

    overwritten = [label for key, label in old.items() if key not in new or not same_judgement([label], [new[key]])]
    models.LabelRevision.objects.bulk_create(
        models.LabelRevision(review=review, before=asdict(label), changed_by=actor) for label in overwritten
    )
    if removed := old.keys() - new.keys():
        keys = (Q(position=position, candidate=candidate) for position, candidate in removed)
        review.labels.filter(Q(*keys, _connector=Q.OR)).delete()
    models.Label.objects.bulk_create(
        (models.Label(review=review, **asdict(label)) for key, label in new.items() if old.get(key) != label),
        update_conflicts=True,
        unique_fields=["review", "position", "candidate"],
        update_fields=[column for column in LABEL_COLUMNS if column not in ("position", "candidate")],
    )
