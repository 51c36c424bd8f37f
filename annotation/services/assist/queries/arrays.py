"""Reads what models and people say about a set of solutions into arrays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.core.consensus import final_reviews, is_tied
from annotation.core.labels import Review, leaves_the_solution
from annotation.core.vocabulary import COMPLETE, NEGATIVE, NEUTRAL, Source, Split
from annotation.db.batches import among, in_batches
from annotation.ml.assist.pool import UNANSWERED, Answers, Array, Pool
from annotation.models import Label, Project, RewardModel, Solution
from annotation.models.reward_models import TrainingSet
from annotation.queries.labels import load_reviews
from annotation.queries.solutions import bad_problems
from annotation.services.assist.queries.members import possible_members, voting_models, voting_reviews

_BATCH = 5000


@dataclass(frozen=True, slots=True)
class Labelled:
    answers: Answers
    # For each solution. People have reviewed an `unsettled` one without arriving at labels, and a tie is one way.
    unsettled: Array
    disputed: Array
    dropped: Array


def solution_rows(solutions: QuerySet[Solution]) -> Array:
    """`Record.solutions`, by id. A problem's number follows from its text, and so is the same everywhere."""
    rows = solutions.filter(step_count__gt=0).order_by("pk").values_list("pk", "problem__key", "step_count")
    return np.array([(pk, int(key[:15], 16), steps) for pk, key, steps in rows.iterator()], np.int64).reshape(-1, 3)


def among_rows(rows: Array, ids: QuerySet[Any, int] | Sequence[int]) -> Array:
    """Which of the rows' solutions have one of these ids."""
    return np.isin(rows[:, 0], np.fromiter(ids, np.int64))


def load_pool(project: Project, rows: Array, named: Sequence[str], *, stops_at_error: bool) -> Pool:
    """With the named members, or else all. One that has no vote on these solutions is left out."""
    members = list(dict.fromkeys(named)) or possible_members(project)
    steps = rows[:, 2].sum()
    pool = Pool(
        rows[:, 2],
        rows[:, 1],
        np.full((steps, len(members)), np.nan, np.float32),
        np.zeros(steps),
        members,
        stops_at_error,
    )
    models = {model.name: model for model in voting_models(project)}
    for column, name in enumerate(members):
        votes = _scores(models[name], rows, pool) if name in models else _ratings(project, name, rows, pool)
        neutral = np.zeros(steps, bool)
        for at, negative, is_neutral in votes:
            pool.votes[at, column], neutral[at] = negative, is_neutral
        pool.neutral[neutral] += 1
    voted = ~np.isnan(pool.votes)
    kept = np.count_nonzero(voted, axis=0) > 0
    names = [name for name, has_votes in zip(members, kept, strict=True) if has_votes]
    return replace(pool, votes=pool.votes[:, kept], neutral=pool.neutral / np.maximum(voted.sum(1), 1), members=names)


def load_answers(project: Project, rows: Array, pool: Pool) -> Labelled:
    """From people's final labels on the train split.

    The audit also keeps the answers on solutions that have been dropped since. Otherwise, dropping those in which it
    found mistakes would erase the evidence of the mistakes that it did not draw. It takes no assisted answer.
    """
    kept = project.solutions.filter(problem__split=Split.TRAIN).exclude(problem__in=bad_problems(project))
    given = Answers.none(pool)
    dropped = ~among_rows(rows, kept.values_list("pk", flat=True))
    unsettled, disputed, assisted = np.zeros((3, len(rows)), bool)
    heard = project.reviews.filter(source=Source.HUMAN, counts=True)
    reviewed = np.flatnonzero(among_rows(rows, heard.values_list("solution", flat=True)))
    for start in range(0, len(reviewed), _BATCH):
        batch, reviews = reviewed[start : start + _BATCH], defaultdict(list)
        for pk, review in load_reviews(heard.filter(solution__in=among(rows[batch, 0].tolist()))):
            reviews[pk].append(review)
        for index in batch:
            own = reviews[rows[index, 0]]
            disputed[index] = is_tied(own)
            if (final := _final(own)) and not disputed[index]:
                _put(final, index, pool, given)
                assisted[index] = final.assisted
                unsettled[index] = final.mixed and not all(review.mixed for review in own)
            elif any(review.adjudicated for review in own):
                # A ruling outranks the panel, also one that calls the problem bad or gives up.
                dropped[index] = True
            else:
                unsettled[index] = True
    answers = replace(given.without(pool, dropped, 0), audited=given.without(pool, assisted, UNANSWERED))
    return Labelled(answers, unsettled & ~dropped, disputed & ~dropped, dropped)


