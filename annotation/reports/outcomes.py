"""The outcomes that deserve an admin's look."""

from enum import StrEnum

from django.db.models import Count, Exists, Expression, OuterRef, Q, QuerySet, Subquery

from annotation.core.words import Outcome
from annotation.models import Correction, Occurrence, Project, Solution

# Fewer samples than this agree on a wrong answer too often to say anything about the reference.
_LEAST_AGREEING = 4


class Case(StrEnum):
    DISPUTED = "disputed"
    DOUBTED = "doubted"
    UNKNOWN = "unknown"
    OVERRULED = "overruled"


CASE_HELP = {
    Case.DISPUTED: "The grader and the file's own verdict disagree. The grader's outcome is in use.",
    Case.DOUBTED: "No solution reaches the reference answer, and most agree on another. The reference may be at fault.",
    Case.UNKNOWN: "There is no reference answer, or the grader could not decide.",
    Case.OVERRULED: "An admin set the outcome. Regrading leaves it alone.",
}


def solutions_in(project: Project, case: Case, problem_ids: Expression | None = None) -> QuerySet[Solution]:
    solutions = project.solutions.filter(overruled=case is Case.OVERRULED)
    if problem_ids is not None:
        solutions = solutions.filter(problem__in=problem_ids)
    if case is Case.OVERRULED:
        return solutions
    if case is Case.UNKNOWN:
        return solutions.filter(outcome=Outcome.UNKNOWN)
    # Once an admin has set the reference, it is beyond doubt, and the file's verdicts were made against another.
    solutions = solutions.filter(~Exists(Correction.objects.filter(problem=OuterRef("problem"), solution=None)))
    correct = Q(outcome=Outcome.CORRECT)
    if case is Case.DISPUTED:
        return solutions.filter(correct & Q(file_outcome=Outcome.WRONG) | ~correct & Q(file_outcome=Outcome.CORRECT))
    wrong = solutions.filter(outcome=Outcome.WRONG)
    samples = Occurrence.objects.filter(solution__problem=OuterRef("problem")).values("solution__problem")
    agreed = (
        wrong.filter(problem__answer__isnull=False)
        .filter(~Exists(Solution.objects.filter(correct, problem=OuterRef("problem"))))
        .values("problem", "final_answer")
        .annotate(agreeing=Count("occurrences"))
        .filter(agreeing__gte=_LEAST_AGREEING)
        .filter(agreeing__gt=Subquery(samples.annotate(half=Count("pk") / 2).values("half")))
    )
    # Fetched first: as a subquery it may be run again for each row, while the statistics lag behind an import.
    return wrong.filter(problem__in=[row["problem"] for row in agreed])
