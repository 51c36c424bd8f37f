"""The statements that move places between the queue and people.

A round item has `overlap` places. An open, submitted or sent-back assignment holds one; `free_places` counts the rest.
Callers hold the person's lock. Where both are locked, an assignment comes before its item.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.core.gold import Purpose
from annotation.models import Assignment, GoldItem, Membership, Project, Review, RoundItem, User, prepared
from annotation.models.rounds import WAITING, LeaseState, RoundState
from annotation.services.requeueing import return_unlabelled

_RELEASE = """
    WITH lapsed AS (
        UPDATE annotation_assignment SET state = 'expired'
        WHERE id IN (
            SELECT id FROM annotation_assignment WHERE project_id = %(project)s AND {which}
            ORDER BY id FOR NO KEY UPDATE
        )
        RETURNING item_id
    ), released AS (
        UPDATE annotation_rounditem item SET free_places = free_places + freed.places
        FROM (SELECT item_id, count(*) AS places FROM lapsed GROUP BY item_id) freed
        WHERE item.id = freed.item_id
        RETURNING item.id, round_id
    )
    SELECT ARRAY(SELECT id FROM released WHERE (SELECT state FROM annotation_round WHERE id = round_id) = 'closed')
"""
_RELEASE_LAPSED = _RELEASE.format(which="state = 'open' AND expires_at <= %(now)s AND annotator_id <> %(user)s")
_RELEASE_ALL = _RELEASE.format(which="state IN ('open', 'sent_back') AND annotator_id = %(user)s")

_LAST_PROBLEM = """(
    SELECT problem_id FROM annotation_assignment WHERE annotator_id = %(user)s AND project_id = %(project)s
    ORDER BY id DESC LIMIT 1
)"""
# What the person had of their last problem, since any gold item of it. Without reuse, only the last solution.
_LAST_RUN = f"""
    SELECT digest FROM annotation_assignment own JOIN annotation_solution solution ON solution.id = own.solution_id
    WHERE annotator_id = %(user)s AND own.problem_id = {_LAST_PROBLEM} AND NOT EXISTS (
        SELECT FROM annotation_assignment
        WHERE annotator_id = %(user)s AND problem_id = own.problem_id AND id + 0 > own.id AND gold_id IS NOT NULL
    )
    ORDER BY own.id + 0 DESC LIMIT CASE WHEN NOT %(reuse)s THEN 1 END
"""
_MEMBER = prepared.Columns(Membership, "member")

# Renews the person's open assignment, or else opens one that was sent back, and reads all that decides what else
# they may get.
_RENEW = f"""
    WITH renewed AS (
        UPDATE annotation_assignment SET state = 'open', expires_at = %(until)s
        WHERE state IN ('open', 'sent_back') AND id = coalesce(
            (SELECT id FROM annotation_assignment
                WHERE project_id = %(project)s AND annotator_id = %(user)s AND state = 'open'),
            (SELECT min(id + 0) FROM annotation_assignment
                WHERE project_id = %(project)s AND annotator_id = %(user)s AND state = 'sent_back')
        )
        RETURNING id
    )
    SELECT (SELECT id FROM renewed),
        EXISTS (SELECT FROM annotation_golditem WHERE project_id = %(project)s AND NOT retired),
        {_LAST_PROBLEM}, ARRAY({_LAST_RUN}), {_MEMBER}
    FROM (SELECT) one
    LEFT JOIN annotation_membership member ON member.project_id = %(project)s AND member.user_id = %(user)s
"""

# Not what the person has had before, or has an imported review or a ruling of.
_FIRST_WAITING = """
    SELECT id FROM annotation_rounditem item
    WHERE free_places > 0 AND NOT withdrawn AND settled_by_id IS NULL AND {wish}
        AND NOT EXISTS (
            SELECT FROM annotation_assignment WHERE annotator_id = %(user)s AND problem_id = item.problem_id
                AND solution_id = item.solution_id AND (state <> 'expired' OR gold_id IS NOT NULL) OFFSET 0
        )
        AND NOT EXISTS (
            SELECT FROM annotation_review WHERE solution_id = item.solution_id AND assignment_id IS NULL
                AND source = 'human' AND annotator = %(name)s OFFSET 0
        )
    ORDER BY {order} LIMIT 1 FOR NO KEY UPDATE {wait}
