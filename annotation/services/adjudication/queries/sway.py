"""How often people rate as the panel suggests, with the suggestion in view and in the share that is kept blind."""

from django.db import connection

from annotation.core.suggestions import Comparison, Matches, Sway
from annotation.models import Project

# An audit's items have no suggestions on record, and answers to gold do not count.
_MATCHES = """
    SELECT (own.suggestions->'shown')::bool, counted.*
    FROM annotation_assignment own JOIN annotation_review review ON review.assignment_id = own.id, LATERAL (
        SELECT count(*) FILTER (WHERE label.rating = step.rating), count(*),
            count(*) FILTER (WHERE step.rating < 0 AND label.rating < 0), count(*) FILTER (WHERE step.rating < 0)
        FROM jsonb_to_recordset(own.suggestions->'steps') AS step (position int, rating int)
        JOIN annotation_label label ON label.review_id = review.id AND label.position = step.position
        WHERE label.text IS NULL AND label.source IS NULL AND NOT label.carried
    ) counted
    WHERE review.project_id = %s AND own.suggestions IS NOT NULL AND review.counts AND review.source = 'human'
        AND NOT review.influenced AND review.finish_reason <> 'bad_problem'
"""


def sway(project: Project) -> Sway:
    with connection.cursor() as cursor:
        cursor.execute(_MATCHES, [project.pk])
        rows = cursor.fetchall()

    def compare(column: int) -> Comparison:
        sides = ([row[column : column + 2] for row in rows if row[0] is shown] for shown in (True, False))
        return Comparison(*map(Matches.of, sides))

    return Sway(all_steps=compare(1), negative_steps=compare(3))
