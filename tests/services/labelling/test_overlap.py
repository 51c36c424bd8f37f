import pytest

from annotation.models import Review, RoundItem
from annotation.services.labelling.queue import next_work
from tests.cases import Dispute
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


def drain(user):
    done = []
    while next_work(actor=user, slug="p"):
        done.append(label_next(user, [-1]).solution)
    return done


def test_a_share_of_a_round_gets_the_overlap_and_the_seed_repeats_which():
    shared = []
    for slug in "pq":
        make_project(slug)
        import_lines([line(n, score=1 / (n + 1)) for n in range(1, 11)], slug)
        make_round(10, slug, overlap=2, overlap_share=0.3, seed=4)
        shared.append(set(RoundItem.objects.filter(project__slug=slug, overlap=2).values_list("solution__digest")))
    first, second, third = (drain(make_member(name)) for name in "abc")
    assert (len(first), len(second), third) == (10, 3, [])
    assert {(digest,) for digest in second} == shared[0] == shared[1]


def test_a_tie_asks_a_third_person_who_settles_it():
    dispute = Dispute()
    assert export_lines("trl") == []
    assert next_work(actor=dispute.ann, slug="p") is None
    label_next(make_member("cy"), [1, -1])
    assert [row["labels"] for row in export_lines("trl")] == [[True, False]]
    assert next_work(actor=make_member("di"), slug="p") is None


def test_only_one_more_review_is_ever_asked_for():
    Dispute()
    label_next(make_member("cy"), [1, 1, -1])
    assert (next_work(actor=make_member("di"), slug="p"), export_lines("trl")) == (None, [])


def test_a_project_can_leave_ties_to_its_reviewers():
    Dispute(break_ties=False)
    assert next_work(actor=make_member("cy"), slug="p") is None


@pytest.mark.parametrize(
    ("mode", "first", "second", "asked"),
    [("first_error", [1, -1], [0, -1], False), ("every_step", [-1, 1, 1], [-1, 1, -1], True)],
)
def test_only_a_split_on_negative_is_a_tie(mode, first, second, asked):
    make_queue(1, overlap=2, mode=mode)
    label_next(make_member("ann"), first)
    label_next(make_member("bob"), second)
    assert bool(next_work(actor=make_member("cy"), slug="p")) == asked


def test_neither_another_solutions_review_nor_one_that_does_not_count_makes_a_tie():
    make_queue(1, overlap=2)
    import_lines([line(9, reviews=[{"annotator": "di", "ratings": [1, 1, -1]}])])
    label_next(ann := make_member(), [-1])
    Review.objects.filter(user=ann).update(excluded=True)
    label_next(make_member("bob"), [1, -1])
    assert next_work(actor=make_member("cy"), slug="p") is None
