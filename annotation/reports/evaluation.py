"""The samples that best-of-N chooses among."""

from typing import NamedTuple

from django.db import connection
from django.db.models import Count, Max, QuerySet

from annotation.models import Occurrence, Problem, RewardModel

# A row for each occurrence, so that copies count. The strict scores count neutral as negative.
_SAMPLES = """
    SELECT
        CASE WHEN %(by)s = 'generator' THEN nullif(occurrence.generator, '')
            ELSE coalesce(occurrence.meta ->> %(by)s, problem.meta ->> %(by)s) END,
        problem.key, outcome, final_answer, score.value, score.sort_key,
        (SELECT min(p) FROM (SELECT unnest(score.steps) AS p) each_step),
        strict.product, strict.minimum,
        other.sort_key
    FROM annotation_solution solution
    CROSS JOIN (SELECT id, key, meta FROM annotation_problem WHERE id = %(problem)s) problem
    JOIN annotation_occurrence occurrence ON occurrence.solution_id = solution.id
    LEFT JOIN annotation_score score ON score.solution_id = solution.id AND score.model_id = %(model)s
    LEFT JOIN annotation_score other ON other.solution_id = solution.id AND other.model_id = %(orm)s
    CROSS JOIN LATERAL (
        SELECT sum(CASE WHEN p > 0 THEN ln(p) ELSE '-Infinity' END) AS product, min(p) AS minimum
        FROM (SELECT unnest(score.classes[:][3:3]) AS p) positive
    ) strict
    WHERE solution.problem_id = %(problem)s AND step_count > 0
    ORDER BY occurrence.id
"""


class Sample(NamedTuple):
    group: str | None
    problem_key: str
    outcome: str
    final_answer: str | None
    # Each is None where the model gave none.
    value: float | None
    product: float | None
    minimum: float | None
    strict_product: float | None
    strict_minimum: float | None
    orm: float | None


def samples_of(problem_id: int, model: RewardModel, orm: RewardModel | None, by: str | None) -> list[Sample]:
    values: dict[str, int | str | None] = {"problem": problem_id, "model": model.pk, "by": by or ""}
    values["orm"] = orm.pk if orm else None
    with connection.cursor() as cursor:
        cursor.execute(_SAMPLES, values)
        return list(map(Sample._make, cursor.fetchall()))


def most_samples(problems: QuerySet[Problem]) -> int:
    counts = (
        Occurrence.objects.filter(solution__problem__in=problems).values("solution__problem").annotate(n=Count("*"))
    )
    return int(counts.aggregate(most=Max("n", default=0))["most"])
