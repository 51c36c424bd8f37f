"""Writes the ledger of people's time and submissions. Callers hold the person's lock."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from annotation.core.gold import Purpose
from annotation.core.labels import Label
from annotation.core.worktime import Clock, Spent, clock_growth, label_growth, spans_of
from annotation.models import Assignment, Project, Review, Submission, TimeSpan, prepared
from annotation.models.ledger import Deed
from annotation.models.rounds import LeaseState
from annotation.services.storage.locks import Lock, take_turn

_DAY = timedelta(days=1)
_DEEDS = {Purpose.WORK: Deed.REVIEW, Purpose.HIDDEN_GOLD: Deed.GOLD}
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
    free_from = max(assignment.created_at, last_end or assignment.created_at)
    lease = timedelta(minutes=assignment.project.lease_minutes)
    spent = clock_growth(clock, Spent(*counted)) if clock else label_growth(before, after)
    if spent is None and not clocked and assignment.state in (LeaseState.OPEN, LeaseState.EXPIRED):
        spent = Spent(max(min(now - max(free_from, assignment.opened_at), lease) // timedelta(milliseconds=1), 0))
    if not (spent and any(spent)):
        return int(total)
    spans = spans_of(
        spent,
        free_from=free_from,
        now=now,
        ago_ms=clock.ago_ms if clock else 0,
        longest_pause=lease,
        first_open_day=closed + _DAY if closed else date.min,
    )
    # A clock is noted even where none of its time fitted, or a resend would find room for it later.
    noted = (
        {"clock": clock.clock, "clock_elapsed_ms": clock.elapsed_ms, "clock_active_ms": clock.active_ms}
        if clock
        else {}
    )
    for span in spans:
        owner = {"project_id": assignment.project_id, "user": user, "annotator": user.username}
        prepared.save(TimeSpan(assignment=assignment, **owner, **span._asdict(), **noted))
    return int(total) + sum(span.elapsed_ms for span in spans)


def book_review(assignment: Assignment, review: Review, labels: Sequence[Label]) -> None:
    """For a first version."""
    carried = [label for label in labels if label.carried]
    on_carried = sum(label.elapsed_ms or 0 for label in carried)
    _book(
        review,
        _DEEDS.get(Purpose(assignment.purpose), Deed.SCREENING),
        late=review.late,
        ratings=_new_ratings(labels),
        carried=len(carried),
        rating_ms=max((review.elapsed_ms or 0) - on_carried, 0),
    )


def book_revision(review: Review, labels: Sequence[Label]) -> None:
    """Only ratings beyond those that are booked for the review, so that none is paid twice."""
    booked = sum(Submission.objects.filter(assignment=review.assignment_id).values_list("ratings", flat=True))
    if (added := _new_ratings(labels) - booked) > 0:
        _book(review, Deed.REVISION, ratings=added)


def book_ruling(ruling: Review) -> None:
    _book(ruling, Deed.RULING)


def close_days(project: Project, until: date | None) -> None:
    """From now on, nothing is booked on the days up to this one that are over."""
    until = min(until or date.max, timezone.now().date() - _DAY)
    if prepared.run(_CLOSE, project=project.pk, until=until):
        # Waits for each write that began before.
        for user in project.memberships.values_list("user", flat=True):
            with transaction.atomic():
                take_turn(Lock.PERSON, user)


def _new_ratings(labels: Sequence[Label]) -> int:
    return sum(label.rating is not None and not label.carried for label in labels)


def _book(review: Review, deed: Deed, **figures: int) -> None:
    whose = {"project_id": review.project_id, "user_id": review.user_id, "annotator": review.annotator}
    day = timezone.now().date()
    prepared.save(Submission(assignment_id=review.assignment_id, day=day, deed=deed.value, **whose, **figures))
