"""Keeps stored outcomes true to the reference answers and the project's grader."""

from collections import defaultdict

from django.db.models import QuerySet

from annotation.core.grading import Grader
from annotation.core.words import GraderName, Outcome
from annotation.models import Project, Solution
from annotation.reports.batches import in_batches


def regrade(project: Project, solutions: QuerySet[Solution]) -> int:
    """Returns how many outcomes changed. Those that an admin overruled stay."""
    columns = ("pk", "final_answer", "problem__answer", "file_outcome", "outcome")
    count = 0
    with Grader(GraderName(project.grader)) as grader:
        for batch in in_batches(solutions.filter(overruled=False).values_list(*columns)):
            changed = defaultdict(list)
            for pk, final_answer, reference, file_outcome, before in batch:
                outcome = grader.grade(final_answer, reference, Outcome(file_outcome) if file_outcome else None)
                if outcome != before:
                    changed[outcome].append(pk)
            for outcome, ids in changed.items():
                count += Solution.objects.filter(pk__in=ids, overruled=False).update(outcome=outcome)
    return count
