"""Stores what annotators do. Every write here is safe to send twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from annotation.core.drafts import Stamp, next_version
from annotation.core.errors import Conflict, InvalidInput
from annotation.core.gold import Purpose
from annotation.core.labels import Label, same_judgement, with_saved_details
from annotation.core.prefixes import mark_carried
from annotation.core.words import COMPLETE, FinishReason, ReportKind
from annotation.models import Assignment, LabelRevision, Review, User
from annotation.models.rounds import LeaseState
from annotation.services import audit
from annotation.services.labelling import leases, screening
from annotation.services.labelling.candidate_steps import check_candidates
from annotation.services.labelling.desk import Desk, open_desk
from annotation.services.labelling.prefixes import resettle_problem
from annotation.services.labelling.screening import PracticeFeedback
from annotation.services.labelling.ties import break_tie

# How long after submitting a person may change their own review.
REVISABLE_FOR = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Saved:
    labels: Sequence[Label]
    version: int
    expires_at: datetime


@dataclass(frozen=True, slots=True)
class Submitted:
    review: Review
    labels: Sequence[Label]
    # What the gold item accepts and why, for a practice item only.
    feedback: PracticeFeedback | None
    # False when this changed nothing, because the same had been sent before.
    created: bool


@dataclass(frozen=True, slots=True)
class _Ending:
    finish_reason: FinishReason | None
    report: ReportKind | None
    comment: str

    def __post_init__(self) -> None:
        if self.report and not self.comment.strip():
            raise InvalidInput('The report has no reason. Say what is wrong in "comment".')

    def reported(self, reason: str | None) -> ReportKind | None:
        return self.report or (ReportKind.BAD_PROBLEM if reason == FinishReason.BAD_PROBLEM else None)

    def matches(self, review: Review) -> bool:
        derived = review.finish_reason in COMPLETE
        same_reason = self.finish_reason == review.finish_reason or (self.finish_reason is None and derived)
        return same_reason and (self.reported(review.finish_reason), self.comment) == (review.report, review.comment)


@transaction.atomic
def save_label(*, actor: User, assignment_id: int, label: Label) -> Saved:
    """Rates one of the solution's own steps, or rates it anew."""
    desk = open_desk(actor, assignment_id)
    return _save(desk, desk.protocol.with_label(desk.stored.labels, label), stamp=None)


@transaction.atomic
def remove_labels(*, actor: User, assignment_id: int, position: int) -> Saved:
    """Takes back the labels from one step on."""
    desk = open_desk(actor, assignment_id)
    return _save(desk, [label for label in desk.stored.labels if label.position < position], stamp=None)


@transaction.atomic
def save_draft(*, actor: User, assignment_id: int, labels: Sequence[Label], stamp: Stamp | None = None) -> Saved:
    """Replaces all the labels of an unfinished review."""
    return _save(open_desk(actor, assignment_id), labels, stamp)


@transaction.atomic
def submit_review(
    *,
    actor: User,
    assignment_id: int,
    labels: Sequence[Label] | None,
    stamp: Stamp | None = None,
    finish_reason: FinishReason | None = None,
    report: ReportKind | None = None,
    comment: str = "",
    only_ratings: bool = False,
) -> Submitted:
    """Finishes the review, with the labels saved so far if none are given.

    `only_ratings` says that the labels stand for bare ratings, which take nothing away from what was saved.
    """
    desk = open_desk(actor, assignment_id)
    assignment, review = desk.assignment, desk.review
    labels, ending = _labels_or_stored(desk, labels, only_ratings=only_ratings), _Ending(finish_reason, report, comment)
    if _sent_before(desk, labels, ending):
        return _submitted(desk, desk.stored.labels, created=False)
    reason = _checked_reason(desk, labels, ending)
    if review.finish_reason:
        raise _submitted_before(assignment)
    version = next_version(desk.stored, labels, stamp) or desk.stored.version
    if assignment.sent_back and stamp and not desk.stored.writer and stamp.base < desk.stored.version:
        raise InvalidInput(
            "A reviewer has sent this back since you submitted it. Read their comment, then submit again."
        )

    review.late = _barred_since(assignment) or not leases.holds_place(assignment)
    review.finished_at = timezone.now()
    review.elapsed_ms = _time_taken(assignment, labels)
    leases.set_state(assignment, LeaseState.LATE if review.late else LeaseState.SUBMITTED)
    return _finish(desk, labels, reason, ending, stamp, version)


