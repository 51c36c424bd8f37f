"""The outcomes that deserve an admin's look."""

from contextlib import nullcontext
from enum import StrEnum

from django.db import connection
from django.db.models import Count, Exists, Expression, OuterRef, Q, QuerySet

from annotation.core.vocabulary import Outcome
from annotation.db.planner import reading_everything
from annotation.models import OutcomeChange, Project, Solution

# Fewer samples than this agree on a wrong answer too often to say anything about the reference.
_LEAST_AGREEING = 4
_CORRECT = Q(outcome=Outcome.CORRECT)
_DOUBTED = f"""
    SELECT problem FROM ({{answers}}) answers GROUP BY problem
    HAVING NOT bool_or(outcome = 'correct')
        AND max(samples) FILTER (WHERE outcome = 'wrong') > greatest({_LEAST_AGREEING - 1}, sum(samples) / 2)
"""


class OutcomeCheck(StrEnum):
    DISPUTED = "disputed"
    DOUBTED = "doubted"
    UNKNOWN = "unknown"
    OVERRULED = "overruled"


CHECK_TITLES = {
    OutcomeCheck.DISPUTED: "File disagrees",
    OutcomeCheck.DOUBTED: "Reference may be wrong",
    OutcomeCheck.UNKNOWN: "Not graded",
    OutcomeCheck.OVERRULED: "Overruled",
}
CHECK_HELP = {
    OutcomeCheck.DISPUTED: "The grader and the file's own verdict disagree. The grader's outcome is in use.",
    OutcomeCheck.DOUBTED: "No solution reaches the reference answer, and most agree on another one.",
    OutcomeCheck.UNKNOWN: "There is no reference answer, or the grader could not decide.",
    OutcomeCheck.OVERRULED: "An admin set the outcome, or a generator was cut off. Regrading leaves it alone.",
}


def solutions_in(project: Project, case: OutcomeCheck, problem_ids: Expression | None = None) -> QuerySet[Solution]:
    every = project.solutions.all() if problem_ids is None else project.solutions.filter(problem__in=problem_ids)
    solutions = every.filter(overruled=case is OutcomeCheck.OVERRULED)
    if case is OutcomeCheck.OVERRULED:
        return solutions
    if case is OutcomeCheck.UNKNOWN:
        return solutions.filter(outcome=Outcome.UNKNOWN)
    # Once an admin has set the reference, it is beyond doubt, and the file's verdicts were made against another.
    solutions = solutions.filter(~Exists(OutcomeChange.objects.filter(problem=OuterRef("problem"), solution=None)))
    if case is OutcomeCheck.DOUBTED:
        # A few problems must not cost a pass over whole tables.
        with reading_everything() if problem_ids is None else nullcontext():
            return solutions.filter(outcome=Outcome.WRONG, problem__in=_doubted_problems(every))
    return solutions.filter(_CORRECT & Q(file_outcome=Outcome.WRONG) | ~_CORRECT & Q(file_outcome=Outcome.CORRECT))


def _doubted_problems(solutions: QuerySet[Solution]) -> list[int]:
    answers = solutions.filter(problem__answer__isnull=False).values("problem", "outcome", "final_answer")
    sql, parameters = answers.annotate(samples=Count("occurrences")).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_DOUBTED.format(answers=sql), parameters)
        return [problem for (problem,) in cursor.fetchall()]
