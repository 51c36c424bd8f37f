"""How far a project and its rounds have come."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce

from annotation.core.words import Outcome, Source, Split
from annotation.models import Assignment, Project, RewardModel, Round, RoundItem, Score
from annotation.models.rounds import WAITING, LeaseState, RoundState
from annotation.reports.prefixes import Savings, savings


@dataclass(frozen=True, slots=True)
class ProjectProgress:
    problems: int
    test_problems: int
    solutions: int
    outcomes: dict[str, int]
    # Finished reviews, by source.
    reviews: dict[str, int]
    # The labels of finished reviews, by rating.
    labels: dict[str, int]
    # Reviews that the rounds still ask for and nobody holds, and those being worked on.
    waiting: int
    in_progress: int
    saved: Savings


def project_progress(project: Project) -> ProjectProgress:
    splits = _counts(project.problems.all(), "split")
    outcomes = _counts(project.solutions.all(), "outcome")
    finished = project.reviews.filter(finish_reason__isnull=False)
    sources = _counts(finished, "source")
    waiting = RoundItem.objects.filter(WAITING, round__project=project, round__state=RoundState.OPEN)
    return ProjectProgress(
        problems=sum(splits.values()),
        test_problems=splits.get(Split.TEST, 0),
        solutions=sum(outcomes.values()),
        outcomes={outcome.value: outcomes.get(outcome, 0) for outcome in Outcome},
        reviews={source.value: sources.get(source, 0) for source in Source},
        labels=finished.aggregate(**{name: Sum(f"{name}s", default=0) for name in ("positive", "neutral", "negative")}),
        waiting=waiting.aggregate(places=Sum("free_places", default=0))["places"],
        in_progress=Assignment.objects.filter(project=project, state=LeaseState.OPEN).count(),
        saved=savings(project),
    )


def rounds_with_progress(project: Project) -> QuerySet[Round]:
    """Newest first, each with its `size`, the reviews `wanted` and those `done`."""
    items = RoundItem.objects.filter(round=OuterRef("pk")).values("round")
    # A place that is not free is submitted, unless someone still holds it. Those are few, and have indexes.
    held = Assignment.objects.filter(Q(state=LeaseState.OPEN) | Q(state=LeaseState.SENT_BACK), project=project)
    held = held.filter(item__round=OuterRef("pk"))
    taken = F("overlap") - F("free_places")
    return (
        project.rounds.select_related("model")
        .annotate(
            size=total(items, Count("pk")),
            wanted=Case(
                When(state=RoundState.CLOSED, then=total(items, Sum(taken))),
                default=total(
                    items, Sum(Case(When(WAITING, then="overlap"), default=taken, output_field=IntegerField()))
                ),
            ),
            done=total(items, Sum(taken)) - total(held.values("item__round"), Count("pk")),
        )
        .order_by("-number")
    )


def items_with_progress(round_: Round) -> QuerySet[RoundItem]:
    """In serving order, each with the reviews `done`."""
    submitted = Assignment.objects.filter(item=OuterRef("pk"), state=LeaseState.SUBMITTED).values("item")
    items = round_.items.select_related("solution__problem").defer("solution__steps")
    return items.annotate(done=total(submitted, Count("pk"))).order_by("pk")


def models_with_progress(project: Project) -> QuerySet[RewardModel]:
    """Newest first, each with the number of solutions `scored`."""
    scores = Score.objects.filter(model=OuterRef("pk")).values("model")
    return project.reward_models.annotate(scored=total(scores, Count("*"))).order_by("-pk")


def total(grouped: QuerySet[Any, Any], aggregate: Any) -> Coalesce:
    """An aggregate over a subquery that is grouped by the outer row; 0 where it has no rows."""
    return Coalesce(Subquery(grouped.annotate(total=aggregate).values("total")), 0, output_field=IntegerField())


def _counts(rows: QuerySet[Any], column: str) -> dict[Any, int]:
    return dict(rows.order_by().values_list(column).annotate(count=Count("*")))