@transaction.atomic
def revise_review(
    *,
    actor: User,
    assignment_id: int,
    labels: Sequence[Label] | None,
    stamp: Stamp | None = None,
    finish_reason: FinishReason | None = None,
    report: ReportKind | None = None,
    comment: str = "",
    only_ratings: bool = False,
) -> Submitted:
    """Replaces one's own recent review. What it said before stays on record."""
    desk = open_desk(actor, assignment_id)
    review = desk.review
    if review.finished_at is None:
        raise Conflict(f"Assignment {assignment_id} is not submitted yet, so there is nothing to revise. Submit it.")
    labels, ending = _labels_or_stored(desk, labels, only_ratings=only_ratings), _Ending(finish_reason, report, comment)
    if _sent_before(desk, labels, ending) or (version := next_version(desk.stored, labels, stamp)) is None:
        return _submitted(desk, desk.stored.labels, created=False)
    if because := stands_because(Purpose(desk.assignment.purpose), review.finished_at):
        raise Conflict(f"Assignment {assignment_id} {because}")
    if refusal := screening.barred(desk.assignment):
        raise refusal
    screening.keep_shown_answer(desk.assignment, review)
    reason = _checked_reason(desk, labels, ending)
    before = {"finish_reason": review.finish_reason, "report": review.report, "comment": review.comment}
    if before != {"finish_reason": reason, "report": ending.reported(reason), "comment": comment}:
        LabelRevision.objects.create(review=review, before=before, changed_by=actor)
        review.report_closed_at = None
    audit.record(desk.assignment.project, actor, "review.revised", review=review.pk)
    return _finish(desk, labels, reason, ending, stamp, version)


def stands_because(purpose: Purpose, finished_at: datetime) -> str | None:
    """Why its annotator may not revise a submitted review."""
    if purpose in (Purpose.PRACTICE, Purpose.SCREENING):
        return "was practice or screening, so its answer stands."
    if timezone.now() - finished_at > REVISABLE_FOR:
        return f"was submitted over {REVISABLE_FOR.days} days ago. Ask a reviewer to change it."
    return None


def _barred_since(assignment: Assignment) -> bool:
    """Barring a person ends their leases, so one that is open needs no look."""
    return assignment.state != LeaseState.OPEN and screening.barred(assignment) is not None


def _save(desk: Desk, labels: Sequence[Label], stamp: Stamp | None) -> Saved:
    assignment, stored = desk.assignment, desk.stored
    labels = mark_carried(labels, assignment.carried)
    unchanged = Saved(stored.labels, stored.version, assignment.expires_at)
    if desk.review.finish_reason:
        # A save that the submit overtook on its way here is no fault.
        overtaken = stamp and stamp.writer == stored.writer and stamp.version <= stored.version
        if overtaken or same_judgement(labels, stored.labels):
            return unchanged
        raise _submitted_before(assignment)
    desk.protocol.check_draft(labels, desk.step_count)
    version = next_version(stored, labels, stamp)
    if version is None:
        return unchanged
    desk.write(labels, stamp, version)
    leases.renew(assignment)
    return Saved(labels, version, assignment.expires_at)


def _labels_or_stored(desk: Desk, labels: Sequence[Label] | None, *, only_ratings: bool) -> Sequence[Label]:
    if labels is None:
        return desk.stored.labels
    whole = with_saved_details(labels, desk.stored.labels) if only_ratings else labels
    return mark_carried(whole, desk.assignment.carried)


def _sent_before(desk: Desk, labels: Sequence[Label], ending: _Ending) -> bool:
    finished = desk.review.finish_reason is not None
    return finished and same_judgement(labels, desk.stored.labels) and ending.matches(desk.review)


def _checked_reason(desk: Desk, labels: Sequence[Label], ending: _Ending) -> FinishReason:
    reason = desk.protocol.finish_reason(labels, desk.step_count, ending.finish_reason)
    complete = reason in COMPLETE
    check_candidates(desk.assignment.solution, labels, owed=desk.protocol.owes_alternatives(labels) if complete else [])
    return reason


def _finish(
    desk: Desk, labels: Sequence[Label], reason: FinishReason, ending: _Ending, stamp: Stamp | None, version: int
) -> Submitted:
    review = desk.review
    review.finish_reason, review.report, review.comment = reason, ending.reported(reason), ending.comment
    desk.write(labels, stamp, version)
    assignment = desk.assignment
    if assignment.gold_id:
        screening.after_gold_answer(assignment)
    else:
        break_tie(assignment)
        resettle_problem(assignment.project, assignment.problem_id)
    return _submitted(desk, labels, created=True)


def _submitted(desk: Desk, labels: Sequence[Label], *, created: bool) -> Submitted:
    return Submitted(desk.review, labels, screening.practice_feedback(desk.assignment, desk.review), created)


def _time_taken(assignment: Assignment, labels: Sequence[Label]) -> int:
    """The client's own times where it sent any, since the lease also runs while no page is open."""
    measured = sum(label.elapsed_ms or 0 for label in labels)
    return measured or round((timezone.now() - assignment.created_at).total_seconds() * 1000)


def _submitted_before(assignment: Assignment) -> Conflict:
    return Conflict(
        f"Assignment {assignment.pk} was already submitted with other ratings, and those stand. "
        "To change them, reopen it from your history."
    )
