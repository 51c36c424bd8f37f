"""The reviews that can be compared with each other."""

from django.db import connection

from annotation.core.agreement import Opinion
from annotation.core.words import UNNAMED
from annotation.models import Project

_PERSON = f"""annotator COLLATE "C", CASE WHEN annotator IN ('', '{UNNAMED}') THEN id END"""
# Of the reviews that `{which}` picks, each person's one say on a solution's own steps, as `core.consensus` takes it:
# their last complete review, or else the last that they gave up. `rivals` is how many have a say.
VOICES = f"""
    SELECT *, count(*) OVER (PARTITION BY solution_id) AS rivals FROM (
        SELECT DISTINCT ON (solution_id, {_PERSON})
            id, solution_id, annotator, round, first_error, finish_reason <> 'give_up' AS complete, "binary"
        FROM annotation_review review
        WHERE project_id = %(project)s AND counts AND NOT adjudicated AND finish_reason <> 'bad_problem' AND {{which}}
            AND on_own_steps
        ORDER BY solution_id, {_PERSON}, complete DESC, id DESC
    ) latest
"""

_OVERLAPPING = """
    source = 'human' AND solution_id IN (
        SELECT solution_id FROM annotation_review WHERE project_id = %(project)s AND counts AND source = 'human'
        GROUP BY solution_id HAVING count(*) > 1
    ) IS TRUE
"""
_OPINIONS = f"""
    SELECT solution_id, annotator, round, ARRAY(
        SELECT CASE WHEN NOT carried THEN rating END FROM annotation_label
        WHERE review_id = voice.id AND text IS NULL AND position <= coalesce(voice.first_error, position)
        ORDER BY position
    ), first_error, complete, "binary"
    FROM ({VOICES.format(which=_OVERLAPPING)}) voice WHERE rivals > 1 ORDER BY solution_id, id
"""


def opinions(project: Project) -> list[Opinion]:
    """People's opinions on the solutions that more than one of them reviewed."""
    with connection.cursor() as cursor:
        cursor.execute(_OPINIONS, {"project": project.pk})
        return [Opinion(*row) for row in cursor.fetchall()]
