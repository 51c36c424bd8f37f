"""What the data browser shows of one page of its finds. It is read apart, so that only those rows pay for it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from annotation.core.vocabulary import Outcome
from annotation.models import GoldItem, Problem, Review, RewardModel, RoundItem, Score, Solution
from annotation.queries.progress import total

Row = dict[str, Any]


def problem_rows(ids: Sequence[int], model: RewardModel | None) -> list[Row]:
    solutions = Solution.objects.filter(problem=OuterRef("pk")).values("problem")
    reviews = Review.objects.filter(solution__problem=OuterRef("pk"), counts=True, adjudicated=False)
    rows = Problem.objects.values(
        "id",
        "text",
        "answer",
        "split",
        solution_count=total(solutions, Count("*")),
        correct_count=total(solutions, Count("pk", filter=Q(outcome=Outcome.CORRECT))),
        review_count=total(reviews.values("solution__problem"), Count("*")),
    )
    return _in_order(rows, ids)


def solution_rows(ids: Sequence[int], model: RewardModel | None) -> list[Row]:
    reviews = Review.objects.filter(solution=OuterRef("pk"), counts=True, adjudicated=False).values("solution")
    latest_item = RoundItem.objects.filter(solution=OuterRef("pk")).order_by("-round")
    rows = Solution.objects.values(
        "id",
        "digest",
        "problem",
        "step_count",
        "final_answer",
        "outcome",
        problem_text=F("problem__text"),
        split=F("problem__split"),
        round=Subquery(latest_item.values("round__number")[:1]),
        score=_score(model, "pk"),
        review_count=total(reviews, Count("*")),
        is_gold=Exists(GoldItem.objects.filter(solution=OuterRef("pk"), retired=False)),
    )
    return _in_order(rows, ids)


def review_rows(ids: Sequence[int], model: RewardModel | None) -> list[Row]:
    rows = Review.objects.values(
        *("id", "annotator", "source", "finish_reason", "finished_at", "first_error", "round", "report", "comment"),
        *("counts", "late", "adjudicated", "excluded", "outdated", "quality_control", "screening", "unsure"),
        *("sent_back", "mixed"),
        digest=F("solution__digest"),
        problem_text=F("solution__problem__text"),
        outcome=F("solution__outcome"),
        score=_score(model, "solution"),
    )
    return _in_order(rows, ids)


def _score(model: RewardModel | None, solution: str) -> Subquery:
    return Subquery(Score.objects.filter(solution=OuterRef(solution), model=model.pk if model else 0).values("value"))


def _in_order(rows: QuerySet[Any, Any], ids: Sequence[int]) -> list[Row]:
    found = {row["id"]: row for row in rows.filter(pk__in=ids)}
    return [found[pk] for pk in ids if pk in found]
