"""Each move of a place touches its own item, person and project, and no other."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.core.labels import Label, plain_labels
from annotation.models import Assignment, Membership, Project, RoundItem
from annotation.services.adjudication.rulings import send_back
from annotation.services.labelling import leases
from annotation.services.labelling.queue import list_history, next_work, own_progress, resume_work, skip_work
from annotation.services.labelling.reviews import save_label, submit_review
from tests.factories import label_next, make_member, make_queue

pytestmark = pytest.mark.django_db


def take(user, slug="p"):
    return next_work(actor=user, slug=slug)


def own(user, work):
    return {"actor": user, "assignment_id": work.id}


def state_of(work):
    return Assignment.objects.get(pk=work.id).state


def free_places(slug="p"):
    return list(RoundItem.objects.filter(project__slug=slug).order_by("pk").values_list("free_places", flat=True))


def expire(user):
    leases.release_all(Project.objects.get(slug="p"), user)


@pytest.fixture
def ann():
    """She also has work in hand in the project q."""
    make_queue(3, reuse_prefixes=False)
    make_queue(3, "q")
    make_member(slug="q")
    take(ann := make_member(), "q")
    return ann


def test_work_in_another_project_is_neither_served_nor_counted_nor_released(ann):
    label_next(ann, [-1], "q")
    elsewhere = take(ann, "q")
    assert take(ann).project == "p"
    expire(ann)
    assert (state_of(elsewhere), own_progress(actor=ann, slug="p").done) == ("open", 0)
    assert (free_places(), free_places("q")) == ([1, 1, 1], [0, 0, 1])


def test_a_pause_in_another_project_bars_no_work_here(ann):
    Membership.objects.filter(project__slug="q").update(paused=True)
    assert take(ann) is not None


def test_an_empty_queue_borrows_nothing_from_another_project(ann):
    for _ in range(3):
        label_next(ann, [-1])
    assert take(ann) is None


def test_releasing_a_person_leaves_other_peoples_work_in_hand(ann):
    take(ann)
    work = take(make_member("bob"))
    expire(ann)
    assert (state_of(work), free_places()) == ("open", [1, 0, 1])


def test_saving_takes_an_expired_lease_up_again(ann):
    bob = make_member("bob")
    take(bob)
    work = take(ann)
    expire(ann)
    Membership.objects.exclude(user=ann, project__slug="p").update(paused=True)
    save_label(**own(ann, work), label=Label(0, 1))
    assert (state_of(work), free_places()) == ("open", [0, 0, 1])


@pytest.mark.parametrize("hindrance", ["paused", "holds another"])
def test_saving_does_not_take_it_up_for_someone_who_is_paused_or_holds_another(ann, hindrance):
    bob = make_member("bob")
    take(bob)
    work = take(ann)
    expire(ann)
    expire(bob)
    if hindrance == "paused":
        Membership.objects.filter(user=ann).update(paused=True)
    else:
        assert take(ann).id != work.id
    assert save_label(**own(ann, work), label=Label(0, 1)).labels == [Label(0, 1)]
    assert state_of(work) == "expired"


def test_asking_again_renews_ones_own_lapsed_lease(ann):
    work = take(ann)
    Assignment.objects.update(expires_at=timezone.now() - timedelta(days=1))
    again = take(ann)
    assert (again.id, again.expires_at > timezone.now()) == (work.id, True)


def test_a_reclaimed_assignment_has_a_fresh_lease(ann):
    take(ann)
    Assignment.objects.update(expires_at=timezone.now() - timedelta(days=1))
    expire(ann)
    assert take(ann).expires_at > timezone.now()


def test_two_lapsed_leases_of_one_item_free_two_places():
    make_queue(1, overlap=2)
    for name in ("ann", "bob"):
        take(make_member(name))
    Assignment.objects.update(expires_at=timezone.now())
    take(make_member("cy"))
    assert free_places() == [1]


def test_a_second_skip_frees_no_second_place():
    make_queue(1, overlap=2)
    take(make_member("bob"))
    work = take(ann := make_member())
    for _ in range(2):
        skip_work(**own(ann, work))
    assert free_places() == [1]


def test_resuming_puts_back_only_ones_own_open_work_in_that_project(ann):
    skipped, elsewhere = take(ann), take(ann, "q")
    skip_work(**own(ann, skipped))
    second = take(ann)
    for _ in range(2):
        resume_work(**own(ann, skipped))
    assert list(map(state_of, (skipped, second, elsewhere))) == ["open", "expired", "open"]
    assert free_places() == [0, 1, 1]


@pytest.mark.parametrize("action", [skip_work, resume_work])
def test_submitted_work_can_neither_be_skipped_nor_resumed(ann, action):
    work = label_next(ann, [-1])
    with pytest.raises(Conflict, match="already submitted"):
        action(**own(ann, work))


def test_history_holds_what_can_be_returned_to(ann):
    skipped = take(ann)
    skip_work(**own(ann, skipped))
    drafted = take(ann)
    save_label(**own(ann, drafted), label=Label(0, 1))

    def history():
        return [assignment.pk for assignment in list_history(actor=ann, slug="p")]

    assert history() == [skipped.id]
    expire(ann)
    assert history() == [drafted.id, skipped.id]
    submit_review(**own(ann, drafted), labels=plain_labels([-1]))
    take(ann)
    expire(ann)
    assert history() == [drafted.id, skipped.id]


def test_work_that_was_sent_back_lapses_and_does_not_turn_up_in_another_project(ann):
    work, rita = label_next(ann, [-1]), make_member("rita", role="reviewer")
    send_back(actor=rita, slug="p", solution=work.solution, review_id=ann.reviews.get().pk, comment="Look again.")
    label_next(ann, [-1], "q")
    assert take(ann, "q").project == "q"
    Assignment.objects.update(expires_at=timezone.now())
    assert take(rita).solution == work.solution
    assert state_of(work) == "expired"
