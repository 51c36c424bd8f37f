"""One of a person's own assignments, with what is stored for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from django.db.models import Exists, Func, JSONField, OuterRef, QuerySet

from annotation.core.drafts import Stamp, Stored
from annotation.core.errors import NotFound
from annotation.core.gold import Purpose
from annotation.core.labels import Label
from annotation.core.prefixes import carried_labels
from annotation.core.protocol import Protocol
from annotation.core.summary import Haste, haste, summarise
from annotation.core.words import Source
from annotation.models import Assignment, Membership, Review, User
from annotation.reports.labels import labels_by_review
from annotation.services.label_store import replace_labels
from annotation.services.locks import take_turn_at_assignment

_STEP_LENGTHS = "to_jsonb(ARRAY(SELECT length(step) FROM unnest(%(expressions)s) step))"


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
        self.review.save()
        replace_labels(self.review, before=before, after=labels, actor=self.actor)

    def _haste(self, labels: Sequence[Label]) -> Haste:
        if self.review.finished_at is None:
            return Haste()
        lease_ms = (self.review.finished_at - self.assignment.created_at).total_seconds() * 1000
        return haste(labels, self.step_lengths, elapsed_ms=self.review.elapsed_ms or 0, lease_ms=lease_ms)


def own_assignments(actor: User) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(annotator=actor)
    return own if actor.is_superuser else own.filter(project__memberships__user=actor)


def no_such_assignment(assignment_id: int) -> NotFound:
    return NotFound(f"You have no assignment {assignment_id}. Ask for your next solution to get one.")


def open_desk(actor: User, assignment_id: int) -> Desk:
    """Locks the assignment until the transaction ends."""
    # A double click waits here, then finds what the first one stored.
    take_turn_at_assignment(actor.pk, assignment_id)
    excluded = Membership.objects.filter(project=OuterRef("project"), user=actor, excluded=True)
    assignment = (
        own_assignments(actor)
        .filter(pk=assignment_id)
        .annotate(excluded=Exists(excluded))
        .annotate(step_lengths=Func("solution__steps", template=_STEP_LENGTHS, output_field=JSONField()))
        .select_related("project", "item", "solution", "review")
        .defer("project__guidelines", "solution__steps")
        .select_for_update(of=("self",), no_key=True)
        .first()
    )
    if assignment is None:
        raise no_such_assignment(assignment_id)
    review = getattr(assignment, "review", None) or Review(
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
    review.excluded |= assignment.excluded
    labels = labels_by_review([review.pk])[review.pk] if review.pk else carried_labels(assignment.carried)
    protocol = msgspec.convert(assignment.protocol, Protocol)
    return Desk(
        actor, assignment, protocol, review, Stored(labels, review.writer, review.version), assignment.step_lengths
    )
