"""Takes solutions out of the queue while a sibling's review shows their first error, and puts them back."""

from django.db import connection

from annotation.core.assist import ASSIST
from annotation.core.selection import CHOSEN, CONTROL
from annotation.db import prepared
from annotation.models import Project, RoundItem
from annotation.queries.prefixes import SETTLING_REVIEW

# An item that is locked is being handed out, so there is nothing to decide about it.
_UPDATE_SKIPPED = f"""
    WITH judged AS MATERIALIZED (
        SELECT item.id, ({SETTLING_REVIEW}) AS review
        FROM annotation_rounditem item JOIN annotation_solution s ON s.id = item.solution_id
        WHERE {{which}} AND (free_places > 0 OR settled_by_id IS NOT NULL) AND overlap = 1
            AND reason NOT IN ('{CONTROL}', '{CHOSEN}', '{ASSIST}')
            AND (SELECT state FROM annotation_round WHERE id = round_id) <> 'closed'
    ), changed AS (
        SELECT id, review FROM judged JOIN annotation_rounditem item USING (id)
        WHERE settled_by_id IS DISTINCT FROM review FOR NO KEY UPDATE OF item SKIP LOCKED
    )
    UPDATE annotation_rounditem item SET settled_by_id = review FROM changed WHERE item.id = changed.id
"""


def update_skipped_siblings(project: Project, problem_id: int) -> None:
    """Call it, holding the problem's lock, after any change to the problem's finished reviews."""
    if project.settles_prefixes:
        prepared.run(_UPDATE_SKIPPED.format(which="item.problem_id = %(problem)s"), problem=problem_id)


def update_all_skipped_siblings(project: Project) -> None:
    if project.settles_prefixes:
        with connection.cursor() as cursor:
            cursor.execute(_UPDATE_SKIPPED.format(which="item.project_id = %s"), [project.pk])
    else:
        RoundItem.objects.filter(project=project, settled_by__isnull=False).update(settled_by=None)