def _final(reviews: list[Review]) -> Review | None:
    finals = (review for review in final_reviews(reviews) if not leaves_the_solution(review.labels))
    return next((review for review in finals if review.finish_reason in COMPLETE), None)


def _put(final: Review, index: int, pool: Pool, answers: Answers) -> None:
    start = pool.starts[index]
    for label in final.labels:
        if label.text is None and label.rating is not None:
            answers.ratings[start + label.position] = label.rating
            answers.by_person[start + label.position] = label.source is None
            answers.lengths[index] = label.position + 1
            if pool.stops_at_error and label.rating == NEGATIVE:
                return


def _scores(model: RewardModel, rows: Array, pool: Pool) -> Iterator[tuple[Array, Array, Array]]:
    """Steps, with the chance that each is negative and whether it is taken for neutral."""
    scores = model.scores.filter(steps__isnull=False)
    if model.inputs.get("last_review") and TrainingSet.objects.filter(model=model).exists():
        # On the labels that it learnt from, a model looks better than it is.
        learnt = model.project.reviews.filter(source=Source.HUMAN, pk__lte=model.inputs["last_review"])
        scores = scores.filter(~Exists(learnt.filter(solution=OuterRef("solution"))))
    for loaded in in_batches(scores.values_list("solution", "steps", "classes"), _BATCH):
        batch, starts = _in_pool(loaded, rows, pool)
        passing = np.fromiter(chain.from_iterable(steps for _, steps, _ in batch), np.float64)
        positions = np.fromiter(chain.from_iterable(range(len(steps)) for _, steps, _ in batch), np.int64)
        neutral = (
            [neutral > positive for _, neutral, positive in classes] if classes else [False] * len(steps)
            for _, steps, classes in batch
        )
        yield starts + positions, 1 - passing, np.fromiter(chain.from_iterable(neutral), bool)


def _ratings(project: Project, name: str, rows: Array, pool: Pool) -> Iterator[tuple[Array, Array, Array]]:
    """Likewise. Of a judge's reviews of one solution, the last comes last."""
    labels = Label.objects.filter(review=OuterRef("pk"), text=None, rating__isnull=False)
    rated = ArraySubquery(labels.values(packed=F("position") * 3 + F("rating") + 1))
    reviews = voting_reviews(project).filter(annotator=name).order_by("pk").values_list("solution", rated)
    for batch in in_batches(reviews, _BATCH):
        batch, starts = _in_pool(batch, rows, pool)
        positions, ratings = np.divmod(np.fromiter(chain.from_iterable(packed for _, packed in batch), int), 3)
        yield starts + positions, ratings - 1 == NEGATIVE, ratings - 1 == NEUTRAL


def _in_pool(batch: list[Any], rows: Array, pool: Pool) -> tuple[list[Any], Array]:
    """Each row begins with a solution's id and a list. Also gives that solution's first step, for each list item."""
    ids = np.array([row[0] for row in batch])
    index = np.minimum(np.searchsorted(rows[:, 0], ids), len(rows) - 1)
    found = rows[index, 0] == ids
    kept = [row for row, is_found in zip(batch, found, strict=True) if is_found]
    return kept, np.repeat(pool.starts[index[found]], np.array([len(row[1]) for row in kept], int))
