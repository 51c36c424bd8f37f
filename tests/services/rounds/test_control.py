import pytest
from django.db import transaction
from django.utils import timezone

from annotation.core.errors import Conflict, InvalidInput
from annotation.core.labels import plain_labels
from annotation.models import Assignment, AuditEvent, Project, Review
from annotation.models.rounds import RoundState
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import send_back
from annotation.services.labelling import leases
from annotation.services.labelling.queue import next_work, skip_work
from annotation.services.labelling.reviews import save_draft, submit_review
from annotation.services.projects.members import remove_member
from annotation.services.rounds.control import ask_for_missing, short_of_reviews, update_round
from tests.concurrency import at_once
from tests.factories import export_lines, import_lines, label_next, line, make_member, make_queue, make_round, status_of

pytestmark = pytest.mark.django_db


def change(number=1, **changes):
    return update_round(actor=CONSOLE, slug="p", number=number, **changes)


def submit(user, work):
    return submit_review(actor=user, assignment_id=work.id, labels=plain_labels([-1])).review


def test_a_paused_round_hands_out_nothing_but_takes_what_is_in_hand():
    make_queue(2)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    change(state=RoundState.PAUSED)
    assert not submit(ann, work).late
    assert next_work(actor=ann, slug="p") is None
    change(state=RoundState.OPEN)
    assert next_work(actor=ann, slug="p") is not None


def test_a_higher_priority_is_served_first():
    make_queue(1)
    import_lines([line(9)])
    later = make_round(1)["items"][0]["solution"]
    change(2, priority=1)
    assert next_work(actor=make_member(), slug="p").solution == later


def test_a_restricted_round_stays_so_when_its_last_person_leaves():
    make_queue(2)
    ann, bob = make_member(), make_member("bob")
    change(only_for=["ann"])
    assert next_work(actor=ann, slug="p") is not None
    remove_member(actor=CONSOLE, slug="p", name="ann")
    change(only_for=["ann"], priority=2)
    assert next_work(actor=bob, slug="p") is None
    change(only_for=[])
    assert next_work(actor=bob, slug="p") is not None


@pytest.mark.parametrize("bad", [{"only_for": ["nobody"]}, {"priority": 2**40}])
def test_a_bad_change_changes_nothing(bad):
    make_queue(1)
    with pytest.raises(InvalidInput):
        change(state=RoundState.CLOSED, **bad)
    assert change().state == "open"


def test_closing_returns_the_unlabelled_to_the_pool_and_is_final():
    make_queue(3)
    ann = make_member()
    labelled = label_next(ann, [-1])
    for _ in range(2):
        change(state=RoundState.CLOSED)
    closed = status_of()
    assert (closed.size, closed.done, closed.wanted, closed.asked) == (3, 1, 1, 3)
    assert AuditEvent.objects.get(action="round.closed").detail == {"round": 1}
    with pytest.raises(Conflict):
        change(state=RoundState.OPEN)
    picked = {item["solution"] for item in make_round(5)["items"]}
    assert (len(picked), labelled.solution in picked) == (2, False)


def test_work_in_hand_at_closing_is_stored_and_counts():
    make_queue(2)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    change(state=RoundState.CLOSED)
    assert next_work(actor=ann, slug="p").id == work.id
    review = submit(ann, work)
    assert (review.late, review.round, status_of().done) == (False, 1, 1)
    assert next_work(actor=ann, slug="p") is None


def test_work_in_hand_moves_to_the_round_that_picks_it_again_on_pages_and_in_exports():
    make_queue(1)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    save_draft(actor=ann, assignment_id=work.id, labels=plain_labels([1]))
    change(state=RoundState.CLOSED)
    make_round(1)
    assert next_work(actor=make_member("bob"), slug="p") is None
    assert not submit(ann, work).late
    assert [status_of(number).done for number in (1, 2)] == [0, 1]
    assert [len(export_lines(round=number)) for number in (1, 2)] == [0, 1]


def lapsed_in_a_closed_round():
    make_queue(1)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    leases.release_all(Project.objects.get(), ann)
    change(state=RoundState.CLOSED)
    return ann, work


@pytest.mark.parametrize("taken", [False, True])
def test_lapsed_work_of_a_closed_round_takes_its_place_in_a_later_round_if_that_is_free(taken):
    ann, work = lapsed_in_a_closed_round()
    make_round(1)
    if taken:
        next_work(actor=make_member("bob"), slug="p")
    review = submit(ann, work)
    assert (review.late, review.round) == (taken, 1 if taken else 2)
    assert next_work(actor=make_member("cy"), slug="p") is None
    assert status_of(2).done == (0 if taken else 1)


