"""Which gold items a person has yet to meet, and their answers, judged against the items as they stand now."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.core.gold import NO_ERROR, Purpose, judge
from annotation.core.vocabulary import FinishReason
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
    columns = ("annotator", "gold", "purpose", "gold__accepted", "carried", "preset", "gold_answer")
    of_review = ("review__finished_at", "review__first_error", "review__finish_reason")
    rows = answered.order_by("pk").values_list(*columns, *of_review)
    for user, gold, purpose, accepted, carried, preset, kept, at, *latest in rows:
        error, reason = kept or latest
        right = judge(accepted, error, reason, len(carried))
        # The accepted answers may have changed since, to steps that the person was not asked.
        asked = not preset or any(position == NO_ERROR or preset[position] is None for position in accepted)
        if right or (right is not None and asked):
            named = NO_ERROR if reason == FinishReason.SOLUTION else error
            yield GoldAnswer(user, gold, Purpose(purpose), right, at, named)


def unseen_gold(project: Project, user: int) -> QuerySet[GoldItem]:
    """The items in use, practice included, that the person neither made nor has met, as gold or as work."""
    had = _met_assignments().filter(
        annotator=user, problem=OuterRef("solution__problem"), solution=OuterRef("solution")
    )
    reviewed = Review.objects.filter(solution=OuterRef("solution"), user=user, finished_at__isnull=False)
    return project.gold_items.filter(~Exists(had), ~Exists(reviewed), retired=False).exclude(created_by=user)


def count_seen(items: QuerySet[GoldItem], users: Collection[int], before: datetime | None) -> Counter[int]:
    """How many of the items `unseen_gold` leaves out for each person. Counted from this side, it costs far less."""
    until = before or timezone.now()
    solutions = items.values("solution")
    had = _met_assignments().filter(annotator__in=users, solution__in=solutions, created_at__lt=until)
    reviewed = Review.objects.filter(user__in=users, solution__in=solutions, finished_at__lt=until)
    made = items.filter(created_by__in=users).values_list("created_by", "solution")
    met = had.values_list("annotator", "solution").union(reviewed.values_list("user", "solution"), made)
    return Counter(user for user, _ in met)


def _met_assignments() -> QuerySet[Assignment]:
    # A lapsed gold assignment is offered again, so that letting it lapse dodges nothing.
    return Assignment.objects.exclude(state=LeaseState.EXPIRED, gold__isnull=False)
