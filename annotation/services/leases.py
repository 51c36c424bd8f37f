"""The statements that move places between the queue and people.

A round item has `overlap` places. An open or submitted assignment holds one; `free_places` counts the rest.
Callers hold the person's lock. Where both are locked, an assignment comes before its item.
"""

from datetime import datetime, timedelta

from django.db import connection
from django.db.models import F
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

# An expired assignment of the same person is opened again, so that they find their draft.
_CLAIM = """
    WITH first_waiting AS (
        SELECT id FROM annotation_rounditem item
        WHERE project_id = %(project)s AND free_places > 0 AND NOT withdrawn AND NOT EXISTS (
            SELECT FROM annotation_assignment
            WHERE item_id = item.id AND annotator_id = %(user)s AND state <> 'expired'
        )
        ORDER BY id LIMIT 1 FOR NO KEY UPDATE {wait}
    ), taken AS (
        UPDATE annotation_rounditem SET free_places = free_places - 1
        WHERE id = (SELECT id FROM first_waiting)
        RETURNING id
    )
    INSERT INTO annotation_assignment (project_id, item_id, annotator_id, state, created_at, expires_at)
    SELECT %(project)s, id, %(user)s, 'open', %(now)s, %(until)s FROM taken
    ON CONFLICT (item_id, annotator_id) DO UPDATE SET state = 'open', expires_at = excluded.expires_at
    RETURNING id
"""


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def _run(statement: str, project: Project, user: User) -> int | None:
    values: dict[str, int | datetime] = {
        "project": project.pk,
        "user": user.pk,
        "now": timezone.now(),
        "until": lease_end(project),
    }
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        row = cursor.fetchone() if cursor.description else None
    return row[0] if row else None


def release_lapsed(project: Project, asking: User) -> None:
    """Frees the places of other people's lapsed leases. Whoever asks for work does it, so it needs no worker."""
    _run(_RELEASE_LAPSED, project, asking)


def renew_or_claim(project: Project, user: User) -> int | None:
    """The id of the person's open assignment, which is a new one if they had none. None when nothing is left."""
    return (
        _run(_RENEW, project, user)
        or _run(_CLAIM.format(wait="SKIP LOCKED"), project, user)
        # Finding nothing may only mean that every waiting item is locked, and one of those may have a second place.
        or _run(_CLAIM.format(wait=""), project, user)
    )


def holds_place(assignment: Assignment) -> bool:
    """Whether the assignment has a place, after taking a free one back if its lease had expired."""
    if assignment.state != LeaseState.EXPIRED:
        return assignment.state in (LeaseState.OPEN, LeaseState.SUBMITTED)
    free = RoundItem.objects.filter(pk=assignment.item_id, free_places__gt=0)
    return bool(free.update(free_places=F("free_places") - 1))


def renew(assignment: Assignment) -> None:
    """Extends the lease. An expired one opens again if its place is free and the person holds no other."""
    if assignment.state == LeaseState.EXPIRED:
        others = Assignment.objects.filter(project=assignment.project_id, annotator=assignment.annotator_id)
        if others.filter(state=LeaseState.OPEN).exists():
            return
    if holds_place(assignment):
        assignment.state = LeaseState.OPEN
        assignment.expires_at = lease_end(assignment.project)
        assignment.save(update_fields=["state", "expires_at"])
