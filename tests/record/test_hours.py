from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.vocabulary import SourceFilter
from annotation.core.worktime import Spent, spans_of
from annotation.models import Review
from tests.factories import export_lines, make_queue
from tests.record.people import P, Person

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann(clock):
    make_queue(4, step_count=8)
    return Person("ann")


@pytest.fixture
def boss(ann):
    return Person("boss", "admin")


def time(seconds, clock="tab", **more):
    return {"clock": clock, "elapsed_ms": seconds * 1000, "active_ms": seconds * 1000, **more}


def timed(ratings, seconds):
    spent = {"elapsed_ms": seconds * 1000, "active_ms": seconds * 1000}
    return [{"position": position, "rating": rating, **spent} for position, rating in enumerate(ratings)]


def test_time_on_ratings_that_are_taken_off_counts(ann, boss, clock):
    work = ann.take()
    for step in range(3):
        clock.wait(seconds=4)
        ann.send("put", work, f"steps/{step}", rating=1, elapsed_ms=4000, active_ms=4000)
    clock.wait(seconds=2)
    ann.send("put", work, "steps/0", rating=-1, elapsed_ms=6000, active_ms=6000)
    ann.send("post", work, "submit", ratings=[-1])
    assert boss.seconds() == (14, 14)
    assert export_lines()[0]["reviews"][0]["elapsed_ms"] == 14_000


@pytest.mark.parametrize(("call", "body"), [("submit", {"ratings": [], "finish_reason": "give_up"}), ("skip", {})])
def test_a_give_up_and_a_skip_count_once_however_often_they_are_sent(ann, boss, clock, call, body):
    work = ann.take()
    for _ in range(2):
        clock.wait(seconds=21)
        ann.send("post", work, call, **body, time=time(21))
    assert boss.seconds() == (21, 21)


def test_a_revision_adds_elapsed_time_with_its_active_time(ann, boss, clock):
    work = ann.take()
    clock.wait(seconds=20)
    ann.send("post", work, "submit", labels=timed([1, -1], 10))
    clock.wait(minutes=5)
    ann.send("put", work, "review", labels=timed([1, 1, -1], 12))
    assert boss.seconds() == (36, 36)


def test_a_review_that_is_sent_back_is_paid_once_and_leaves_the_earlier_period_as_it_was(ann, boss, clock):
    work = ann.take()
    clock.wait(minutes=2)
    ann.send("post", work, "submit", labels=timed([1, -1], 60))
    clock.wait(days=1)
    before = boss.hours_file(until="2024-03-01")
    boss.send_back(work)
    assert boss.hours_file(until="2024-03-01") == before
    ann.take()
    clock.wait(minutes=1)
    ann.send("post", work, "submit", labels=timed([1, 1, -1], 60))
    assert (boss.hours_file(until="2024-03-01"), boss.seconds(since="2024-03-02")) == (before, (60, 60))
    [person] = (person["effort"] for person in boss.get("dashboard/")["people"])
    assert (person["reviews"], person["ratings"]) == (1, 3)


def test_no_claim_is_believed_beyond_the_servers_clock_not_even_when_it_is_sent_again_later(ann, boss, clock):
    work = ann.take()
    clock.wait(seconds=3)
    labels = [{"position": position, "rating": 1, "active_ms": 3_600_000} for position in range(8)]
    ann.send("post", work, "submit", labels=labels)
    second = ann.take()
    clock.wait(seconds=2)
    ann.send("put", second, "time", time=time(9000))
    clock.wait(hours=9)
    ann.send("post", work, "submit", labels=labels)
    ann.send("put", second, "time", time=time(9000))
    assert boss.seconds() == (5, 5)


def test_two_tabs_are_not_paid_for_the_same_minute(ann, boss, clock):
    work = ann.take()
    clock.wait(minutes=1)
    for tab in ("one", "two"):
        ann.send("put", work, "time", time=time(60, tab))
    assert boss.seconds() == (60, 60)


def test_a_slow_request_takes_no_time_from_the_next(ann, boss, clock):
    work = ann.take()
    clock.wait(seconds=19)
    ann.send("put", work, "time", time=time(10))
    clock.wait(seconds=1)
    ann.send("put", work, "time", time=time(20))
    assert boss.seconds() == (20, 20)


def test_a_tab_left_open_overnight_gives_one_lease_of_elapsed_time_at_most(ann, boss, clock):
    work = ann.take()
    clock.wait(hours=9)
    ann.send("put", work, "time", time=time(9 * 3600, active_ms=90_000))
    assert boss.seconds() == (3690, 90)


@pytest.mark.parametrize(
    ("exported", "on_each_day"), [(False, [(120, 120), (180, 180)]), (True, [(None, None), (300, 300)])]
)
def test_work_across_midnight_is_on_both_days_unless_the_first_was_exported(ann, boss, clock, exported, on_each_day):
    clock.now = datetime(2024, 3, 1, 23, 58, tzinfo=UTC)
    work = ann.take()
    clock.wait(minutes=5)
    if exported:
        boss.hours_file(until="2024-03-01")
    ann.send("post", work, "submit", ratings=[-1], time=time(300))
    assert [boss.seconds(until="2024-03-01"), boss.seconds(since="2024-03-02")] == on_each_day


