import pytest

from annotation.core.errors import Conflict, NotFound
from annotation.core.labels import plain_labels
from annotation.models import Assignment, Review, RoundItem
from annotation.models.rounds import RoundState
from annotation.services.access import CONSOLE
from annotation.services.accounts.users import create_account
from annotation.services.adjudication.rulings import accept_review
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.requeueing import Requeued
from annotation.services.labelling.reviews import revise_review, submit_review
from annotation.services.labelling.screening import Barred
from annotation.services.projects.exclusions import exclude_labels, include_labels, list_annotators, requeue_excluded
from annotation.services.projects.members import remove_member
from annotation.services.rounds.control import update_round
from tests.factories import (
    export_lines,
    import_lines,
    label_next,
    line,
    make_member,
    make_project,
    make_queue,
    make_round,
)

pytestmark = pytest.mark.django_db
ANN = {"actor": CONSOLE, "slug": "p", "annotator": "ann"}


@pytest.fixture
def ann():
    """She has labelled both of the round's solutions."""
    make_queue(2)
    ann = make_member()
    label_next(ann, [-1])
    label_next(ann, [1, -1])
    return ann


def free_places():
    return list(RoundItem.objects.order_by("pk").values_list("free_places", flat=True))


def test_excluded_labels_leave_training_exports_and_come_back(ann):
    before = export_lines("trl")
    assert (len(before), exclude_labels(**ANN), exclude_labels(**ANN)) == (2, 2, 0)
    assert list(Review.objects.values_list("counts", flat=True)) == [False, False]
    assert [len(record["reviews"]) for record in export_lines()] == [1, 1]
    assert include_labels(**ANN) == 2
    assert export_lines("trl") == before


def test_an_imported_labeller_is_excluded_by_name_in_one_project_only():
    reviews = [{"annotator": "ann", "ratings": [-1]}, {"annotator": "Zoë K.", "ratings": [1, -1]}]
    for slug in ("p", "other"):
        import_lines([line(reviews=reviews)], slug)
    exclude_labels(**ANN)
    assert [record["labels"] for record in export_lines("trl")] == [[True, False]]
    counted = {row["annotator"]: row["set_aside"] for row in list_annotators(actor=CONSOLE, slug="p")}
    assert counted == {"ann": 1, "Zoë K.": 0}
    assert not Review.objects.filter(project__slug="other", excluded=True).exists()


@pytest.mark.parametrize("rejoins", [False, True])
def test_someone_excluded_gets_no_more_work_and_what_they_had_in_hand_does_not_count(rejoins):
    make_queue(2)
    ann = make_member()
    label_next(ann, [-1])
    work = next_work(actor=ann, slug="p")
    exclude_labels(**ANN)
    assert free_places() == [0, 1]
    if rejoins:
        remove_member(actor=CONSOLE, slug="p", name="ann")
        make_member()
    with pytest.raises(Barred, match="do not count"):
        next_work(actor=ann, slug="p")
    submit_review(actor=ann, assignment_id=work.id, labels=plain_labels([-1]))
    assert list(Review.objects.values_list("excluded", flat=True)) == [True, True]


def test_requeueing_asks_someone_else_once(ann):
    exclude_labels(**ANN)
    assert [requeue_excluded(**ANN) for _ in range(2)] == [Requeued(2, 0), Requeued(0, 0)]
    assert free_places() == [1, 1]
    label_next(make_member("bob"), [1, 1, -1])
    assert [record["labels"] for record in export_lines("trl")] == [[True, True, False]]


def test_undoing_takes_back_only_the_places_that_are_still_free(ann):
    exclude_labels(**ANN)
    requeue_excluded(**ANN)
    next_work(actor=make_member("bob"), slug="p")
    include_labels(**ANN)
    assert free_places() == [0, 0]
    assert list(ann.assignments.order_by("pk").values_list("state", flat=True)) == ["replaced", "submitted"]
    assert Review.objects.filter(counts=True).count() == 2


def test_undoing_an_exclusion_that_requeued_nothing_takes_no_place():
    make_queue(1, overlap=2)
    label_next(make_member(), [-1])
    exclude_labels(**ANN)
    include_labels(**ANN)
    assert free_places() == [1]


def test_a_second_persons_review_does_not_stand_in_for_an_excluded_one():
    make_queue(1, overlap=2)
    for name in ("ann", "bob"):
        label_next(make_member(name), [-1])
    exclude_labels(**ANN)
    assert requeue_excluded(**ANN) == Requeued(1, 0)


def test_an_excluded_ruling_does_not_keep_a_solution_from_being_requeued(ann):
    review = Review.objects.order_by("pk").first()
    judge = make_member("judge", role="reviewer")
    accept_review(actor=judge, slug="p", solution=review.solution.digest, review_id=review.pk)
    for name in ("judge", "ann"):
        exclude_labels(**ANN | {"annotator": name})
    assert requeue_excluded(**ANN) == Requeued(2, 0)


def test_a_closed_rounds_solutions_go_back_to_the_pool_instead(ann):
    update_round(actor=CONSOLE, slug="p", number=1, state=RoundState.CLOSED)
    exclude_labels(**ANN)
    assert requeue_excluded(**ANN) == Requeued(0, 2)
    assert len(make_round(5)["items"]) == 2
    assert (Assignment.objects.count(), Review.objects.count()) == (2, 2)


def test_an_adjudicated_solution_is_not_requeued(ann):
    review = Review.objects.order_by("pk").first()
    judge = make_member("judge", role="reviewer")
    accept_review(actor=judge, slug="p", solution=review.solution.digest, review_id=review.pk)
    exclude_labels(**ANN)
    assert requeue_excluded(**ANN) == Requeued(1, 0)


def test_a_sibling_that_an_excluded_review_settled_is_served_again():
    make_project()
    import_lines([line(steps=["One is two.", f"So $\\boxed{{{says}}}$."]) for says in (3, 4)])
    make_round(2)
    label_next(make_member(), [-1])
    bob = make_member("bob")
    assert next_work(actor=bob, slug="p") is None
    exclude_labels(**ANN)
    assert next_work(actor=bob, slug="p") is not None


def test_requeueing_labels_that_count_or_an_unknown_name_is_refused(ann):
    with pytest.raises(Conflict, match="Exclude them first"):
        requeue_excluded(**ANN)
    with pytest.raises(NotFound):
        exclude_labels(actor=CONSOLE, slug="p", annotator="Ann")


def test_revising_does_not_end_the_exclusion_of_an_operator_who_is_no_member():
    make_queue(1)
    operator = create_account("ann", operator=True)
    work = label_next(operator, [-1])
    exclude_labels(**ANN)
    assert revise_review(actor=operator, assignment_id=work.id, labels=plain_labels([1, -1])).review.excluded


def test_an_exclusion_covers_later_imports():
    import_lines([line(1, reviews=[{"annotator": "ann", "ratings": [-1]}])])
    exclude_labels(**ANN)
    later = [line(2, reviews=[{"annotator": name, "ratings": [-1]} for name in ("ann", "bob")])]
    import_lines(later)
    import_lines(later, "other")
    assert list(Review.objects.filter(excluded=True).values_list("project__slug", "annotator")) == [("p", "ann")] * 2
