import pytest

from annotation.core.errors import Forbidden
from annotation.models import Review
from annotation.services.access import CONSOLE
from annotation.services.adjudication.agreement import get_agreement
from annotation.services.adjudication.rulings import accept_review
from tests.cases import Dispute, by, reviewed
from tests.factories import import_lines

pytestmark = pytest.mark.django_db


def measured():
    return get_agreement(actor=CONSOLE, slug="p")


def test_people_who_labelled_here_are_measured_by_round_and_a_ruling_changes_nothing():
    dispute = Dispute(2)
    before = measured()
    assert (list(before.rounds), list(before.annotators)) == ([1], ["ann", "bob"])
    assert (before.project.exact.value, before.project.within_one.value, before.project.alpha.count) == (0, 1, 2)
    accept_review(**dispute.target, review_id=dispute.anns)
    assert measured() == before
    with pytest.raises(Forbidden):
        get_agreement(actor=dispute.ann, slug="p")


def test_steps_after_a_first_error_are_missing_even_where_they_were_rated():
    import_lines([reviewed(1, by("a", [1, -1, 1]), by("b", [1, -1, -1]))])
    assert (measured().project.alpha.value, measured().project.alpha.count) == (1, 2)


@pytest.mark.parametrize(
    "change",
    [
        {"source": "model"},
        {"finish_reason": None},
        {"finish_reason": "bad_problem"},
        *({mark: True} for mark in ("late", "quality_control", "screening", "excluded", "outdated", "adjudicated")),
    ],
)
def test_a_review_without_a_say_is_left_out(change):
    import_lines([reviewed(1, by("a", [1, -1]), by("b", [1, -1]), by("c", [-1]))])
    assert list(measured().annotators) == ["a", "b", "c"]
    Review.objects.filter(annotator="c").update(**change)
    assert (list(measured().annotators), measured().project.exact.value) == (["a", "b"], 1)


def test_a_person_counts_once_with_their_last_complete_review():
    again = [by("a", [-1]), by("a", [1, -1]), by("a", [0], finish_reason="give_up")]
    import_lines([reviewed(1, *again, by("b", [1, -1])), reviewed(2, *again)])
    figures = measured().project
    assert (figures.solutions, figures.exact.count, figures.exact.value, figures.alpha.value) == (1, 1, 1, 1)


def test_carried_ratings_and_the_first_errors_that_they_decide_are_left_out():
    carried = {"carried": True}
    import_lines(
        [
            reviewed(1, by("a", [1, -1], details=[carried, carried]), by("b", [1, -1])),
            reviewed(2, by("a", [1, -1], details=[carried, {}]), by("b", [0, 1, -1])),
        ]
    )
    figures = measured().project
    assert (figures.solutions, figures.alpha.count, figures.exact.count, figures.exact.value) == (1, 1, 1, 0)


def test_reviews_on_paths_of_their_own_are_not_compared():
    path = {"steps": [{"candidates": [{"text": "Mine.", "rating": 1, "chosen": True}]}]}
    import_lines([reviewed(1, by("a", [1], **path), by("b", [-1]))])
    assert measured().project.solutions == 0
