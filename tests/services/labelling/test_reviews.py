import pytest

from annotation.core.drafts import StaleDraft, WriteId
from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.core.labels import Label, own_ratings, plain_labels
from annotation.core.vocabulary import FinishReason, ReportKind
from annotation.models import Assignment, AuditEvent, LabelRevision, Membership, Report, Review, Round
from annotation.services.labelling.candidate_steps import store_candidates
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import remove_labels, revise_review, save_draft, save_label, submit_review
from tests.concurrency import at_once
from tests.factories import export_lines, make_member, make_queue

pytestmark = pytest.mark.django_db


class Desk:
    def __init__(self, **settings):
        make_queue(**settings)
        self.user = make_member()
        self.own = {"actor": self.user, "assignment_id": next_work(actor=self.user, slug="p").id}

    def rate(self, position, rating):
        return own_ratings(save_label(**self.own, label=Label(position, rating)).labels)

    def submit(self, ratings, **options):
        return submit_review(**self.own, labels=plain_labels(ratings), **options)

    def stored(self):
        return own_ratings(next_work(actor=self.user, slug="p").labels)


@pytest.mark.parametrize(
    ("ratings", "reason"), [([-1], "found_error"), ([1, 0, -1], "found_error"), ([1, 0, 1], "solution")]
)
def test_the_finish_reason_follows_from_the_ratings(ratings, reason):
    Desk().submit(ratings)
    (review,) = export_lines()[0]["reviews"]
    assert (review["annotator"], review["source"]) == ("ann", "human")
    assert (review["ratings"], review["finish_reason"]) == (ratings, reason)


@pytest.mark.parametrize(
    ("ratings", "reason", "message"),
    [
        ([], None, "Step 0 is not rated"),
        ([1, 1], None, "Step 2 is not rated"),
        ([1, 1, 1, 1], None, "Step 3 does not exist"),
        ([-1, 1], None, "Step 1 is rated after the first negative"),
        ([1, 2, 1], None, "Step 1 has the rating 2"),
        ([1, -1], FinishReason.SOLUTION, "does not fit"),
        ([1, 1, 1], FinishReason.FOUND_ERROR, "does not fit"),
    ],
)
def test_ratings_against_the_protocol_change_nothing(ratings, reason, message):
    desk = Desk()
    desk.rate(0, 0)
    with pytest.raises(InvalidInput, match=message):
        desk.submit(ratings, finish_reason=reason)
    assert desk.stored() == [0]


def test_giving_up_may_come_at_any_step():
    assert Desk().submit([1], finish_reason=FinishReason.GIVE_UP).review.finish_reason == "give_up"


def test_a_project_may_ask_for_every_step():
    desk = Desk(mode="every_step")
    with pytest.raises(InvalidInput, match="Step 2 is not rated"):
        desk.submit([1, -1])
    assert desk.submit([1, -1, 1]).review.finish_reason == "found_error"


def test_steps_are_rated_in_order():
    desk = Desk()
    with pytest.raises(InvalidInput, match="rate step 0 first"):
        desk.rate(1, 1)
    desk.rate(0, -1)
    with pytest.raises(InvalidInput, match="after the first negative"):
        desk.rate(1, 1)


def test_a_label_sent_twice_is_stored_once():
    desk = Desk()
    assert [desk.rate(0, 1), desk.rate(1, 0), desk.rate(0, 1)] == [[1], [1, 0], [1, 0]]
    assert not LabelRevision.objects.exists()


def test_a_changed_rating_stands_and_the_old_one_stays_on_record():
    desk = Desk()
    desk.rate(0, 1)
    desk.rate(1, 0)
    assert desk.rate(0, -1) == desk.stored() == [-1]
    revisions = LabelRevision.objects.order_by("pk")
    assert [(r.before["position"], r.before["rating"], r.changed_by) for r in revisions] == [
        (0, 1, desk.user),
        (1, 0, desk.user),
    ]


def test_undo():
    desk = Desk()
    desk.rate(0, 1)
    desk.rate(1, -1)
    remove_labels(**desk.own, position=1)
    assert desk.stored() == [1]


def test_a_second_submit_adds_nothing_and_another_one_is_refused():
    desk = Desk()
    assert [desk.submit([1, -1]).created for _ in range(2)] == [True, False]
    with pytest.raises(Conflict):
        desk.submit([-1])
    with pytest.raises(Conflict):
        desk.rate(0, 0)
    assert desk.rate(0, 1) == [1, -1]
    assert [review["ratings"] for review in export_lines()[0]["reviews"]] == [[1, -1]]


def test_a_save_that_the_submit_overtook_is_no_fault():
    desk = Desk()
    desk.submit([1, -1], write_id=WriteId("tab", 0, 2))
    for version in (1, 2):
        saved = save_draft(**desk.own, labels=plain_labels([1]), write_id=WriteId("tab", 0, version))
        assert own_ratings(saved.labels) == [1, -1]


