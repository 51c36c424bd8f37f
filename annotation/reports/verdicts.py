"""What people and models have concluded about solutions."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.gold import NO_ERROR, known_first_error
from annotation.core.scores import Score
from annotation.core.words import FinishReason, ModelKind, Outcome, Source
from annotation.models import Review, RewardModel, Solution
from annotation.reports.batches import in_batches
from annotation.reports.labels import load_reviews

_BY_PEOPLE = Review.objects.filter(source=Source.HUMAN, counts=True)


def reviewed_by_people(solutions: QuerySet[Solution]) -> QuerySet[Solution]:
    return solutions.filter(Exists(_BY_PEOPLE.filter(solution=OuterRef("pk"))))


def first_errors(solutions: QuerySet[Solution]) -> dict[int, int | None]:
    """By solution id: the first wrong step, or None for no error. Solutions that people left open are left out."""
    found = {}
    for batch in in_batches(reviewed_by_people(solutions).order_by("pk").values_list("pk", "step_count")):
        reviews = defaultdict(list)
        for pk, review in load_reviews(_BY_PEOPLE.filter(solution__in=[pk for pk, _ in batch])):
            reviews[pk].append(review)
        for pk, step_count in batch:
            if (error := known_first_error(reviews[pk], step_count)) is not None:
                found[pk] = None if error == NO_ERROR else error
    return found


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
