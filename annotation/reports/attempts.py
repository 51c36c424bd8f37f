"""What a reward model is shown: problems with their solutions, and for training what is known about them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.consensus import final_reviews
from annotation.core.labels import Review, rated_path
from annotation.core.words import ModelKind, Outcome, SourceFilter, Split
from annotation.ml.interfaces import Attempts, Example, Target
from annotation.models import Problem, Project, Solution
from annotation.reports.labels import load_reviews
from annotation.reports.records import Scope

# A batch closes after the problem that brings it to this many solutions.
_BATCH_SOLUTIONS = 1000

# Each solution's id and outcome, in the order of `Attempts.solutions`.
Siblings = tuple[Attempts, dict[int, str]]


def sibling_batches(problems: QuerySet[Problem]) -> Iterator[list[Siblings]]:
    """Whole problems, since a model may compare a solution with the others of its problem."""
    rows = (
        Solution.objects.filter(problem__in=problems)
        .order_by("problem", "pk")
        .values_list("problem", "problem__text", "pk", "outcome", "steps")
    )
    batch: list[Siblings] = []
    size = 0
    for (_, text), group in groupby(rows.iterator(chunk_size=500), key=itemgetter(0, 1)):
        siblings = list(group)
        batch.append((Attempts(text, [row[4] for row in siblings]), {row[2]: row[3] for row in siblings}))
        size += len(siblings)
        if size >= _BATCH_SOLUTIONS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def training_examples(project: Project, kind: ModelKind, source: SourceFilter) -> Iterator[Example]:
    """From the train split alone."""
    problems = project.problems.filter(split=Split.TRAIN)
    if kind is ModelKind.ORM:
        yield from (_outcome_example(*siblings) for batch in sibling_batches(problems) for siblings in batch)
        return
    wanted = Scope(source=source).reviews(project)
    for batch in sibling_batches(problems.filter(Exists(wanted.filter(solution__problem=OuterRef("pk"))))):
        reviews = defaultdict(list)
        for solution_id, review in load_reviews(wanted.filter(solution__in=[pk for _, ids in batch for pk in ids])):
            reviews[solution_id].append(review)
        for attempts, ids in batch:
            yield _process_example(attempts, [reviews[pk] for pk in ids])


def _outcome_example(attempts: Attempts, outcomes: dict[int, str]) -> Example:
    targets = [
        Target(index, correct=outcome == Outcome.CORRECT)
        for index, outcome in enumerate(outcomes.values())
        if outcome != Outcome.UNKNOWN and attempts.solutions[index]
    ]
    return Example(attempts, targets)


def _process_example(attempts: Attempts, reviews: list[list[Review]]) -> Example:
    solutions = list(attempts.solutions)
    targets = []
    for index, steps in enumerate(attempts.solutions):
        for review in final_reviews(reviews[index]):
            texts, ratings = rated_path(review.labels, steps)
            if texts == list(steps[: len(texts)]):
                targets.append(Target(index, ratings))
            else:
                # The review left the solution's own steps, so its path is a solution of its own.
                targets.append(Target(len(solutions), ratings))
                solutions.append(texts)
    return Example(Attempts(attempts.problem, solutions), targets)
