from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from annotation.core.labels import Label
from annotation.models import Assignment, Membership, Project
from annotation.queries.annotator_quality import annotator_quality
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import submit_review
from tests.factories import import_lines, label_next, line, make_member, make_project, make_queue, make_round
from tests.gold import RIGHT, WRONG, add_gold

pytestmark = pytest.mark.django_db


def quality(user, **options):
    return annotator_quality(Project.objects.get(), **options)[user.pk]


def answer(user, times, *, lease_seconds):
    work = next_work(actor=user, slug="p")
    Assignment.objects.filter(pk=work.id).update(created_at=F("created_at") - timedelta(seconds=lease_seconds))
    labels = [Label(position, 1, elapsed_ms=ms) for position, ms in enumerate(times)]
    submit_review(actor=user, assignment_id=work.id, labels=labels)


@pytest.mark.parametrize(
    ("times", "lease_seconds", "too_fast"),
    [
        pytest.param([2000, 2000], 60, 1, id="the same time is enough for the short step only"),
        pytest.param([2000, 20_000], 60, 0, id="read"),
        pytest.param([None, None], 0, 2, id="no times and an instant lease"),
        pytest.param([None, None], 60, 0, id="no times and a long lease"),
        pytest.param([60_000, 60_000], 0, 2, id="times that do not fit into the lease"),
    ],
)
def test_too_fast_compares_the_time_with_the_length_of_the_step(times, lease_seconds, too_fast):
    make_project()
    import_lines([line(1, steps=["Short.", "word " * 200])])
    make_round(1)
    ann = make_member()
    answer(ann, times, lease_seconds=lease_seconds)
    assert (quality(ann).ratings, quality(ann).too_fast) == (2, too_fast)


def test_carried_ratings_are_never_too_fast():
    make_project()
    import_lines([line(1, steps=["word " * 200, ending]) for ending in ("One.", "Two.")])
    make_round(2)
    ann = make_member()
    answer(ann, [20_000, 2000], lease_seconds=60)
    answer(ann, [0, 2000], lease_seconds=60)
    assert (quality(ann).ratings, quality(ann).too_fast) == (3, 0)


def test_speed_is_flagged_only_among_enough_ratings():
    make_queue(2, step_count=10)
    ann = make_member()
    answer(ann, [1] * 10, lease_seconds=60)
    assert quality(ann).flags == []
    answer(ann, [1] * 10, lease_seconds=60)
    assert quality(ann).flags == ["Made 20 of 20 ratings too fast to have read the step."]
    assert quality(ann).too_fast == quality(ann).ratings > 0


def test_low_accuracy_and_running_out_of_gold_are_flagged():
    make_queue(1, gold_rate=1)
    add_gold(4)
    ann, bob = make_member(), make_member("bob")
    for _ in range(3):
        label_next(ann, WRONG)
    label_next(bob, RIGHT)
    assert (quality(ann).low_accuracy, quality(ann).unseen_gold, quality(ann).flags) == (False, 1, [])
    label_next(ann, WRONG)
    assert [flag[:12] for flag in quality(ann).flags] == ["Got 0 of 4 h", "Has no unsee"]
    assert quality(bob).gold_right == quality(bob).gold_answered > 0
    assert (quality(bob).unseen_gold, quality(bob).flags) == (3, [])


def test_figures_before_a_time_do_not_move_with_later_answers():
    make_queue(1, gold_rate=1)
    add_gold(3)
    ann = make_member()
    make_member("bob")
    label_next(ann, RIGHT)
    options = {"user": ann, "before": timezone.now()}
    earlier = annotator_quality(Project.objects.get(), **options)
    label_next(ann, WRONG)
    label_next(ann, WRONG)
    assert annotator_quality(Project.objects.get(), **options) == earlier
    assert list(earlier) == [ann.pk]
    assert (earlier[ann.pk].gold_answered, earlier[ann.pk].unseen_gold) == (1, 2)


def test_a_fresh_start_leaves_earlier_answers_out():
    make_queue(1, gold_rate=1)
    add_gold(3)
    ann = make_member()
    label_next(ann, WRONG)
    Membership.objects.update(measured_since=timezone.now())
    label_next(ann, RIGHT)
    assert (quality(ann).gold_right, quality(ann).gold_answered) == (1, 1)