def test_time_that_a_closed_tab_sends_the_next_day_is_on_its_own_day(ann, boss, clock):
    work = ann.take()
    clock.wait(days=1, minutes=1)
    ann.send("put", work, "time", time=time(60, ago_ms=86_400_000))
    assert (boss.seconds(until="2024-03-01"), boss.seconds(since="2024-03-02")) == ((60, 60), (None, None))


def test_a_review_that_can_only_be_looked_at_takes_no_time(ann, boss, clock):
    work = ann.label([-1])
    clock.wait(days=8)
    ann.send("put", work, "time", time=time(60))
    assert boss.seconds() == (0, None)


def test_withdrawing_a_ruling_changes_no_past_period(ann, boss, clock):
    ruling = f"{P}adjudication/{ann.label([-1])['solution']}/ruling/"
    boss.api.put(ruling, {"ratings": [1, -1]})
    clock.wait(days=1)
    before = boss.hours_file(until="2024-03-01")
    assert boss.api.delete(ruling).status_code == 204
    assert b"boss,0,0,0,0,1," in before == boss.hours_file(until="2024-03-01")


def test_a_models_review_is_marked_and_is_nobodys_work(ann, boss, clock):
    work = ann.take()
    clock.wait(minutes=1)
    for _ in range(2):
        ann.send("post", work, "submit", ratings=[-1], source="model")
    ann.send("put", work, "review", ratings=[1, -1])
    assert export_lines()[0]["reviews"][0]["source"] == "model"
    assert (boss.get("progress/")["reviews"], boss.seconds()) == ({"human": 0, "model": 1}, (None, None))
    assert (export_lines("trl"), len(export_lines("trl", source=SourceFilter.ALL))) == ([], 1)


milliseconds = st.integers(0, 3 * 86_400_000)


@given(
    milliseconds, st.none() | milliseconds, milliseconds, st.lists(milliseconds, max_size=6), st.integers(0, 86_400_000)
)
def test_spans_fill_only_free_time_and_lie_within_their_days(elapsed, active, room, edges, offset):
    start, tick = datetime(2024, 3, 9, tzinfo=UTC) + timedelta(milliseconds=offset), timedelta(milliseconds=1)
    moments = [start + edge * tick for edge in sorted(edges)]
    booked, until = list(zip(moments[::2], moments[1::2], strict=False)), start + room * tick
    spans = spans_of(Spent(elapsed, active), start=start, until=until, booked=booked, first_open_day=date.min)
    fits = min(elapsed, room - sum((min(end, until) - min(began, until)) // tick for began, end in booked))
    assert sum(span.elapsed_ms for span in spans) == fits
    assert sum(span.active_ms or 0 for span in spans) == min(active or 0, fits)
    for span in spans:
        began = span.ended_at - span.elapsed_ms * tick
        assert start <= began < span.ended_at <= until
        assert began.date() == span.day == (span.ended_at - tick).date()
        assert all(end <= began or span.ended_at <= other or other == end for other, end in booked)


def test_time_from_an_offline_tab_is_paid_after_other_work_was_booked(clock):
    make_queue(2)
    ann, boss = Person("ann"), Person("boss", "admin")
    first = ann.take()
    clock.wait(days=1)
    ann.send("post", first, "submit", ratings=[-1], time=time(60, "phone"))
    ann.send("put", first, "time", time=time(1200, "laptop", ago_ms=86_400_000 - 1_200_000))
    assert boss.seconds() == (1260, 1260)


def test_a_paused_person_books_no_further_hours(clock):
    make_queue(1)
    ann, boss = Person("ann"), Person("boss", "admin")
    work = ann.label([-1])
    boss.api.patch(P + "members/ann/", {"paused": True})
    clock.wait(hours=8)
    ann.api.put(f"/api/v1/assignments/{work['id']}/time/", {"time": time(8 * 3600)})
    assert boss.seconds()[0] == 0


def test_an_untimed_client_is_paid_only_while_its_lease_is_open(clock):
    make_queue(1)
    ann, bob, boss = Person("ann"), Person("bob"), Person("boss", "admin")
    work = ann.take()
    clock.wait(hours=2)
    bob.label([-1])
    for step in range(3):
        ann.send("put", work, f"steps/{step}", rating=1)
        clock.wait(hours=2)
    assert boss.seconds()[0] == 3600


def test_a_model_that_saves_step_by_step_is_not_paid(clock):
    make_queue(1)
    bot, boss = Person("ann"), Person("boss", "admin")
    work = bot.take()
    clock.wait(minutes=10)
    bot.send("put", work, "steps/0", rating=-1, source="model")
    bot.send("post", work, "submit")
    assert Review.objects.get().source == "model"
    assert boss.seconds() == (None, None)
