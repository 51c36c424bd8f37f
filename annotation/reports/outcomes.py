"""The outcomes that deserve an admin's look."""

from collections.abc import Iterator
from enum import StrEnum

from django.db.models import Count, Exists, Expression, OuterRef, Q, QuerySet

from annotation.core.words import Outcome
from annotation.models import Correction, Project, Solution
from annotation.reports.batches import in_batches

# Fewer samples than this agree on a wrong answer too often to say anything about the reference.
_LEAST_AGREEING = 4
_CORRECT = Q(outcome=Outcome.CORRECT)


class Case(StrEnum):
    DISPUTED = "disputed"
    DOUBTED = "doubted"
    UNKNOWN = "unknown"
    OVERRULED = "overruled"


CASE_HELP = {
    Case.DISPUTED: "The grader and the file's own verdict disagree. The grader's outcome is in use.",
    Case.DOUBTED: "No solution reaches the reference answer, and most agree on another. The reference may be at fault.",
    Case.UNKNOWN: "There is no reference answer, or the grader could not decide.",
    Case.OVERRULED: "An admin set the outcome, or a generator was cut off. Regrading leaves it alone.",
}


def solutions_in(project: Project, case: Case, problem_ids: Expression | None = None) -> QuerySet[Solution]:
    every = project.solutions.all() if problem_ids is None else project.solutions.filter(problem__in=problem_ids)
    solutions = every.filter(overruled=case is Case.OVERRULED)
    if case is Case.OVERRULED:
        return solutions
    if case is Case.UNKNOWN:
        return solutions.filter(outcome=Outcome.UNKNOWN)
    # Once an admin has set the reference, it is beyond doubt, and the file's verdicts were made against another.
    solutions = solutions.filter(~Exists(Correction.objects.filter(problem=OuterRef("problem"), solution=None)))
    if case is Case.DOUBTED:
        return solutions.filter(outcome=Outcome.WRONG, problem__in=set(_doubted_problems(every)))
    return solutions.filter(_CORRECT & Q(file_outcome=Outcome.WRONG) | ~_CORRECT & Q(file_outcome=Outcome.CORRECT))


def _doubted_problems(solutions: QuerySet[Solution]) -> Iterator[int]:
    """Two plain aggregates. As one query with subqueries, its time grew with the square of the pool."""
    unsolved = (
        solutions.values("problem")
        .annotate(samples=Count("occurrences"), correct=Count("pk", filter=_CORRECT))
        .filter(correct=0, samples__gte=_LEAST_AGREEING)
    )
    for batch in in_batches(unsolved.values_list("problem", "samples")):
        samples = dict(batch)
        wrong = Solution.objects.filter(problem__in=samples, problem__answer__isnull=False, outcome=Outcome.WRONG)
        for problem, _, agreeing in wrong.values_list("problem", "final_answer").annotate(Count("occurrences")):
            if agreeing >= _LEAST_AGREEING and 2 * agreeing > samples[problem]:
                yield problem
