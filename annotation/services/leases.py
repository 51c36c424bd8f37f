"""The statements that move places between the queue and people.

A round item has `overlap` places. An open or submitted assignment holds one; `free_places` counts the rest.
Callers hold the person's lock. Where both are locked, an assignment comes before its item.
"""

from datetime import datetime, timedelta

import msgspec
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.models import Assignment, Project, RoundItem, User
from annotation.models.rounds import LeaseState

_RELEASE_LAPSED = """
    WITH lapsed AS (
        UPDATE annotation_assignment SET state = 'expired'
        WHERE id IN (
            SELECT id FROM annotation_assignment
            WHERE project_id = %(project)s AND state = 'open' AND expires_at <= %(now)s AND annotator_id <> %(user)s
            ORDER BY id FOR NO KEY UPDATE
        )
        RETURNING item_id
    )
    UPDATE annotation_rounditem item SET free_places = free_places + freed.places
    FROM (SELECT item_id, count(*) AS places FROM lapsed GROUP BY item_id) freed
    WHERE item.id = freed.item_id
"""

_RENEW = """
    UPDATE annotation_assignment SET expires_at = %(until)s
    WHERE project_id = %(project)s AND annotator_id = %(user)s AND state = 'open'
    RETURNING id
"""

_FIRST_WAITING = """(
    SELECT id FROM annotation_rounditem item
    WHERE project_id = %(project)s AND free_places > 0 AND NOT withdrawn AND settled_by_id IS NULL AND {wish}
        AND NOT EXISTS (
            SELECT FROM annotation_assignment WHERE item_id = item.id AND annotator_id = %(user)s AND state <> 'expired'
        )
    ORDER BY {order} LIMIT 1 FOR NO KEY UPDATE {wait}
)"""

# Another solution of the problem that the person has just read. `id + 0` keeps the planner on the problem's index.
_SIBLING = _FIRST_WAITING.format(
    wish="""%(reuse)s AND problem_id = (
        SELECT problem_id FROM annotation_assignment WHERE annotator_id = %(user)s AND project_id = %(project)s
        ORDER BY id DESC LIMIT 1
    )""",
    order="id + 0",
    wait="SKIP LOCKED",
)
# The siblings of what others are reading are left to them, for as long as there is other work.
_UNREAD = _FIRST_WAITING.format(
    wish="""problem_id <> ALL(ARRAY(
        SELECT problem_id FROM annotation_assignment WHERE %(reuse)s AND project_id = %(project)s AND state = 'open'
    ))""",
    order="id",
    wait="SKIP LOCKED",
)
# Finding nothing above may only mean that every waiting item is locked, and one of those may have a second place.
_ANY = _FIRST_WAITING.format(wish="true", order="id", wait="")

# An expired assignment of the same person is opened again, so that they find their draft.
_CLAIM = f"""
    WITH taken AS (
        UPDATE annotation_rounditem SET free_places = free_places - 1
        WHERE id = (SELECT coalesce({_SIBLING}, {_UNREAD}, {_ANY}))
        RETURNING id, solution_id, problem_id
    )
    INSERT INTO annotation_assignment
        (project_id, item_id, solution_id, problem_id, annotator_id, state, created_at, expires_at, protocol, carried)
    SELECT %(project)s, id, solution_id, problem_id, %(user)s, 'open', %(now)s, %(until)s, %(protocol)s::jsonb, '{{}}'
    FROM taken
    ON CONFLICT (item_id, annotator_id) DO UPDATE SET state = 'open', expires_at = excluded.expires_at
    RETURNING id
"""


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def _run(statement: str, project: Project, user: User) -> int | None:
    values: dict[str, int | str | datetime] = {
        "project": project.pk,
        "user": user.pk,
        "now": timezone.now(),
        "until": lease_end(project),
        "reuse": project.reuse_prefixes,
        "protocol": msgspec.json.encode(project.protocol).decode(),
    }
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        row = cursor.fetchone() if cursor.description else None
    return row[0] if row else None


def release_lapsed(project: Project, asking: User) -> None:
    """Frees the places of other people's lapsed leases. Whoever asks for work does it, so it needs no worker."""
    _run(_RELEASE_LAPSED, project, asking)


def renew_open(project: Project, user: User) -> int | None:
    """The id of the person's open assignment, if they have one."""
    return _run(_RENEW, project, user)


def claim(project: Project, user: User) -> int | None:
    """The id of a newly opened assignment. None when nothing is left for this person."""
    return _run(_CLAIM, project, user)


def holds_place(assignment: Assignment) -> bool:
    """Whether the assignment has a place, after taking a free one back if it had let its own go."""
    if assignment.state not in (LeaseState.EXPIRED, LeaseState.SKIPPED):
        return assignment.state != LeaseState.LATE
    free = RoundItem.objects.filter(pk=assignment.item_id, free_places__gt=0)
    return bool(free.update(free_places=F("free_places") - 1))


def give_up_place(assignment: Assignment, state: LeaseState) -> None:
    if assignment.state == LeaseState.OPEN:
        RoundItem.objects.filter(pk=assignment.item_id).update(free_places=F("free_places") + 1)
    assignment.state = state
    assignment.save(update_fields=["state"])


def others_open(assignment: Assignment) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(project=assignment.project_id, annotator=assignment.annotator_id)
    return own.filter(state=LeaseState.OPEN).exclude(pk=assignment.pk)


def reopen(assignment: Assignment) -> bool:
    """Gives the assignment a fresh lease, unless its place has gone to someone else."""
    if not holds_place(assignment):
        return False
    assignment.state = LeaseState.OPEN
    assignment.expires_at = lease_end(assignment.project)
    assignment.save(update_fields=["state", "expires_at"])
    return True


def renew(assignment: Assignment) -> None:
    """Extends the lease. An expired one opens again if the person holds no other; a skipped one stays skipped."""
    lapsed = assignment.state == LeaseState.EXPIRED
    if assignment.state == LeaseState.OPEN or (lapsed and not others_open(assignment).exists()):
        reopen(assignment)
