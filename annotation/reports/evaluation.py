"""What the experiments read."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db import connection
from django.db.models import Count, Exists, Max, OuterRef, QuerySet

from annotation.core.consensus import final_reviews
from annotation.core.labels import first_error
from annotation.core.words import FinishReason, SourceFilter
from annotation.models import Occurrence, Problem, Project, RewardModel, Solution
from annotation.reports.batches import in_batches
from annotation.reports.labels import load_reviews
from annotation.reports.records import Scope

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


class Verdict(NamedTuple):
    """A solution's final labels, where they reach its first error or its end."""

    solution: int
    problem_key: str
    error: int | None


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


def verdicts(project: Project, solutions: QuerySet[Solution], source: SourceFilter) -> Iterator[Verdict]:
    wanted = Scope(source=source).reviews(project)
    reviewed = solutions.filter(Exists(wanted.filter(solution=OuterRef("pk"))), step_count__gt=0)
    for batch in in_batches(reviewed.order_by("position").values_list("pk", "problem__key")):
        reviews = defaultdict(list)
        for solution_id, review in load_reviews(wanted.filter(solution__in=[pk for pk, _ in batch])):
            reviews[solution_id].append(review)
        for pk, key in batch:
            for review in final_reviews(reviews[pk])[:1]:
                error = first_error(review.labels)
                own_path = not any(label.chosen or (label.text and not label.candidate) for label in review.labels)
                if error is not None or (own_path and review.finish_reason == FinishReason.SOLUTION):
                    yield Verdict(pk, key, error)


def step_scores(model: RewardModel, solution_ids: list[int]) -> dict[int, list[float]]:
    scored = model.scores.filter(solution__in=solution_ids).values_list("solution", "steps")
    return {pk: steps for pk, steps in scored if steps}
