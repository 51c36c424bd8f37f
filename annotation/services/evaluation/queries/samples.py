"""The samples that best-of-N chooses among."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.core.protocol import Mode
from annotation.models import Occurrence, Problem, Review, RewardModel, Solution

# A row for each occurrence, so that copies count. The strict scores count neutral as negative.
_SAMPLES = """
    SELECT
        CASE WHEN %(by)s = 'generator' THEN nullif(occurrence.generator, '')
            ELSE coalesce(occurrence.meta ->> %(by)s, problem.meta ->> %(by)s) END,
        problem.key, CASE WHEN step_count > 0 THEN outcome ELSE 'no_answer' END, final_answer,
        score.value, score.sort_key,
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
    WHERE solution.problem_id = %(problem)s AND (step_count > 0 OR occurrence.id = ANY(%(empty)s::int8[]))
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


def empty_samples(problems: QuerySet[Problem]) -> defaultdict[int, list[int]]:
    """By problem id, the occurrences in which a generator wrote nothing. Each is a draw without an answer.

    A solution also has no steps where people build it from candidates. That one names no generator, and is no draw.
    """
    reviewed = Exists(Review.objects.filter(solution=OuterRef("solution")))
    beside_others = Exists(Solution.objects.filter(problem=OuterRef("solution__problem"), step_count__gt=0))
    unnamed_sample = Q(~reviewed, beside_others) & ~Q(solution__project__mode=Mode.CANDIDATES)
    empty = Occurrence.objects.filter(solution__problem__in=problems, solution__step_count=0)
    found = defaultdict(list)
    for problem_id, pk in empty.filter(~Q(generator="") | unnamed_sample).values_list("solution__problem", "pk"):
        found[problem_id].append(pk)
    return found


def sample_counts(problems: QuerySet[Problem], empty: dict[int, list[int]]) -> list[int]:
    """How many samples each problem has, for those that have one with steps."""
    written = Occurrence.objects.filter(solution__problem__in=problems, solution__step_count__gt=0)
    return [n + len(empty.get(pk, ())) for pk, n in written.values_list("solution__problem").annotate(n=Count("*"))]


def samples_of(
    problem_id: int, empty: Sequence[int], model: RewardModel, orm: RewardModel | None, by: str | None
) -> list[Sample]:
    values: dict[str, Any] = {"problem": problem_id, "empty": list(empty), "model": model.pk, "by": by or ""}
    values["orm"] = orm.pk if orm else None
    with connection.cursor() as cursor:
        cursor.execute(_SAMPLES, values)
        return list(map(Sample._make, cursor.fetchall()))
