"""Stores what annotators do. Every write here is safe to send twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from annotation.core.drafts import Stamp, Stored, next_version
from annotation.core.errors import Conflict, NotFound
from annotation.core.labels import Label, first_error, same_judgement
from annotation.core.words import FinishReason, Source
from annotation.models import Assignment, Review, User
from annotation.models.rounds import LeaseState
from annotation.reports.labels import labels_by_review
from annotation.services import leases
from annotation.services.label_store import replace_labels
from annotation.services.locks import Lock, take_turn


@dataclass(frozen=True, slots=True)
class Saved:
    labels: Sequence[Label]
    version: int
    expires_at: datetime


@dataclass(frozen=True, slots=True)
class Submitted:
    review: Review
    labels: Sequence[Label]
    # False when the same review had been submitted before.
    created: bool


@dataclass(slots=True)
class _Desk:
    """One assignment, locked, with what is stored for it."""

    actor: User
    assignment: Assignment
    review: Review
    stored: Stored

    @property
    def step_count(self) -> int:
        return self.assignment.item.solution.step_count

    def write(self, labels: Sequence[Label], stamp: Stamp | None, version: int) -> None:
        self.review.first_error = first_error(labels)
        self.review.writer = stamp.writer if stamp else ""
        self.review.version = version
        self.review.save()
        replace_labels(self.review, before=self.stored.labels, after=labels, actor=self.actor)


@transaction.atomic
def save_label(*, actor: User, assignment_id: int, label: Label) -> Saved:
    """Rates one step, or rates it anew."""
    desk = _open_desk(actor, assignment_id)
    return _save(desk, desk.assignment.project.protocol.with_label(desk.stored.labels, label), stamp=None)


@transaction.atomic
def remove_labels(*, actor: User, assignment_id: int, position: int) -> Saved:
    """Takes back the labels from one step on."""
    desk = _open_desk(actor, assignment_id)
    return _save(desk, [label for label in desk.stored.labels if label.position < position], stamp=None)


@transaction.atomic
def save_draft(*, actor: User, assignment_id: int, labels: Sequence[Label], stamp: Stamp | None = None) -> Saved:
    """Replaces all the labels of an unfinished review."""
    return _save(_open_desk(actor, assignment_id), labels, stamp)


@transaction.atomic
def submit_review(
    *,
    actor: User,
    assignment_id: int,
    labels: Sequence[Label] | None,
    stamp: Stamp | None = None,
    finish_reason: FinishReason | None = None,
    comment: str = "",
) -> Submitted:
    """Finishes the review, with the labels saved so far if none are given."""
    desk = _open_desk(actor, assignment_id)
    assignment, review, stored = desk.assignment, desk.review, desk.stored
    labels = stored.labels if labels is None else labels
    if review.finish_reason and same_judgement(labels, stored.labels) and finish_reason in (None, review.finish_reason):
        return Submitted(review, stored.labels, created=False)
    reason = assignment.project.protocol.finish_reason(labels, desk.step_count, finish_reason)
    if review.finish_reason:
        raise _submitted_before(assignment)
    version = next_version(stored, labels, stamp) or stored.version

    review.late = not leases.holds_place(assignment)
    review.finish_reason = reason
    review.comment = comment
    review.finished_at = timezone.now()
    review.elapsed_ms = _time_taken(assignment, labels)
    desk.write(labels, stamp, version)
    assignment.state = LeaseState.LATE if review.late else LeaseState.SUBMITTED
    assignment.save(update_fields=["state"])
    return Submitted(review, labels, created=True)


def _save(desk: _Desk, labels: Sequence[Label], stamp: Stamp | None) -> Saved:
    assignment, stored = desk.assignment, desk.stored
    unchanged = Saved(stored.labels, stored.version, assignment.expires_at)
    if desk.review.finish_reason:
        # A save that the submit overtook on its way here is no fault.
        overtaken = stamp and stamp.writer == stored.writer and stamp.version <= stored.version
        if overtaken or same_judgement(labels, stored.labels):
            return unchanged
        raise _submitted_before(assignment)
    assignment.project.protocol.check_draft(labels, desk.step_count)
    version = next_version(stored, labels, stamp)
    if version is None:
        return unchanged
    desk.write(labels, stamp, version)
    leases.renew(assignment)
    return Saved(labels, version, assignment.expires_at)


def _open_desk(actor: User, assignment_id: int) -> _Desk:
    # A double click waits here, then finds what the first one stored.
    take_turn(Lock.PERSON, actor.pk)
    own = Assignment.objects.filter(pk=assignment_id, annotator=actor)
    if not actor.is_superuser:
        own = own.filter(project__memberships__user=actor)
    assignment = (
        own.select_related("project", "item__round", "item__solution", "review")
        .defer("project__guidelines", "item__solution__steps")
        .select_for_update(of=("self",), no_key=True)
        .first()
    )
    if assignment is None:
        raise NotFound(f"You have no assignment {assignment_id}. Ask for your next solution to get one.")
    review = getattr(assignment, "review", None) or Review(
        project=assignment.project,
        solution=assignment.item.solution,
        assignment=assignment,
        user=actor,
        annotator=actor.username,
        source=Source.HUMAN,
        round=assignment.item.round.number,
    )
    labels = labels_by_review([review.pk])[review.pk] if review.pk else []
    return _Desk(actor, assignment, review, Stored(labels, review.writer, review.version))


def _time_taken(assignment: Assignment, labels: Sequence[Label]) -> int:
    """The client's own times where it sent any, since the lease also runs while no page is open."""
    measured = sum(label.elapsed_ms or 0 for label in labels)
    return measured or round((timezone.now() - assignment.created_at).total_seconds() * 1000)


def _submitted_before(assignment: Assignment) -> Conflict:
    return Conflict(
        f"Assignment {assignment.pk} was already submitted with other ratings, and those stand. "
        "Go on to your next solution."
    )