"""
# Each round is tried in turn, so that neither pausing one nor changing its priority touches its items.
_BY_ROUND = "SELECT first.id FROM unnest(rounds) AS round(id), LATERAL ({first}) first LIMIT 1"
# With `=`, the planner may walk the primary key instead of the index of waiting items, past all that is done.
_IN_ROUND = "round_id BETWEEN round.id AND round.id"

# Another solution of the problem that the person has just read. `+ 0` keeps the planner on the problem's index.
_SIBLING = _FIRST_WAITING.format(
    wish=f"%(reuse)s AND round_id + 0 = ANY(rounds) AND problem_id = {_LAST_PROBLEM}",
    order="id + 0",
    wait="SKIP LOCKED",
)
# The siblings of what others are reading are left to them, for as long as there is other work.
_UNREAD = _BY_ROUND.format(
    first=_FIRST_WAITING.format(
        wish=f"{_IN_ROUND} AND (overlap > 1 OR problem_id <> ALL(being_read))", order="round_id, id", wait="SKIP LOCKED"
    )
)
# Finding nothing above may only mean that every waiting item is locked, and one of those may have a second place.
_ANY = _BY_ROUND.format(first=_FIRST_WAITING.format(wish=_IN_ROUND, order="round_id, id", wait=""))

# An expired assignment of the same person is opened again, so that they find their draft.
_CLAIM = f"""
    WITH situation AS MATERIALIZED (
        SELECT ARRAY(
            SELECT id FROM annotation_round
            WHERE project_id = %(project)s AND state = 'open' AND (only_for = '{{}}' OR %(user)s = ANY(only_for))
            ORDER BY priority DESC, number
        ) AS rounds, ARRAY(
            SELECT problem_id FROM annotation_assignment WHERE %(reuse)s AND project_id = %(project)s AND state = 'open'
        ) AS being_read
    ), taken AS (
        UPDATE annotation_rounditem SET free_places = free_places - 1
        WHERE id = (SELECT coalesce(({_SIBLING}), ({_UNREAD}), ({_ANY})) FROM situation)
        RETURNING id, round_id, solution_id, problem_id
    )
    INSERT INTO annotation_assignment (
        project_id, purpose, item_id, round, solution_id, problem_id, annotator_id, state, created_at, expires_at,
        protocol, guidelines, carried
    )
    SELECT %(project)s, 'work', id, (SELECT number FROM annotation_round WHERE id = round_id), solution_id, problem_id,
        %(user)s, 'open', %(now)s, %(until)s, %(protocol)s::jsonb, %(guidelines)s, '{{}}'
    FROM taken
    ON CONFLICT (item_id, annotator_id) DO UPDATE SET state = 'open', expires_at = excluded.expires_at
    RETURNING id
"""

_SET_STATE = "UPDATE annotation_assignment SET state = %(state)s, expires_at = %(until)s WHERE id = %(id)s"


class Holding(NamedTuple):
    # The person's open assignment.
    assignment: int | None
    has_gold: bool
    # The problem that they had last, and the native ids of the run of its solutions that they were served.
    last_problem: int | None
    last_run: list[str]
    # None for an operator who is no member.
    member: Membership | None


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def _run(statement: str, project: Project, user: User, **values: Any) -> tuple[Any, ...] | None:
    rows = prepared.run(statement, project=project.pk, user=user.pk, now=timezone.now(), **values)
    return rows[0] if rows else None


def release_lapsed(project: Project, asking: User) -> None:
    """Frees the places of other people's lapsed leases. Whoever asks for work does it, so it needs no worker."""
    _release(_RELEASE_LAPSED, project, asking)


def release_all(project: Project, user: User) -> None:
    """Frees the places of all that the person has not submitted. Their drafts are kept."""
    _release(_RELEASE_ALL, project, user)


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
    row = _run(_RENEW, project, user, until=lease_end(project), reuse=project.reuse_prefixes)
    assignment, has_gold, last_problem, last_run, *columns = row or ()
    if member := _MEMBER.take(iter(columns)):
        member.project, member.user = project, user
    return Holding(assignment, has_gold, last_problem, last_run, member)


def claim(project: Project, user: User) -> int | None:
    """The id of a newly opened assignment. None when nothing is left for this person."""
    terms = {"protocol": msgspec.json.encode(project.protocol).decode(), "guidelines": project.guidelines_version}
    wishes = {"name": user.username, "reuse": project.reuse_prefixes}
    row = _run(_CLAIM, project, user, until=lease_end(project), **terms, **wishes)
    return row[0] if row else None


def waiting_for(project: Project, user: User) -> QuerySet[RoundItem]:
    """What `claim` chooses from."""
    had = Assignment.objects.filter(annotator=user, problem=OuterRef("problem"), solution=OuterRef("solution"))
    rounds = project.rounds.filter(Q(only_for=[]) | Q(only_for__contains=[user.pk]), state=RoundState.OPEN)
    had = had.exclude(state=LeaseState.EXPIRED, gold__isnull=True)
    judged = Review.objects.filter(
        solution=OuterRef("solution"), assignment=None, source="human", annotator=user.username
    )
    return RoundItem.objects.filter(WAITING, ~Exists(had), ~Exists(judged), round__in=rounds)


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
    prepared.run(_SET_STATE, id=assignment.pk, state=state.value, until=assignment.expires_at)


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
