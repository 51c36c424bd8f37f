"""Grades records that are not stored."""

from dataclasses import replace

from annotation.core.records import Record
from annotation.core.vocabulary import GraderName
from annotation.grading.final_answer import find_final_answer
from annotation.grading.grader import Grader


def with_final_answer(record: Record, grader: GraderName) -> Record:
    if record.final_answer or record.steps is None:
        return record
    return replace(record, final_answer=find_final_answer(record.steps, grader))


def graded(record: Record, grader: Grader) -> Record:
    """With the final answer and outcome that an import would give it."""
    if record.steps is None:
        return record
    record = with_final_answer(record, grader.name)
    outcome = record.outcome or grader.grade(record.final_answer, record.problem.answer, record.file_outcome)
    return replace(record, outcome=outcome)
