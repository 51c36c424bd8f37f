"""The labels that teachers have made, and how often people agree with them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.core.model_labels import Supervision
from annotation.core.shares import Share
from annotation.core.vocabulary import FinishReason, Source
from annotation.models import Project, Review, Solution
from annotation.queries.verdicts import first_errors


@dataclass(frozen=True, slots=True)
class Agreement:
    # Both find an error, or both find none.
    verdict: Share
    # Both name the same first error, or both none. Outcome labels name no step, and have no part in it.
    first_error: Share
    # The teacher passed a solution in which people found an error, and the reverse.
    missed_errors: int
    false_alarms: int


@dataclass(frozen=True, slots=True)
class TeacherLabels:
    teacher: str
    negative_above: float
    supervision: Supervision
    reviews: int
    with_error: int
    # The rounds in which people check a random sample, and what they found there.
    rounds: list[int]
    in_checks: Agreement
    # On every solution that people have reviewed, however it was picked.
    overall: Agreement


def taught_reviews(project: Project, teacher: str | None = None) -> QuerySet[Review]:
    """Known by their `meta`, which tells them from a file's model-made labels and survives export and import."""
    reviews = project.reviews.filter(source=Source.MODEL, meta__has_keys=["negative_above", "supervision"])
    return reviews if teacher is None else reviews.filter(annotator=teacher)


def solutions_of(project: Project, reviews: QuerySet[Review]) -> QuerySet[Solution]:
    return project.solutions.filter(Exists(reviews.filter(solution=OuterRef("pk"))))


def teacher_labels(project: Project) -> list[TeacherLabels]:
    """One entry a teacher, or two while a change of its settings is half done."""
    groups = (
        taught_reviews(project)
        .filter(meta__supervision__in=list(Supervision))
        .values_list("annotator", "meta__negative_above", "meta__supervision")
        .annotate(Count("pk"), errors=Count("pk", filter=Q(finish_reason=FinishReason.FOUND_ERROR)))
        .order_by("annotator", "meta__negative_above", "meta__supervision")
    )
    listed = []
    for teacher, negative_above, supervision, total, errors in groups:
        reviews = taught_reviews(project, teacher).filter(
            meta__negative_above=negative_above, meta__supervision=supervision
        )
        rounds = project.rounds.filter(plan__checks=teacher).order_by("number")
        solutions = solutions_of(project, reviews)
        by_step = supervision == Supervision.PROCESS
        listed.append(
            TeacherLabels(
                teacher,
                negative_above,
                Supervision(supervision),
                total,
                errors,
                rounds=list(rounds.values_list("number", flat=True)),
                in_checks=_agreement(reviews, solutions.filter(item__round__in=rounds), by_step),
                overall=_agreement(reviews, solutions, by_step),
            )
        )
    return listed


def _agreement(reviews: QuerySet[Review], solutions: QuerySet[Solution], by_step: bool) -> Agreement:
    people = first_errors(solutions)
    pairs = [
        (finish == FinishReason.FOUND_ERROR, named, people[pk])
        for pk, finish, named in reviews.values_list("solution", "finish_reason", "first_error").iterator()
        if pk in people
    ]
    verdicts = Counter((flagged, error is not None) for flagged, _, error in pairs)
    same_step = [named == error for _, named, error in pairs if by_step]
    return Agreement(
        verdict=Share.of(verdicts[True, True] + verdicts[False, False], len(pairs)),
        first_error=Share.of(sum(same_step), len(same_step)),
        missed_errors=verdicts[False, True],
        false_alarms=verdicts[True, False],
    )
