"""The queries that spare reading labels, against the plain rules on drawn reviews."""

import random
from collections import defaultdict

import pytest

from annotation.core.gold import NO_ERROR, known_first_error
from annotation.core.labels import first_error
from annotation.core.vocabulary import SourceFilter
from annotation.models import Project, Review, Solution
from annotation.queries.labels import load_reviews
from annotation.queries.verdicts import first_errors, scores_of
from annotation.services.adjudication.queries.queue import CONFIDENT, Cause, find_queue
from tests.factories import import_lines, line

pytestmark = pytest.mark.django_db


def drawn_review(draw):
    error = draw.choice([0, 1, 1, 1, None, None])
    review = {
        "annotator": draw.choice("abc"),
        "source": draw.choice(["human", "human", "model"]),
        "ratings": [1, 0, 1] if error is None else [1] * error + [-1],
        **{mark: draw.random() < 0.08 for mark in ("late", "adjudicated")},
    }
    stopped = {"ratings": [1], "finish_reason": draw.choice(["give_up", "bad_problem"])}
    return review | (stopped if draw.random() < 0.15 else {})


@pytest.fixture
def reviews():
    draw = random.Random(0)
    import_lines(
        line(
            n,
            says=2 * n + draw.randrange(2),
            step_scores=draw.choices([0.01, 0.5, 0.99], k=3),
            reviews=[drawn_review(draw) for _ in range(draw.randrange(5))],
        )
        for n in range(200)
    )
    found = defaultdict(list)
    for pk, review in load_reviews(Review.objects.all()):
        found[pk].append(review)
    return found


def test_first_errors_are_those_of_the_consensus_rule(reviews):
    for source in SourceFilter:
        heard = {pk: [one for one in given if source in ("all", one.source)] for pk, given in reviews.items()}
        known = {pk: known_first_error(given, 3) for pk, given in heard.items()}
        assert set(known.values()) == {None, NO_ERROR, 0, 1}
        expected = {pk: None if error == NO_ERROR else error for pk, error in known.items() if error is not None}
        assert first_errors(Solution.objects.all(), source) == expected


def test_the_queue_holds_what_each_cause_says(reviews):
    project = Project.objects.get()
    Project.objects.update(label_source="human")
    project.refresh_from_db()
    scores, expected = scores_of(project.current_model, reviews), {}
    for pk, outcome in Solution.objects.filter(pk__in=reviews).values_list("pk", "outcome"):
        counted, steps = [review for review in reviews[pk] if review.counts], scores[pk].steps
        complete = [
            one for one in counted if one.source == "human" and one.finish_reason in ("solution", "found_error")
        ]
        errors = set({review.annotator: first_error(review.labels) for review in complete}.values())
        doubted = any(p <= 1 - CONFIDENT for error in errors for p in steps[:error])
        passed = outcome != "wrong" and any(steps[error] >= CONFIDENT for error in errors - {None})
        holds = {
            Cause.DISAGREEMENT: len(errors) > 1,
            Cause.REPORTED: any(review.report for review in reviews[pk]),
            Cause.MISSED_ERROR: None in errors and outcome == "wrong",
            Cause.PRM_DISAGREES: doubted or passed,
        }
        if any(holds.values()) and not any(review.adjudicated for review in counted):
            expected[pk] = [cause for cause in holds if holds[cause]]
    assert len(expected) > 50
    assert find_queue(project).causes == expected
    some = list(reviews)[::2]
    assert find_queue(project, some).causes == {pk: causes for pk, causes in expected.items() if pk in some}
