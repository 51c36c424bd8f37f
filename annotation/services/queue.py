"""Hands solutions to annotators, and takes them back."""

from dataclasses import dataclass
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.core.gold import Purpose
from annotation.core.labels import Label
from annotation.core.prefixes import carried_labels, ratings_to_carry
from annotation.core.protocol import Mode, Protocol
from annotation.models import Assignment, User
from annotation.models.rounds import LeaseState
from annotation.reports.labels import labels_by_review
from annotation.reports.prefixes import own_ratings_of_problem
from annotation.services import leases, screening
from annotation.services.desk import no_such_assignment, open_desk, own_assignments
from annotation.services.locks import Lock, take_turn
from annotation.services.prefixes import resettle_problem
from annotation.services.projects import get_project


@dataclass(slots=True)
class Work:
    """All that an annotator may see of an assignment."""

    id: int
    project: str
    state: str
    purpose: Purpose
    # The comment of a reviewer who returned it.
    sent_back: str
    solution: str
    problem: str
    answer: str | None
    steps: list[str]
    expires_at: datetime
    protocol: Protocol
    # The saved draft or review. Before anything is saved, the carried ratings.
    labels: list[Label]
    version: int
    # These are None until the review is submitted.
    finish_reason: str | None
    finished_at: datetime | None
    report: str | None
    comment: str | None


@dataclass(frozen=True, slots=True)
class OwnProgress:
    """Not how many are waiting: a count that stood still would give hidden gold away."""

    done_today: int
    done: int


_WORK_COLUMNS = {
    "id": "pk",
    "project": "project__slug",
    "state": "state",
    "sent_back": "feedback",
    "solution": "solution__digest",
    "problem": "problem__text",
    "steps": "solution__steps",
    "expires_at": "expires_at",
    "finish_reason": "review__finish_reason",
    "finished_at": "review__finished_at",
    "report": "review__report",
    "comment": "review__comment",
}


def next_work(*, actor: User, slug: str) -> Work | None:
    """The actor's open assignment, or else a new one. None when nothing is left for them."""
    project = get_project(actor=actor, slug=slug)
    # Before the transaction, so that the items it touches are not still locked while the claim waits for others.
    leases.release_lapsed(project, actor)
    with transaction.atomic():
        take_turn(Lock.PERSON, actor.pk)
        holding = leases.renew_open(project, actor)
        screening.check_may_work(project, holding.member)
        if holding.assignment:
            return _load_work(Assignment.objects.all(), holding.assignment)
        screening.check_guidelines_seen(project, holding.member)
        if gold := screening.claim_gold(project, actor, holding):
            claimed, purpose = gold
            carry = project.reuse_prefixes and purpose is Purpose.HIDDEN_GOLD
            return _load_work(Assignment.objects.all(), claimed, carry=carry)
        refusal = screening.refusal_of_work(project, holding.member)
        if refusal is None:
            work = leases.claim(project, actor)
            return _load_work(Assignment.objects.all(), work, carry=project.reuse_prefixes) if work else None
    # Outside the transaction, which may have recorded the end of their screening.
    raise refusal


def get_work(*, actor: User, assignment_id: int) -> Work:
    """Any of the actor's own assignments, without touching its lease."""
    return _load_work(own_assignments(actor), assignment_id)


@transaction.atomic
def skip_work(*, actor: User, assignment_id: int) -> None:
    """Leaves the solution to others. The draft is kept, and `resume_work` takes the skip back."""
    assignment = open_desk(actor, assignment_id).assignment
    _require_unsubmitted(assignment)
    if assignment.purpose == Purpose.SCREENING:
        raise Conflict("A screening item cannot be skipped. Rate it as well as you can.")
    leases.give_up_place(assignment, LeaseState.SKIPPED)
    resettle_problem(assignment.project, assignment.problem_id)


@transaction.atomic
def resume_work(*, actor: User, assignment_id: int) -> Work:
    """Makes a skipped or expired assignment the open one again. The one that was open goes back to the queue."""
    assignment = open_desk(actor, assignment_id).assignment
    _require_unsubmitted(assignment)
    screening.check_may_work(assignment.project, assignment.project.memberships.filter(user=actor).first())
    for other in leases.others_open(assignment).select_for_update(no_key=True):
        leases.give_up_place(other, LeaseState.EXPIRED)
    if not leases.reopen(assignment):
        raise Conflict(f"Assignment {assignment_id} has gone to someone else meanwhile. Go on to your next solution.")
    return get_work(actor=actor, assignment_id=assignment_id)


def list_history(*, actor: User, slug: str) -> QuerySet[Assignment]:
    """The actor's submitted and skipped assignments, and lapsed ones with a draft, newest first."""
    own = actor.assignments.filter(project=get_project(actor=actor, slug=slug)).exclude(state=LeaseState.OPEN)
    own = own.exclude(state=LeaseState.EXPIRED, review=None)
    return own.select_related("problem", "solution", "review").defer("solution__steps").order_by("-pk")


def own_progress(*, actor: User, slug: str) -> OwnProgress:
    project = get_project(actor=actor, slug=slug)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    counts = actor.reviews.filter(project=project, finished_at__isnull=False).aggregate(
        done=Count("finished_at"), done_today=Count("finished_at", filter=Q(finished_at__gte=midnight))
    )
    return OwnProgress(**counts)


def _require_unsubmitted(assignment: Assignment) -> None:
    if assignment.state in (LeaseState.SUBMITTED, LeaseState.LATE, LeaseState.REPLACED):
        raise Conflict(f"Assignment {assignment.pk} is already submitted. To change it, reopen it from your history.")


def _load_work(assignments: QuerySet[Assignment], assignment_id: int, *, carry: bool = False) -> Work:
    more = ("annotator", "purpose", "problem", "problem__answer", "project__hide_answer", "protocol", "carried")
    row = (
        assignments.filter(pk=assignment_id).values(*_WORK_COLUMNS.values(), *more, "review", "review__version").first()
    )
    if row is None:
        raise no_such_assignment(assignment_id)
    protocol = msgspec.convert(row["protocol"], Protocol)
    review_id, carried = row["review"], row["carried"]
    if carry and not review_id and protocol.mode is not Mode.CANDIDATES:
        earlier = own_ratings_of_problem(row["annotator"], row["problem"])
        carried = ratings_to_carry(row["solution__steps"], earlier, stop_at_error=protocol.mode is Mode.FIRST_ERROR)
        if carried != row["carried"]:
            Assignment.objects.filter(pk=assignment_id).update(carried=carried)
    return Work(
        **{name: row[column] for name, column in _WORK_COLUMNS.items()},
        answer=None if row["project__hide_answer"] else row["problem__answer"],
        purpose=Purpose(row["purpose"]).as_shown,
        protocol=protocol,
        labels=labels_by_review([review_id])[review_id] if review_id else carried_labels(carried),
        version=row["review__version"] or 0,
    )