def test_lapsed_work_of_a_closed_round_yields_to_ones_own_in_a_later_round():
    ann, work = lapsed_in_a_closed_round()
    make_round(1, overlap=2)
    label_next(ann, [-1])
    assert submit(ann, work).late


def test_reviews_of_other_solutions_take_no_place_from_work_of_a_closed_round():
    make_queue(2)
    ann = make_member()
    label_next(ann, [-1])
    work = next_work(actor=ann, slug="p")
    change(state=RoundState.CLOSED)
    assert not submit(ann, work).late


def test_a_closed_rounds_item_stays_while_someone_else_holds_a_place():
    make_queue(1, overlap=2)
    ann, bob = make_member(), make_member("bob")
    label_next(ann, [-1])
    work = next_work(actor=bob, slug="p")
    change(state=RoundState.CLOSED)
    skip_work(actor=bob, assignment_id=work.id)
    assert status_of().done == 1


@pytest.mark.parametrize(("overlap", "late"), [(1, [True, True, False]), (2, [False, True, False])])
def test_work_of_a_closed_round_does_not_count_past_the_overlap(overlap, late):
    make_queue(1, overlap=overlap)
    held = {}
    for person in map(make_member, ("ann", "bob", "cy")):
        Assignment.objects.update(expires_at=timezone.now())
        held[person] = next_work(actor=person, slug="p")
    change(state=RoundState.CLOSED)
    assert [submit(person, work).late for person, work in held.items()] == late


@pytest.mark.parametrize("how", ["skipped", "lapsed", "removed"])
def test_sent_back_work_that_is_dropped_after_closing_stays_on_record(how):
    make_queue(1)
    ann, rita = make_member(), make_member("rita", role="reviewer")
    work = label_next(ann, [-1])
    change(state=RoundState.CLOSED)
    send_back(actor=rita, slug="p", solution=work.solution, review_id=Review.objects.get().pk, comment="Look again.")
    next_work(actor=ann, slug="p")
    if how == "skipped":
        skip_work(actor=ann, assignment_id=work.id)
    elif how == "lapsed":
        Assignment.objects.update(expires_at=timezone.now())
        next_work(actor=rita, slug="p")
    else:
        remove_member(actor=CONSOLE, slug="p", name="ann")
    assert (status_of().done, [line["labels"] for line in export_lines("trl")]) == (1, [[False]])


def test_a_closed_round_asks_for_no_more_of_an_overlap_but_a_new_round_can():
    make_queue(1, overlap=2)
    label_next(make_member(), [-1])
    change(state=RoundState.CLOSED)
    bob = make_member("bob")
    assert next_work(actor=bob, slug="p") is None
    assert len(ask_for_missing(actor=CONSOLE, slug="p", number=1)["items"]) == 1
    assert not short_of_reviews(change()).exists()
    label_next(bob, [-1])
    assert [review["round"] for review in export_lines()[0]["reviews"]] == [1, 2]


@pytest.mark.django_db(transaction=True)
def test_a_claim_made_while_the_round_is_being_closed_neither_waits_nor_is_late():
    make_queue(2)
    ann = make_member()
    with transaction.atomic():
        change(state=RoundState.CLOSED)
        [work] = at_once(lambda user: next_work(actor=user, slug="p"), [ann])
    assert not submit(ann, work).late


@pytest.mark.django_db(transaction=True)
def test_closing_while_people_label_loses_nothing():
    make_queue(30)
    people = [make_member(f"ann{n}") for n in range(4)]
    held = {person: next_work(actor=person, slug="p") for person in people}

    def act(person):
        if person is None:
            return change(state=RoundState.CLOSED) and 0
        done, work = 0, held[person]
        while work:
            submit(person, work)
            done, work = done + 1, next_work(actor=person, slug="p")
        return done

    assert sum(at_once(act, [*people, None])) == Review.objects.filter(counts=True).count() >= 4
    assert status_of().done == Review.objects.count()
    assert not Assignment.objects.filter(state="open").exists()


def test_closing_one_round_leaves_the_work_in_hand_of_another():
    make_queue(1)
    import_lines([line(9)])
    make_round(1)
    work = next_work(actor=make_member(), slug="p")
    change(2, state=RoundState.CLOSED)
    assert Assignment.objects.get(pk=work.id).state == "open"
