"""What people and models have concluded about solutions."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Case, Count, Exists, IntegerField, OuterRef, Q, QuerySet, When

from annotation.core.gold import NO_ERROR, known_first_error
from annotation.core.scores import Score
from annotation.core.vocabulary import FinishReason, ModelKind, Outcome, Source, SourceFilter
from annotation.db.planner import reading_everything
from annotation.models import Label, Review, RewardModel, Solution
from annotation.queries.labels import load_reviews
from annotation.queries.progress import total

# What a review names where it takes the whole consensus rule to tell.
_UNCLEAR = NO_ERROR - 1
_BATCH = 500


class Verdict(NamedTuple):
    solution: int
    problem_key: str
    error: int | None


def reviewed_by_people(solutions: QuerySet[Solution]) -> QuerySet[Solution]:
    return solutions.filter(Exists(_counted(SourceFilter.HUMAN).filter(mixed=False, solution=OuterRef("pk"))))


def first_errors(solutions: QuerySet[Solution], source: SourceFilter = SourceFilter.HUMAN) -> dict[int, int | None]:
    """By solution id: `known_first_error`, with None for no error. Solutions that were left open are left out."""
    named: dict[int, int] = {}
    with reading_everything():
        for pk, error in _counted(source).filter(solution__in=solutions).values_list("solution", _named()):
            named[pk] = error if named.get(pk, error) == error else _UNCLEAR
    # Where all reviews name the same, it does not matter which of them have a vote. Only the others' labels are read.
    unclear = [pk for pk, error in named.items() if error == _UNCLEAR]
    for start in range(0, len(unclear), _BATCH):
        batch, reviews = unclear[start : start + _BATCH], defaultdict(list)
        for pk, review in load_reviews(_counted(source).filter(solution__in=batch)):
            reviews[pk].append(review)
        for pk, step_count in Solution.objects.filter(pk__in=batch).values_list("pk", "step_count"):
            if (known := known_first_error(reviews[pk], step_count, source)) is not None:
                named[pk] = known
    return {pk: None if error == NO_ERROR else error for pk, error in sorted(named.items()) if error != _UNCLEAR}


def verdicts(solutions: QuerySet[Solution], source: SourceFilter) -> list[Verdict]:
    """`first_errors` in import order, each with its problem."""
    errors = first_errors(solutions, source)
    rows = solutions.order_by("position").values_list("pk", "problem__key").iterator()
    return [Verdict(pk, key, errors[pk]) for pk, key in rows if pk in errors]


def _counted(source: SourceFilter) -> QuerySet[Review]:
    reviews = Review.objects.filter(counts=True)
    return reviews if source is SourceFilter.ALL else reviews.filter(source=source)


def _named() -> Case:
    rated = Label.objects.filter(review=OuterRef("pk"), text=None).values("review")
    return Case(
        When(Q(on_own_steps=False) | Q(mixed=True) | Q(finish_reason=FinishReason.BAD_PROBLEM), then=_UNCLEAR),
        When(first_error__isnull=False, then="first_error"),
        When(solution__step_count=total(rated, Count("rating")), then=NO_ERROR),
        default=_UNCLEAR,
        output_field=IntegerField(),
    )


def model_verdicts(solution_ids: Collection[int]) -> dict[int, str]:
    """An outcome for each, from its last model-made review: correct where that found no error."""
    outcomes: dict[str | None, str] = {FinishReason.SOLUTION: Outcome.CORRECT, FinishReason.FOUND_ERROR: Outcome.WRONG}
    reviews = Review.objects.filter(
        solution__in=solution_ids, source=Source.MODEL, counts=True, finish_reason__in=outcomes
    )
    judged = {pk: outcomes[finish] for pk, finish in reviews.order_by("pk").values_list("solution", "finish_reason")}
    return {pk: judged.get(pk, Outcome.UNKNOWN) for pk in solution_ids}


def scores_of(model: RewardModel, solution_ids: Collection[int]) -> dict[int, Score]:
    rows = model.scores.filter(solution__in=list(solution_ids)).values_list("solution", "value", "steps")
    return {pk: Score(ModelKind(model.kind), value, steps) for pk, value, steps in rows}
