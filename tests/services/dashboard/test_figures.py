import csv
import io
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from annotation.core.errors import InvalidInput
from annotation.core.labels import plain_labels
from annotation.core.vocabulary import Source
from annotation.core.worktime import Clock
from annotation.models import Assignment, AuditEvent, GoldItem, Label, Review, Solution
from annotation.queries.days import Period
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import accept_review
from annotation.services.dashboard import figures, plots
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import submit_review
from annotation.services.projects.exclusions import exclude_labels
from annotation.services.projects.settings import update_project
from tests.factories import change_labels, import_lines, line, make_member, make_queue, make_round
from tests.gold import add_gold

pytestmark = pytest.mark.django_db
ASK = {"actor": CONSOLE, "slug": "p", "period": Period()}
MARCH_1 = datetime(2024, 3, 1, tzinfo=UTC)


def work(user, ratings, seconds=60, **changes):
    """Each rating takes `seconds`, half of them active. The changes are made behind the services' back."""
    labels = [replace(label, elapsed_ms=seconds * 1000, active_ms=seconds * 500) for label in plain_labels(ratings)]
    taken = next_work(actor=user, slug="p")
    CLOCK.wait(seconds=seconds * len(ratings))
    review = submit_review(actor=user, assignment_id=taken.id, labels=labels).review
    if changes:
        Review.objects.filter(pk=review.pk).update(**changes)
    return review


def paid(**period):
    file = figures.export_hours(**ASK | {"period": Period(**period)})
    return {row["name"]: row for row in csv.DictReader(io.StringIO(file.decode("utf-8-sig")))}


@pytest.fixture(autouse=True)
def _stopped(clock):
    global CLOCK
    CLOCK = clock


@pytest.fixture
def ann():
    make_queue(10)
    return make_member("ann")


def test_all_work_is_on_its_day_but_only_counted_reviews_are_in_the_mix(ann):
    work(ann, [1, 0, -1], finished_at=MARCH_1)
    work(ann, [-1], finished_at=MARCH_1, late=True)
    carried = work(ann, [1, 1, 1], finished_at=MARCH_1 + timedelta(days=2))
    change_labels(Label.objects.filter(review=carried, position=0), carried=True)
    import_lines([line(50, reviews=[{"annotator": "m", "source": "model", "ratings": [-1]}])])
    found = figures.get_labelling(**ASK)
    assert found.days == {date(2024, 3, 1): {1: 1, 0: 1, -1: 2}, date(2024, 3, 3): {1: 2}}
    assert found.rounds == {1: {1: 4, 0: 1, -1: 1}}
    assert found.first_errors == {2: 1, None: 1}
    assert figures.get_labelling(**ASK, source=Source.MODEL).first_errors == {0: 1}
    assert plots.labels_over_time(found.days).rows[1] == ("2024-03-02", ["0", "0", "0"])
    assert plots.rating_mix(found.rounds).rows == [("1", ["66.7%", "16.7%", "16.7%"])]
    assert plots.first_error_steps(found.first_errors).rows == [("1", ["0"]), ("2", ["0"]), ("3", ["1"])]


@pytest.mark.parametrize(("days", "unit"), [(0, "day"), (61, "day"), (62, "week"), (500, "month"), (9000, "year")])
def test_a_long_time_is_drawn_in_longer_units_and_loses_no_label(days, unit):
    first = date(2001, 1, 31)
    plot = plots.labels_over_time({first + timedelta(days=n): Counter({1: 1}) for n in range(days + 1)})
    assert (plot.title, sum(plot.series[0].values)) == (f"Labels a {unit}", days + 1)
    assert len(plot.x) < 70


