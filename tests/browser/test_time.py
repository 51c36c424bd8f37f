"""All time on a solution reaches the ledger, whatever becomes of the ratings."""

from datetime import timedelta

import pytest
from django.db.models import F, Sum

from annotation.models import Assignment, Review, TimeSpan
from tests.browser.labelling_page import LabellingPage
from tests.factories import label_next
from tests.processes import wait_for


class Timed(LabellingPage):
    """A page whose clock moves only when told, and the server's with it."""

    def __init__(self, page):
        super().__init__(page)
        self.now = 1_000_000
        page.clock.set_fixed_time(self.now)

    def spend(self, seconds):
        back = timedelta(seconds=seconds)
        Assignment.objects.update(created_at=F("created_at") - back, opened_at=F("opened_at") - back)
        TimeSpan.objects.update(ended_at=F("ended_at") - back)
        self.now += seconds
        self.page.clock.set_fixed_time(self.now)


@pytest.fixture
def timed(open_browser, ann):
    return Timed(open_browser(ann))


def booked():
    totals = TimeSpan.objects.aggregate(elapsed=Sum("elapsed_ms", default=0), active=Sum("active_ms", default=0))
    return totals["elapsed"] / 1000, totals["active"] / 1000


def expect_booked(seconds):
    wait_for(lambda: booked() == (seconds, seconds), timeout=10, what=f"{seconds} s in the ledger")


def test_ratings_that_are_taken_off_give_ups_and_skips_count(timed):
    timed.open()
    for _ in range(3):
        timed.spend(4)
        timed.press("1")
    timed.step(0).click()
    timed.press("3", "Enter")
    timed.expect_problem(2)
    assert (booked(), Review.objects.get().elapsed_ms) == ((12, 12), 12_000)
    timed.spend(1)
    timed.press("1", "x")
    timed.spend(20)
    timed.press("Control+Enter")
    timed.expect_problem(3)
    assert booked() == (33, 33)
    timed.spend(7)
    timed.press("n")
    timed.expect_text("You have skipped the rest")
    assert booked() == (40, 40)


def test_time_without_a_rating_arrives_while_reading_and_waits_for_a_later_page(timed, expected_errors):
    expected_errors.append("net::ERR_")
    timed.page.add_init_script("{ const every = setInterval; window.setInterval = (task) => every(task, 50) }")
    timed.open().spend(30)
    expect_booked(30)
    timed.page.route("**/time/", lambda route: route.abort())
    timed.spend(9)
    timed.expect_text("The server cannot be reached.")
    later = LabellingPage(timed.page.context.new_page())
    assert booked() == (30, 30)
    later.open()
    expect_booked(39)


def test_time_is_sent_as_the_page_is_left(timed):
    timed.open().spend(8)
    timed.page.goto("about:blank")
    expect_booked(8)


def test_a_reopened_review_counts_though_it_is_left_and_one_that_is_only_read_does_not(timed, ann):
    url = f"/p/p/label/{label_next(ann, [-1]).id}/"
    TimeSpan.objects.all().delete()
    for finished_at in (F("finished_at"), "2020-01-01T00:00Z"):
        Review.objects.update(finished_at=finished_at)
        timed.page.goto(url)
        timed.expect_state("Saved")
        timed.spend(5)
        timed.press("b")
        timed.expect_problem(2)
        expect_booked(5)
