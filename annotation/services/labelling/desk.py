"""One of a person's own assignments, with what is stored for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.core.drafts import Stamp, Stored
from annotation.core.errors import NotFound
from annotation.core.gold import Purpose
from annotation.core.labels import Label
from annotation.core.prefixes import carried_labels
from annotation.core.protocol import Protocol
from annotation.core.summary import Haste, haste, summarise
from annotation.core.words import Source
from annotation.models import Assignment, Project, Review, RoundItem, Solution, User, prepared
from annotation.reports.labels import labels_by_review
from annotation.services.labelling.label_store import replace_labels
from annotation.services.storage.locks import take_turn_at_assignment

# The assignment `own`, if it is the person's and they are still in its project.
OWN_ASSIGNMENT = """
    annotation_assignment own
    JOIN annotation_project project ON project.id = own.project_id
    JOIN annotation_solution solution ON solution.id = own.solution_id
    LEFT JOIN annotation_review review ON review.assignment_id = own.id
    LEFT JOIN annotation_membership member ON member.project_id = own.project_id AND member.user_id = own.annotator_id
"""
IS_OWN = "own.id = %(assignment)s AND own.annotator_id + 0 = %(user)s AND (member.id IS NOT NULL OR %(operator)s)"

_STEPS = f"SELECT solution.steps, own.problem_id FROM {OWN_ASSIGNMENT} WHERE {IS_OWN}"
_ASSIGNMENT = prepared.Columns(Assignment, "own")
_PROJECT = prepared.Columns(Project, "project", defer=["guidelines"])
_SOLUTION = prepared.Columns(Solution, "solution", defer=["steps"])
_ITEM = prepared.Columns(RoundItem, "item")
_REVIEW = prepared.Columns(Review, "review")
_DESK = f"""
    SELECT member.excluded, ARRAY(SELECT length(step) FROM unnest(solution.steps) step),
        {_ASSIGNMENT}, {_PROJECT}, {_SOLUTION}, {_ITEM}, {_REVIEW}
    FROM {OWN_ASSIGNMENT} LEFT JOIN annotation_rounditem item ON item.id = own.item_id
    WHERE {IS_OWN} FOR NO KEY UPDATE OF own
"""


@dataclass(slots=True)
class Desk:
    actor: User
    assignment: Assignment
    protocol: Protocol
    # Unsaved until the first write.
    review: Review
    # Before the first write, the carried ratings.
    stored: Stored
    step_lengths: Sequence[int]

    @property
    def step_count(self) -> int:
        return self.assignment.solution.step_count

    def write(self, labels: Sequence[Label], stamp: Stamp | None, version: int) -> None:
        before = self.stored.labels if self.review.pk else []
        vars(self.review).update(summarise(labels)._asdict() | self._haste(labels)._asdict())
        self.review.writer = stamp.writer if stamp else ""
        self.review.version = version
        prepared.save(self.review)
        replace_labels(self.review, before=before, after=labels, actor=self.actor)

    def _haste(self, labels: Sequence[Label]) -> Haste:
        if self.review.finished_at is None:
            return Haste()
        lease_ms = (self.review.finished_at - self.assignment.created_at).total_seconds() * 1000
        return haste(labels, self.step_lengths, elapsed_ms=self.review.elapsed_ms or 0, lease_ms=lease_ms)


def own_row(statement: str, actor: User, assignment_id: int) -> tuple[Any, ...]:
    """For a statement whose condition is `IS_OWN`."""
    rows = prepared.run(statement, assignment=assignment_id, user=actor.pk, operator=actor.is_superuser)
    if not rows:
        raise NotFound(f"You have no assignment {assignment_id}. Ask for your next solution to get one.")
    return rows[0]


def own_solution(actor: User, assignment_id: int) -> tuple[list[str], int]:
    """The steps of one of the actor's assignments, and the id of their problem."""
    return own_row(_STEPS, actor, assignment_id)


def open_desk(actor: User, assignment_id: int) -> Desk:
    """Locks the assignment until the transaction ends."""
    # A double click waits here, then finds what the first one stored.
    take_turn_at_assignment(actor.pk, assignment_id)
    excluded, step_lengths, *columns = own_row(_DESK, actor, assignment_id)
    row = iter(columns)
    assignment, project, solution = _ASSIGNMENT.take(row), _PROJECT.take(row), _SOLUTION.take(row)
    assert assignment
    assert project
    assert solution
    assignment.project, assignment.solution = project, solution
    if item := _ITEM.take(row):
        assignment.item = item
    review = _REVIEW.take(row) or Review(
        project=assignment.project,
        solution=assignment.solution,
        assignment=assignment,
        user=actor,
        annotator=actor.username,
        source=Source.HUMAN,
        round=assignment.round,
        guidelines=assignment.guidelines,
    )
    # Set on a draft too, since a lapsed gold item can come back for another purpose.
    review.quality_control = assignment.purpose == Purpose.HIDDEN_GOLD
    review.screening = assignment.purpose in (Purpose.PRACTICE, Purpose.SCREENING)
    # An operator who is no member has the mark only on their reviews.
    review.excluded |= bool(excluded)
    labels = labels_by_review([review.pk])[review.pk] if review.pk else carried_labels(assignment.carried)
    protocol = msgspec.convert(assignment.protocol, Protocol)
    return Desk(actor, assignment, protocol, review, Stored(labels, review.writer, review.version), step_lengths)