def test_gold_screening_late_and_excluded_work_is_paid_but_imported_work_is_not(ann):
    add_gold(1, practice=True)
    work(ann, [1, -1], seconds=360)
    add_gold(1, first=2001)
    update_project(actor=CONSOLE, slug="p", gold_rate=1)
    for _ in range(3):
        work(ann, [1, -1], seconds=360)
    taken = next_work(actor=ann, slug="p")
    CLOCK.wait(minutes=12)
    exclude_labels(actor=CONSOLE, slug="p", annotator="ann")
    submit_review(actor=ann, assignment_id=taken.id, labels=plain_labels([1, -1]), time=Clock("a", 720_000, 360_000))
    import_lines([line(50, reviews=[{"annotator": "ann", "source": "human", "ratings": [-1], "elapsed_ms": 10**7}])])
    row = paid()["ann"]
    counts = [row[name] for name in ("reviews", "gold_reviews", "screening_reviews", "late_reviews", "ratings")]
    assert counts == ["5", "1", "1", "1", "10"]
    assert (row["elapsed_hours"], row["active_hours"]) == ("1.0000", "0.5000")
    assert AuditEvent.objects.filter(action="export.hours").count() == 1


def test_a_ruling_does_not_count_the_labels_that_it_accepts_again(ann):
    review = work(ann, [-1])
    accept_review(
        actor=make_member("rev", role="reviewer"), slug="p", solution=review.solution.digest, review_id=review.pk
    )
    assert [paid()["rev"][name] for name in ("reviews", "rulings", "ratings", "active_hours")] == ["0", "1", "0", ""]
    assert figures.get_labelling(**ASK).first_errors == {0: 1}


def test_carried_ratings_are_neither_new_work_nor_speed():
    import_lines([line(1, steps=["The same opening.", "The same again.", ending]) for ending in ("One.", "Two.")])
    make_round(2)
    ann = make_member()
    work(ann, [1, 1, -1], seconds=10)
    work(ann, [1, 1, -1], seconds=30)
    [person] = figures.list_people(**ASK)
    assert (person.effort.ratings, person.effort.carried, person.effort.seconds_a_rating) == (4, 2, 20)


def test_periods_that_follow_each_other_pay_each_review_once(ann):
    CLOCK.now = MARCH_1 - timedelta(seconds=60, microseconds=1)
    work(ann, [-1])
    work(ann, [1, -1])
    assert paid(until=date(2024, 2, 29))["ann"]["ratings"] == "1"
    assert paid(since=date(2024, 3, 1), until=date.max)["ann"]["ratings"] == "2"
    with pytest.raises(InvalidInput, match="Swap the dates"):
        Period(date(2024, 3, 2), date(2024, 3, 1))


def test_someone_who_left_is_still_paid_and_a_name_is_no_formula(ann):
    work(make_member("@SUM"), [-1]).project.memberships.all().delete()
    assert list(paid()) == ["'@SUM"]
    assert [(person.effort.name, person.quality) for person in figures.list_people(**ASK)] == [("@SUM", None)]


def test_time_left_follows_the_pace_and_the_order_of_rounds(ann):
    for _ in range(4):
        project = work(ann, [-1], seconds=1800).project
    Review.objects.update(finished_at=timezone.now() - timedelta(days=2))
    import_lines([line(n, score=0.5) for n in range(20, 22)])
    make_round(2)

    def left():
        found = figures.list_forecasts(actor=CONSOLE, slug="p")
        return [(entry.number, entry.hours_left, entry.days_left and round(entry.days_left, 1)) for entry in found]

    assert left() == [(1, 3, 3), (2, 1, 4)]
    project.rounds.filter(number=2).update(priority=1)
    assert left() == [(2, 1, 1), (1, 3, 4)]
    project.rounds.filter(number=2).update(state="paused")
    assert left() == [(2, 1, None), (1, 3, 3)]


def test_own_figures_move_for_hidden_gold_as_for_work_until_midnight(ann):
    bob = make_member("bob")
    work(bob, [-1])
    review = work(ann, [-1], quality_control=True)
    solution = Solution.objects.get(pk=review.solution_id)
    gold = GoldItem.objects.create(project=solution.project, solution=solution, accepted=[0])
    Assignment.objects.filter(annotator=ann).update(gold=gold, purpose="hidden_gold")

    def own(user):
        ask = ASK | {"actor": user}
        return figures.get_own_figures(**ask), figures.get_own_days(**ask)

    assert own(ann) == own(bob)
    assert own(ann)[0].reviews == 1
    solution.project.memberships.update(measured_since=MARCH_1 - timedelta(days=9))
    Review.objects.update(finished_at=timezone.now() - timedelta(days=1))
    assert (own(ann)[0].gold_right, own(bob)[0].gold_answered) == (1, 0)
