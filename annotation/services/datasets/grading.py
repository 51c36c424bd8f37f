"""Keeps outcomes true to the reference answers and the project's grader."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from celery import signature
from django.conf import settings
from django.db.models import QuerySet

from annotation.core.progress import Progress, silent
from annotation.core.vocabulary import GraderName, Outcome
from annotation.db.batches import in_batches
from annotation.grading import Grader, find_final_answer
from annotation.models import Project, Solution
from annotation.services.jobs.batches import BatchRunner

# The final answer, the reference answer and the file's verdict, then whatever the caller needs to store the outcome.
Question = Sequence[Any]
# A batch is small, since a formula takes a hundred times as long as a number and the first two batches run alone.
QUESTIONS_PER_BATCH = 50


def find_answers_anew(project: Project, progress: Progress) -> int:
    """Returns how many final answers changed. Those that a file stated stay."""
    solutions = project.solutions.filter(final_answer_stated=False)
    total, done, count = solutions.count(), 0, 0
    for batch in in_batches(solutions.values_list("pk", "steps", "final_answer")):
        progress(done / total, "Finding final answers")
        changed = [
            Solution(pk=pk, final_answer=found)
            for pk, steps, before in batch
            if (found := find_final_answer(steps, GraderName(project.grader))) != before
        ]
        count += Solution.objects.bulk_update(changed, ["final_answer"])
        done += len(batch)
    return count


def regrade(project: Project, solutions: QuerySet[Solution], progress: Progress = silent) -> int:
    """Returns how many outcomes changed. Those that an admin overruled stay."""
    solutions = solutions.filter(overruled=False)
    count = 0

    def store(questions: list[Question], outcomes: list[Outcome]) -> None:
        nonlocal count
        changed = defaultdict(list)
        for (*_, pk, before), outcome in zip(questions, outcomes, strict=True):
            if outcome != before:
                changed[outcome].append(pk)
        for outcome, ids in changed.items():
            count += Solution.objects.filter(pk__in=ids, overruled=False).update(outcome=outcome)

    # By problem, since the grader remembers its recent verdicts.
    rows = solutions.order_by("problem").values_list("final_answer", "problem__answer", "file_outcome", "pk", "outcome")
    grade_all(project, in_batches(rows, QUESTIONS_PER_BATCH), store, total=solutions.count(), progress=progress)
    return count


def grade_all(
    project: Project,
    batches: Iterator[list[Question]],
    store: Callable[[list[Question], list[Outcome]], None],
    *,
    total: int,
    progress: Progress,
) -> None:
    """Gives `store` each batch with its outcomes, always in this process and so within its transaction."""
    task = signature("annotation.grade_batch", [project.grader], queue=settings.QUICK_QUEUE)
    done = 0
    progress(0, "Grading final answers")
    with open_grading(project.grader) as grade:
        for questions, outcomes in BatchRunner(grade, task).results(batches, total):
            store(questions, outcomes)
            done += len(questions)
            progress(min(done / total, 1), "Grading final answers")


@contextmanager
def open_grading(name: str) -> Iterator[Callable[[list[Question]], list[Outcome]]]:
    with Grader(GraderName(name)) as grader:
        yield lambda questions: [
            grader.grade(final_answer, reference, Outcome(file_outcome) if file_outcome else None)
            for final_answer, reference, file_outcome, *_ in questions
        ]