@pytest.mark.parametrize("write_id", [WriteId("tab", 0, 3), WriteId("other", 0, 1)])
def test_a_later_save_or_another_tabs_is_refused_after_the_submit(write_id):
    desk = Desk()
    desk.submit([1, -1], write_id=WriteId("tab", 0, 2))
    with pytest.raises(Conflict):
        save_draft(**desk.own, labels=plain_labels([1]), write_id=write_id)


def test_saves_that_arrive_out_of_order_keep_the_later_one():
    desk = Desk()
    for ratings, version in (([1, 0], 2), ([1], 1)):
        save_draft(**desk.own, labels=plain_labels(ratings), write_id=WriteId("tab", 0, version))
    assert desk.stored() == [1, 0]


def test_a_submit_under_the_stamp_of_its_last_save_keeps_that_version():
    desk = Desk()
    save_draft(**desk.own, labels=plain_labels([-1]), write_id=WriteId("tab", 0, 4))
    assert desk.submit([-1], write_id=WriteId("tab", 0, 4)).review.version == 4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"finish_reason": FinishReason.GIVE_UP}),
        ({"finish_reason": FinishReason.GIVE_UP}, {}),
        ({}, {"comment": "One more thing."}),
    ],
)
def test_the_same_ratings_with_another_ending_are_no_repeat(first, second):
    desk = Desk()
    assert [desk.submit([-1], **first).created for _ in range(2)] == [True, False]
    with pytest.raises(Conflict):
        desk.submit([-1], **second)


def test_whole_labels_replace_what_was_saved_with_them():
    desk = Desk()
    save_label(**desk.own, label=Label(0, -1, critique="On second thoughts, no remark."))
    assert desk.submit([-1]).labels == [Label(0, -1)]


def test_a_tab_may_submit_the_ratings_that_a_client_saved_since_it_loaded():
    desk = Desk()
    desk.rate(0, -1)
    assert desk.submit([-1], write_id=WriteId("tab", 0, 1)).created


def test_a_changed_report_is_a_new_one_and_is_logged_once():
    desk = Desk()
    desk.submit([-1], report=ReportKind.BAD_PROBLEM, comment="Garbled.")
    Report.objects.update(state="closed")
    for _ in range(2):
        revise_review(**desk.own, labels=None, report=ReportKind.BAD_PROBLEM, comment="The figure is missing.")
    assert list(Report.objects.order_by("pk").values_list("comment", "state")) == [
        ("Garbled.", "closed"),
        ("The figure is missing.", "open"),
    ]
    assert AuditEvent.objects.filter(action="review.revised").count() == 1


def test_a_review_takes_as_long_as_its_steps_did(clock):
    desk = Desk()
    clock.wait(seconds=5)
    labels = [Label(0, 1, elapsed_ms=700), Label(1, -1, elapsed_ms=500)]
    assert submit_review(**desk.own, labels=labels).review.elapsed_ms == 1200


def test_a_review_without_times_takes_as_long_as_its_lease_ran(clock):
    desk = Desk()
    clock.wait(minutes=30)
    assert desk.submit([-1]).review.elapsed_ms == 30 * 60_000


def test_someone_who_gives_up_owes_no_alternatives():
    desk = Desk(alternatives="required")
    store_candidates(Assignment.objects.get().problem_id, [], ["Another first step."], "test")
    with pytest.raises(InvalidInput, match="alternative"):
        desk.submit([-1])
    assert desk.submit([-1], finish_reason=FinishReason.GIVE_UP).created


def test_a_stale_tab_can_neither_save_nor_submit_over_another():
    desk = Desk()
    save_draft(**desk.own, labels=plain_labels([1, 0]), write_id=WriteId("a", 0, 2))
    with pytest.raises(StaleDraft):
        save_draft(**desk.own, labels=plain_labels([0]), write_id=WriteId("b", 0, 1))
    with pytest.raises(StaleDraft):
        desk.submit([-1], write_id=WriteId("b", 0, 1))
    assert desk.stored() == [1, 0]


def test_only_ones_own_assignment_can_be_reached():
    desk = Desk()
    with pytest.raises(NotFound):
        save_label(**{**desk.own, "actor": make_member("boss", role="admin")}, label=Label(0, 1))
    Membership.objects.filter(user=desk.user).delete()
    with pytest.raises(NotFound):
        desk.rate(0, 1)


def test_drafts_are_exported_only_when_asked_for():
    Desk().rate(0, 1)
    assert not export_lines()[0].get("reviews")
    assert export_lines(unfinished=True)[0]["reviews"][0]["ratings"] == [1]


def test_removing_a_round_and_a_person_removes_no_labels():
    desk = Desk()
    desk.submit([1, -1])
    before = export_lines()
    Round.objects.all().delete()
    Membership.objects.all().delete()
    assert export_lines() == before


@pytest.mark.django_db(transaction=True)
def test_a_double_click_stores_one_review():
    desk = Desk()
    assert sorted(at_once(lambda _: desk.submit([1, -1]).created, range(6))) == [False] * 5 + [True]
    assert Review.objects.get().labels.count() == 2
