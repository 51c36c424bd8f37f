"""Keeps outcomes true to the reference answers and the project's grader."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import QuerySet

from annotation.core.grading import Grader, find_final_answer
from annotation.core.progress import Progress, silent
from annotation.core.records import Record
from annotation.core.words import GraderName, Outcome
from annotation.models import Project, Solution
from annotation.reports.batches import in_batches


def with_final_answer(record: Record, grader: GraderName) -> Record:
    if record.final_answer or record.steps is None:
        return record
    return replace(record, final_answer=find_final_answer(record.steps, grader))


def graded(record: Record, grader: Grader) -> Record:
    """A record that is not stored, with the final answer and outcome that an import would give it."""
    if record.steps is None:
        return record
    record = with_final_answer(record, grader.name)
    outcome = record.outcome or grader.grade(record.final_answer, record.problem.answer, record.file_outcome)
    return replace(record, outcome=outcome)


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
    columns = ("pk", "final_answer", "problem__answer", "file_outcome", "outcome")
    solutions = solutions.filter(overruled=False)
    total, done, count = solutions.count(), 0, 0
    with Grader(GraderName(project.grader)) as grader:
        # By problem, since the grader remembers its recent verdicts.
        for batch in in_batches(solutions.order_by("problem").values_list(*columns)):
            changed = defaultdict(list)
            for pk, final_answer, reference, file_outcome, before in batch:
                progress(min(done / total, 1), "Grading final answers")
                outcome = grader.grade(final_answer, reference, Outcome(file_outcome) if file_outcome else None)
                if outcome != before:
                    changed[outcome].append(pk)
                done += 1
            for outcome, ids in changed.items():
                count += Solution.objects.filter(pk__in=ids, overruled=False).update(outcome=outcome)
    return count
