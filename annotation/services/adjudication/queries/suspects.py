"""Labels with which the panel, fitted without them, confidently disagrees."""

from collections.abc import Sequence

from django.db import connection

from annotation.db.planner import without_compiling
from annotation.models import Project
from annotation.queries.campaigns import stored_panels

# How sure the panel must be.
SUSPECT_FROM = 0.9

# An audit's answers are left out: a second look at only those that go against the panel would flatter it.
_SUSPECTS = f"""
    SELECT review.solution_id, max(chance) FROM annotation_review review, LATERAL (
        SELECT steps FROM annotation_score WHERE solution_id = review.solution_id AND model_id = %(panel)s OFFSET 0
    ) score, LATERAL (
        SELECT CASE WHEN rating < 0 THEN steps[position + 1] ELSE 1 - steps[position + 1] END AS chance
        FROM annotation_label
        WHERE review_id = review.id AND text IS NULL AND rating IS NOT NULL AND annotation_label.source IS NULL
            AND (NOT %(stops_at_error)s OR position <= coalesce(review.first_error, position))
        OFFSET 0
    ) label
    WHERE project_id = %(project)s AND counts AND review.source = 'human' AND NOT adjudicated
        AND finish_reason IN ('solution', 'found_error') AND chance >= {SUSPECT_FROM}
        AND (%(among)s::int8[] IS NULL OR review.solution_id = ANY(%(among)s))
        AND NOT EXISTS (SELECT FROM annotation_rounditem WHERE solution_id = review.solution_id AND blind OFFSET 0)
    GROUP BY review.solution_id
"""


def find_suspects(project: Project, among: Sequence[int] | None = None) -> dict[int, float]:
    """By solution id, the newest panel's chance that its likeliest mistake is one. Those with a ruling too."""
    panel = stored_panels(project).values_list("pk", "inputs__stops_at_error").first()
    if panel is None:
        return {}
    values = {"project": project.pk, "panel": panel[0], "stops_at_error": bool(panel[1])}
    with without_compiling(), connection.cursor() as cursor:
        cursor.execute(_SUSPECTS, values | {"among": None if among is None else list(among)})
        return dict(cursor.fetchall())
