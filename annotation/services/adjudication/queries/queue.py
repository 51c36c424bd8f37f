"""The solutions that need a reviewer's ruling, and why. Nothing is stored: the queue follows from the reviews."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.db import connection
from django.db.models import BigIntegerField, QuerySet
from django.db.models.expressions import RawSQL

from annotation.core.vocabulary import SourceFilter
from annotation.db.planner import reading_everything
from annotation.models import Project, Solution
from annotation.services.adjudication.queries.agreement import VOICES
from annotation.services.adjudication.queries.suspects import SUSPECT_FROM, find_suspects

# How sure the current PRM must be of a step for its disagreement to count.
CONFIDENT = 0.95


class Cause(StrEnum):
    DISAGREEMENT = "disagreement"
    UNSURE = "unsure"
    REPORTED = "reported"
    SENT_BACK = "sent_back"
    MISSED_ERROR = "missed_error"
    PRM_DISAGREES = "prm_disagrees"
    SUSPECT = "suspect"


CAUSE_TITLES = {
    Cause.DISAGREEMENT: "Disagreement",
    Cause.UNSURE: "Unsure",
    Cause.REPORTED: "Reported",
    Cause.SENT_BACK: "Sent back",
    Cause.MISSED_ERROR: "Wrong answer, no error",
    Cause.PRM_DISAGREES: "PRM disagrees",
    Cause.SUSPECT: "Suspect label",
}
CAUSE_HELP = {
    Cause.DISAGREEMENT: "The reviews differ on which steps are negative.",
    Cause.UNSURE: "Someone marked a step as unsure.",
    Cause.REPORTED: "A report about the problem, its reference answer or its cuts is open.",
    Cause.SENT_BACK: "A review was sent back, and counts as it was until it is corrected.",
    Cause.MISSED_ERROR: "A review rates no step negative, but the final answer is wrong.",
    Cause.PRM_DISAGREES: (
        f"The current PRM is at least {CONFIDENT:.0%} sure that a step before a review's first error is wrong, "
        "or that the first error is right while the final answer is not wrong."
    ),
    Cause.SUSPECT: (
        f"The panel, fitted without this problem's labels, is at least {SUSPECT_FROM:.0%} sure that a rating is a "
        "mistake. The likeliest comes first."
    ),
}

_HEARD = "(source = 'human' OR %(models)s) AND {among}"
_CAUSES = f"""
    WITH voice AS MATERIALIZED (
        SELECT id, solution_id, first_error, rivals, mixed FROM ({VOICES.format(which=_HEARD)}) voice WHERE complete
    ),
    not_wrong AS MATERIALIZED (
        SELECT solution_id FROM (SELECT id AS solution_id, project_id, outcome FROM annotation_solution) solution
        WHERE project_id = %(project)s AND outcome <> 'wrong' AND {{among}}
    ),
    found (solution_id, cause) AS (
        SELECT unnest(%(suspects)s::bigint[]), '{Cause.SUSPECT}'
        UNION
        SELECT solution_id, '{Cause.DISAGREEMENT}' FROM voice WHERE rivals > 1
        GROUP BY solution_id HAVING min(coalesce(first_error, -1)) <> max(coalesce(first_error, -1))
        UNION
        SELECT solution_id, '{Cause.DISAGREEMENT}' FROM voice, LATERAL (
            SELECT position, rating FROM annotation_label
            WHERE review_id = voice.id AND position > voice.first_error AND text IS NULL AND source IS NULL OFFSET 0
        ) later
        WHERE rivals > 1 AND first_error IS NOT NULL
        GROUP BY solution_id, position HAVING min(rating) < 0 AND max(rating) >= 0
        UNION
        SELECT solution_id, '{Cause.UNSURE}' FROM annotation_review review
        WHERE project_id = %(project)s AND counts AND unsure AND {_HEARD}
        UNION
        SELECT solution_id, '{Cause.REPORTED}' FROM annotation_report
        WHERE project_id = %(project)s AND state = 'open' AND {{among}}
        UNION
        SELECT solution_id, '{Cause.SENT_BACK}' FROM annotation_review
        WHERE project_id = %(project)s AND sent_back <> '' AND counts AND {{among}}
        UNION
        SELECT solution_id, '{Cause.MISSED_ERROR}' FROM voice
        WHERE first_error IS NULL AND NOT EXISTS (SELECT FROM not_wrong WHERE solution_id = voice.solution_id)
            AND NOT (mixed AND (SELECT finish_reason FROM annotation_review WHERE id = voice.id) = 'found_error')
        UNION
        SELECT solution_id, '{Cause.PRM_DISAGREES}' FROM voice JOIN (
            SELECT solution_id, steps FROM annotation_score
            WHERE model_id = %(model)s::bigint AND {1 - CONFIDENT:.6f} >= ANY(steps) AND {{among}}
        ) doubting USING (solution_id)
        WHERE {1 - CONFIDENT:.6f} >= ANY(steps[:coalesce(first_error, cardinality(steps))])
        UNION
        -- Rounds seek out wrong answers that the PRM believes, so an error found in one is no surprise.
        SELECT solution_id, '{Cause.PRM_DISAGREES}' FROM voice JOIN not_wrong USING (solution_id)
        WHERE first_error IS NOT NULL AND (
            SELECT steps[first_error + 1] >= {CONFIDENT} FROM annotation_score
            WHERE solution_id = not_wrong.solution_id AND model_id = %(model)s::bigint
        )
    )
    SELECT solution_id, cause FROM found WHERE solution_id IN (
        SELECT solution_id FROM annotation_review
        WHERE project_id = %(project)s AND adjudicated AND counts AND {{among}}
    ) IS NOT TRUE
"""


@dataclass(frozen=True, slots=True)
class Queue:
    # By solution id.
    causes: dict[int, list[Cause]]
    # The ids of the solutions with a suspect label, the likeliest mistake first. Some may have a ruling by now.
    suspects: list[int]

    def ids(self, cause: Cause | None) -> list[int]:
        return [solution for solution, causes in self.causes.items() if cause is None or cause in causes]

    def solutions(self, cause: Cause | None) -> QuerySet[Any]:
        """Suspect labels first, and then in import order. Each has its `place` in that order."""
        # One array, since a queue can be longer than a statement can have parameters.
        chosen = Solution.objects.extra(where=["annotation_solution.id = ANY(%s::bigint[])"], params=[self.ids(cause)])
        return self.placed(chosen).order_by("place")

    def placed(self, solutions: QuerySet[Solution]) -> QuerySet[Any]:
        place = "coalesce(array_position(%s::bigint[], annotation_solution.id) - %s, annotation_solution.position)"
        return solutions.annotate(place=RawSQL(place, [self.suspects, len(self.suspects) + 1], BigIntegerField()))


def find_queue(project: Project, among: Sequence[int] | None = None) -> Queue:
    """Model-made reviews raise a case only where the project trains on them."""
    suspects = find_suspects(project, among)
    values: dict[str, Any] = {
        "suspects": list(suspects),
        "project": project.pk,
        "model": project.current_model_id,
        "models": project.label_source != SourceFilter.HUMAN,
        "among": list(among or ()),
    }
    found = defaultdict(set)
    with reading_everything(), connection.cursor() as cursor:
        cursor.execute(_CAUSES.format(among="TRUE" if among is None else "solution_id = ANY(%(among)s)"), values)
        for solution, cause in cursor.fetchall():
            found[solution].add(cause)
    order = list(Cause)
    return Queue(
        {solution: [cause for cause in order if cause in causes] for solution, causes in found.items()},
        sorted(suspects, key=lambda solution: (-suspects[solution], solution)),
    )
