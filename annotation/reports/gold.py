"""Which gold items a person has yet to meet, and their answers, judged against the items as they stand now."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.gold import NO_ERROR, Purpose, judge
from annotation.core.words import FinishReason
from annotation.models import Assignment, GoldItem, Project, Review
from annotation.models.rounds import LeaseState


class GoldAnswer(NamedTuple):
    user: int
    gold: int
    purpose: Purpose
    right: bool
    at: datetime
    # The first error that they named, or `NO_ERROR`. None if they gave up.
    named: int | None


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
            named = NO_ERROR if reason == FinishReason.SOLUTION else error
            yield GoldAnswer(user, gold, Purpose(purpose), right, at, named)


def unseen_gold(project: Project, user: int | OuterRef, *, before: datetime | None = None) -> QuerySet[GoldItem]:
    """The items in use, practice included, that the person neither made nor has met, as gold or as work."""
    inner = OuterRef(user) if isinstance(user, OuterRef) else user  # type: ignore[arg-type]
    had = Assignment.objects.filter(
        annotator=inner, problem=OuterRef("solution__problem"), solution=OuterRef("solution")
    )
    # A lapsed gold assignment is offered again, so that letting it lapse dodges nothing.
    had = had.exclude(state=LeaseState.EXPIRED, gold__isnull=False)
    reviewed = Review.objects.filter(solution=OuterRef("solution"), user=inner, finish_reason__isnull=False)
    if before:
        had, reviewed = had.filter(created_at__lt=before), reviewed.filter(finished_at__lt=before)
    made = GoldItem.objects.filter(pk=OuterRef("pk"), created_by=inner)
    return GoldItem.objects.filter(~Exists(had), ~Exists(reviewed), ~Exists(made), project=project, retired=False)
