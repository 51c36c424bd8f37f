from collections import Counter

import pytest
from django.utils import timezone

from annotation.core.errors import NotFound
from annotation.core.labels import Label, own_ratings, plain_labels
from annotation.models import Assignment, Review, RoundItem
from annotation.models import Label as LabelRow
from annotation.services.labelling.queue import next_work, own_progress
from annotation.services.labelling.reviews import save_label, submit_review
from tests.concurrency import at_once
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


def take(user):
    return next_work(actor=user, slug="p")


def let_leases_lapse():
    Assignment.objects.update(expires_at=timezone.now())


def test_solutions_are_served_in_order_until_none_is_left():
    make_queue(2)
    ann = make_member()
    assert [label_next(ann, [-1]).problem for _ in range(2)] == [line(1)["problem"], line(2)["problem"]]
    assert take(ann) is None


def test_asking_again_gives_the_same_assignment_with_its_draft():
    make_queue()
    ann = make_member()
    work = take(ann)
    save_label(actor=ann, assignment_id=work.id, label=Label(0, 0))
    again = take(ann)
    assert (again.id, own_ratings(again.labels)) == (work.id, [0])


def test_the_project_can_hide_the_reference_answer():
    make_queue(hide_answer=True)
    assert take(make_member()).answer is None


def test_a_solution_is_offered_until_as_many_people_as_its_overlap_have_it():
    make_queue(1, overlap=2)
    ann, bob, cyd = map(make_member, ("ann", "bob", "cyd"))
    first = label_next(ann, [-1])
    assert take(ann) is None
    assert take(bob).solution == first.solution
    assert take(cyd) is None


def test_nobody_is_served_what_they_have_an_imported_review_of():
    make_queue(1, overlap=2)
    import_lines([line(1, reviews=[{"annotator": "ann", "ratings": [-1]}])])
    assert take(make_member()) is None
    assert take(make_member("bob")).problem == line(1)["problem"]


def test_a_models_review_under_a_persons_name_does_not_keep_the_solution_from_them():
    make_queue(1)
    import_lines([line(1, reviews=[{"annotator": "ann", "source": "model", "ratings": [-1]}])])
    assert take(make_member()) is not None


def test_of_rounds_with_one_priority_the_older_is_served_first():
    make_queue(1)
    import_lines([line(9)])
    make_round(1)
    assert take(make_member()).problem == line(1)["problem"]


def test_submitted_work_does_not_lapse():
    make_queue(1)
    label_next(make_member(), [-1])
    let_leases_lapse()
    assert take(make_member("bob")) is None


def test_a_lapsed_lease_hands_the_work_on_without_the_draft():
    make_queue(1)
    ann, bob = make_member(), make_member("bob")
    work = take(ann)
    save_label(actor=ann, assignment_id=work.id, label=Label(0, 1))
    assert take(bob) is None
    let_leases_lapse()
    taken = take(bob)
    assert (taken.solution, taken.labels) == (work.solution, [])
    assert take(ann) is None


def test_saving_renews_the_lease():
    make_queue(1)
    ann = make_member()
    work = take(ann)
    let_leases_lapse()
    save_label(actor=ann, assignment_id=work.id, label=Label(0, 1))
    assert take(make_member("bob")) is None


def test_someone_who_comes_back_finds_their_draft_if_nobody_took_it():
    make_queue(2)
    ann, bob = make_member(), make_member("bob")
    take(bob)
    work = take(ann)
    save_label(actor=ann, assignment_id=work.id, label=Label(0, 1))
    let_leases_lapse()
    take(bob)
    assert Assignment.objects.get(pk=work.id).state == "expired"
    again = take(ann)
    assert (again.id, own_ratings(again.labels)) == (work.id, [1])


def test_work_on_an_expired_lease_counts_if_its_place_is_still_free():
    make_queue(2)
    ann, bob = make_member(), make_member("bob")
    take(bob)
    work = take(ann)
    let_leases_lapse()
    take(bob)
    assert not submit_review(actor=ann, assignment_id=work.id, labels=plain_labels([-1])).review.late
    assert take(make_member("cyd")) is None


def test_work_on_a_lease_that_went_to_someone_else_is_kept_but_not_counted():
    make_queue(1)
    ann = make_member()
    work = take(ann)
    let_leases_lapse()
    label_next(make_member("bob"), [1, -1])
    save_label(actor=ann, assignment_id=work.id, label=Label(0, -1))
    submit_review(actor=ann, assignment_id=work.id, labels=None)
    assert [(review["annotator"], review.get("late", False)) for review in export_lines()[0]["reviews"]] == [
        ("bob", False),
        ("ann", True),
    ]
    assert [row["labels"] for row in export_lines("trl")] == [[True, False]]
    assert Assignment.objects.get(pk=work.id).state == "late"


def test_a_project_is_unknown_to_outsiders():
    make_queue()
    make_project("other")
    with pytest.raises(NotFound):
        take(make_member(slug="other"))


def test_own_progress():
    make_queue(4, overlap=2)
    ann = make_member()
    label_next(ann, [-1])
    take(ann)
    progress = own_progress(actor=ann, slug="p")
    assert (progress.done, progress.done_today) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_sixteen_people_who_ask_at_once_never_share_a_solution():
    make_queue(16)
    works = at_once(take, [make_member(f"ann{n}") for n in range(16)])
    assert len({work.solution for work in works}) == 16


@pytest.mark.django_db(transaction=True)
def test_every_place_of_an_overlap_is_found_in_a_rush():
    make_queue(2, overlap=6)
    works = at_once(take, [make_member(f"ann{n}") for n in range(16)])
    assert sorted(Counter(work.solution for work in works if work).values()) == [6, 6]


@pytest.mark.django_db(transaction=True)
def test_one_person_in_many_tabs_gets_one_assignment():
    make_queue(8)
    assert len({work.id for work in at_once(take, [make_member()] * 8)}) == 1


@pytest.mark.django_db(transaction=True)
def test_eight_people_saving_at_once_lose_nothing():
    make_queue(12, overlap=2)

    def label_all(user):
        while work := take(user):
            for label in plain_labels([1, 0, -1]):
                save_label(actor=user, assignment_id=work.id, label=label)
            submit_review(actor=user, assignment_id=work.id, labels=None)

    at_once(label_all, [make_member(f"ann{n}") for n in range(8)])
    assert set(Counter(Review.objects.values_list("solution")).values()) == {2}
    assert LabelRow.objects.count() == 12 * 2 * 3
    assert not RoundItem.objects.filter(free_places__gt=0).exists()
