"""Writes the ledger of people's time and submissions. Callers hold the person's lock."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.core.gold import Purpose
from annotation.core.labels import Label
from annotation.core.worktime import Clock, Span, Spent, believed, clock_growth, earliest_start, label_growth, spans_of
from annotation.db import prepared
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import Assignment, Project, Review, Submission, TimeSpan, User
from annotation.models.ledger import SubmissionKind
from annotation.models.rounds import LeaseState
from annotation.services.labelling import screening

_DAY, _MS = timedelta(days=1), timedelta(milliseconds=1)
_KINDS = {Purpose.WORK: SubmissionKind.REVIEW, Purpose.HIDDEN_GOLD: SubmissionKind.GOLD}
_SO_FAR = """
    SELECT (SELECT max(ended_at) FROM annotation_timespan WHERE user_id = %(user)s),
        (SELECT until FROM annotation_closeddays WHERE project_id = %(project)s),
        coalesce(sum(elapsed_ms), 0)::int8, count(clock_elapsed_ms) > 0,
        coalesce(max(clock_elapsed_ms) FILTER (WHERE clock = %(clock)s), 0),
        max(clock_active_ms) FILTER (WHERE clock = %(clock)s)
    FROM annotation_timespan WHERE assignment_id = %(assignment)s
"""
_CLOSE = """
    INSERT INTO annotation_closeddays AS closed (project_id, until) VALUES (%(project)s, %(until)s)
    ON CONFLICT (project_id) DO UPDATE SET until = excluded.until WHERE closed.until < excluded.until RETURNING true
"""


def book_time(
    assignment: Assignment, clock: Clock | None, *, before: Sequence[Label] = (), after: Sequence[Label] = ()
) -> int:
    """Books the time that a write brings, and returns all the elapsed time on the assignment.

    It goes by the client's clock, or else by the times of the labels `before` and `after` the write. A client that
    measures nothing gets the time for which its lease has been open.
    """
    now, user = timezone.now(), assignment.annotator
    keys = {"user": user.pk, "project": assignment.project_id, "assignment": assignment.pk}
    [(last_end, closed, total, clocked, *counted)] = prepared.run(_SO_FAR, clock=clock.clock if clock else "", **keys)
    lease = timedelta(minutes=assignment.project.lease_minutes)
    free_from = max(assignment.created_at, last_end or assignment.created_at)
    spent = clock_growth(clock, Spent(*counted)) if clock else label_growth(before, after)
    # Someone who may no longer work is paid for finishing what they held, to the end of its lease.
    barred = assignment.state != LeaseState.OPEN and screening.barred(assignment)
    if barred and assignment.is_submitted:
        return int(total)
    until = min(now, assignment.expires_at) if barred or spent is None else now
    if spent is None and not clocked and assignment.state in (LeaseState.OPEN, LeaseState.EXPIRED):
        spent = Spent(max((until - max(free_from, assignment.opened_at)) // _MS, 0))
    if not (spent and any(spent)):
        return int(total)
    spent = believed(spent, longest_pause=lease)
    ended = min(until, now - min(clock.ago_ms * _MS, now - assignment.created_at)) if clock else until
    start = earliest_start(spent, ended, assignment.created_at)
    # Nearly always it fits after the person's last span. What an offline tab sends late may belong between others.
    fits = spent.elapsed_ms * _MS <= ended - free_from
    booked = [(start, free_from)] if fits else _booked(user, start)
    first_open_day = closed + _DAY if closed else date.min
    spans = spans_of(spent, start=start, until=until, booked=booked, first_open_day=first_open_day)
    noted: dict[str, Any] = {"project_id": assignment.project_id, "user": user, "annotator": user.username}
    if clock:
        noted |= {"clock": clock.clock, "clock_elapsed_ms": clock.elapsed_ms, "clock_active_ms": clock.active_ms}
        # It is noted even where none of its time fits, or a resend would find room for it later.
        spans = spans or [Span(now.date(), min(free_from, now), 0, None)]
    for span in spans:
        prepared.save(TimeSpan(assignment=assignment, **noted, **span._asdict()))
    return int(total) + sum(span.elapsed_ms for span in spans)


def _booked(user: User, since: datetime) -> list[tuple[datetime, datetime]]:
    spans = TimeSpan.objects.filter(user=user, ended_at__gt=since, elapsed_ms__gt=0)
    longest = (timezone.now() - since) // _MS + 1
    return sorted((end - min(ms, longest) * _MS, end) for end, ms in spans.values_list("ended_at", "elapsed_ms"))


def book_review(assignment: Assignment, review: Review, labels: Sequence[Label]) -> None:
    """For a first version."""
    carried = [label for label in labels if label.carried]
    on_carried = sum(label.elapsed_ms or 0 for label in carried)
    _book(
        review,
        _KINDS.get(Purpose(assignment.purpose), SubmissionKind.SCREENING),
        late=review.late,
        ratings=_new_ratings(labels),
        carried=len(carried),
        rating_ms=max((review.elapsed_ms or 0) - on_carried, 0),
    )


def book_revision(review: Review, labels: Sequence[Label]) -> None:
    """Only ratings beyond those that are booked for the review, so that none is paid twice."""
    booked = sum(Submission.objects.filter(assignment=review.assignment_id).values_list("ratings", flat=True))
    if (added := _new_ratings(labels) - booked) > 0:
        _book(review, SubmissionKind.REVISION, ratings=added)


def book_ruling(ruling: Review) -> None:
    _book(ruling, SubmissionKind.RULING)


def close_days(project: Project, until: date | None) -> None:
    """From now on, nothing is booked on the days up to this one that are over."""
    until = min(until or date.max, timezone.now().date() - _DAY)
    if prepared.run(_CLOSE, project=project.pk, until=until):
        # Waits for each write that began before.
        for user in project.memberships.values_list("user", flat=True):
            with transaction.atomic():
                lock_until_commit(Lock.PERSON, user)


def _new_ratings(labels: Sequence[Label]) -> int:
    return sum(label.rating is not None and not label.carried for label in labels)


def _book(review: Review, kind: SubmissionKind, **figures: int) -> None:
    whose = {"project_id": review.project_id, "user_id": review.user_id, "annotator": review.annotator}
    day = timezone.now().date()
    prepared.save(Submission(assignment_id=review.assignment_id, day=day, kind=kind.value, **whose, **figures))
