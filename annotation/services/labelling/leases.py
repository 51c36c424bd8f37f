"""Moves places between the queue and people.

A round item has `overlap` places. An open, submitted or sent-back assignment holds one; `free_places` counts the rest.
Callers hold the person's lock. Where both are locked, an assignment comes before its item.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.core.gold import Purpose
from annotation.models import Assignment, GoldItem, Membership, Project, Review, RoundItem, User, prepared
from annotation.models.rounds import LeaseState, RoundState
from annotation.services.labelling import lease_sql
from annotation.services.labelling.requeueing import return_unlabelled


class Holding(NamedTuple):
    # The person's open assignment.
    assignment: int | None
    has_gold: bool
    # The next three are only read where there is gold.
    has_practice: bool
    # A claim would find work, and none that goes on with the person's last problem.
    new_problem_waits: bool
    # The native ids of the run of solutions that they were served of their last problem.
    last_run: list[str] | None
    # None for an operator who is no member.
    member: Membership | None


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def _run(statement: str, project: Project, user: User, **values: Any) -> tuple[Any, ...] | None:
    values |= {"project": project.pk, "reuse": project.reuse_prefixes, "user": user.pk, "name": user.username}
    rows = prepared.run(statement, now=timezone.now(), **values)
    return rows[0] if rows else None


def release_lapsed(project: Project, asking: User) -> None:
    """Frees the places of other people's lapsed leases. Whoever asks for work does it, so it needs no worker."""
    _release(lease_sql.RELEASE_LAPSED, project, asking)


def release_all(project: Project, user: User) -> None:
    """Frees the places of all that the person has not submitted. Their drafts are kept."""
    _release(lease_sql.RELEASE_ALL, project, user)


def _release(statement: str, project: Project, user: User) -> None:
    (of_closed_rounds,) = _run(statement, project, user) or ()
    if of_closed_rounds:
        _return_if_stranded(of_closed_rounds)


def _return_if_stranded(item_ids: list[int]) -> None:
    """A closed round serves nothing, so an item of one that nobody holds any more goes back to the pool."""
    stranded = RoundItem.objects.filter(pk__in=item_ids, round__state=RoundState.CLOSED, free_places=F("overlap"))
    if stranded.exists():
        with transaction.atomic():
            return_unlabelled(stranded)


def renew_open(project: Project, user: User) -> Holding:
    row = _run(lease_sql.RENEW, project, user, until=lease_end(project))
    assignment, has_gold, has_practice, new_problem_waits, last_run, *columns = row or ()
    if member := lease_sql.MEMBER.take(iter(columns)):
        member.project, member.user = project, user
    return Holding(assignment, has_gold, has_practice, new_problem_waits, last_run, member)


def claim(project: Project, user: User) -> int | None:
    """The id of a newly opened assignment. None when nothing is left for this person."""
    terms = {"protocol": msgspec.json.encode(project.protocol).decode(), "guidelines": project.guidelines_version}
    row = _run(lease_sql.CLAIM, project, user, until=lease_end(project), **terms)
    return row[0] if row else None


def open_gold(project: Project, user: User, gold: GoldItem, purpose: Purpose) -> int:
    lease = {"purpose": purpose, "state": LeaseState.OPEN, "expires_at": lease_end(project)}
    fresh = {
        "project": project,
        "solution": gold.solution,
        "problem_id": gold.solution.problem_id,
        "protocol": msgspec.to_builtins(project.protocol),
        "guidelines": project.guidelines_version,
    }
    assignment, _ = Assignment.objects.update_or_create(
        gold=gold, annotator=user, defaults=lease, create_defaults=fresh | lease
    )
    return assignment.pk


def holds_place(assignment: Assignment) -> bool:
    """Whether the assignment has a place, after taking a free one back if it had let its own go."""
    if assignment.gold_id:
        return True
    if assignment.item_id is None:
        return _holds_place_after_closing(assignment)
    if assignment.state not in (LeaseState.EXPIRED, LeaseState.SKIPPED):
        return assignment.state not in (LeaseState.LATE, LeaseState.REPLACED)
    return _take_place(assignment.item_id)


def _take_place(item_id: int) -> bool:
    return bool(RoundItem.objects.filter(pk=item_id, free_places__gt=0).update(free_places=F("free_places") - 1))


def _holds_place_after_closing(assignment: Assignment) -> bool:
    """It moves to a later round that has picked the solution. Otherwise the closed round's overlap still holds."""
    later = RoundItem.objects.filter(solution=assignment.solution_id).first()
    if later is None:
        assert assignment.round
        overlap: int = assignment.project.rounds.get(number=assignment.round).plan["overlap"]
        before = Review.objects.filter(
            solution=assignment.solution_id,
            round=assignment.round,
            assignment__state__in=(LeaseState.SUBMITTED, LeaseState.SENT_BACK),
        )
        return before.exclude(assignment=assignment).count() < overlap
    if later.assignments.filter(annotator=assignment.annotator_id).exists() or not _take_place(later.pk):
        return False
    assignment.item = later
    assignment.save(update_fields=["item"])
    return True


def set_state(assignment: Assignment, state: LeaseState) -> None:
    """Saves the end of its lease too. The caller sees to its place."""
    assignment.state = state
    prepared.run(lease_sql.SET_STATE, id=assignment.pk, state=state.value, until=assignment.expires_at)


def give_up_place(assignment: Assignment, state: LeaseState) -> None:
    if assignment.item_id and assignment.state in (LeaseState.OPEN, LeaseState.SUBMITTED, LeaseState.SENT_BACK):
        RoundItem.objects.filter(pk=assignment.item_id).update(free_places=F("free_places") + 1)
    set_state(assignment, state)
    if assignment.item_id:
        _return_if_stranded([assignment.item_id])


def others_open(assignment: Assignment) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(project=assignment.project_id, annotator=assignment.annotator_id)
    return own.filter(state=LeaseState.OPEN).exclude(pk=assignment.pk)


def reopen(assignment: Assignment) -> bool:
    """Gives the assignment a fresh lease, unless its place has gone to someone else."""
    if not holds_place(assignment):
        return False
    assignment.expires_at = lease_end(assignment.project)
    set_state(assignment, LeaseState.OPEN)
    return True


def renew(assignment: Assignment) -> None:
    """Extends the lease. An expired one opens again if its annotator holds no other and is not paused."""
    if assignment.state == LeaseState.EXPIRED:
        paused = Membership.objects.filter(project=assignment.project_id, user=assignment.annotator_id, paused=True)
        if not (others_open(assignment).exists() or paused.exists()):
            reopen(assignment)
    elif assignment.state == LeaseState.OPEN:
        reopen(assignment)
