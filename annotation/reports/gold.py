"""People's answers to gold items, judged against the items as they stand now."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.core.gold import Purpose, judge
from annotation.models import Assignment


class GoldAnswer(NamedTuple):
    user: int
    gold: int
    purpose: Purpose
    right: bool
    at: datetime


def gold_answers(assignments: QuerySet[Assignment]) -> Iterator[GoldAnswer]:
    """The answers among these assignments that measure someone: screening and hidden gold, oldest first."""
    answered = assignments.filter(
        gold__retired=False,
        purpose__in=(Purpose.SCREENING, Purpose.HIDDEN_GOLD),
        review__finish_reason__isnull=False,
    )
    columns = ("annotator", "gold", "purpose", "gold__accepted", "carried")
    of_review = ("review__first_error", "review__finish_reason", "review__finished_at")
    for user, gold, purpose, accepted, carried, error, reason, at in answered.order_by("pk").values_list(
        *columns, *of_review
    ):
        if (right := judge(accepted, error, reason, len(carried))) is not None:
            yield GoldAnswer(user, gold, Purpose(purpose), right, at)
