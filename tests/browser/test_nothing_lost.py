import re

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotation.api import rates
from annotation.core.buckets import Buckets
from annotation.core.labels import plain_labels
from annotation.models import Assignment, LabelRevision, Project, Review
from annotation.services.labelling.reviews import submit_review
from tests.browser.checks import stored, stored_labels
from tests.browser.desk import Desk
from tests.factories import label_next, make_member
from tests.outages import failing_writes
from tests.startup.sites import free_port, web_server

WRITES = re.compile("/api/v1/|/submit/")


@pytest.fixture(autouse=True)
def _requests_may_fail(expected_errors):
    expected_errors += ["net::ERR_", "status of 400", "status of 401", "status of 409"]


def cut(page):
    page.route(WRITES, lambda route: route.abort())


def test_reload_resumes_at_the_same_step(desk):
    desk.press("1", "2")
    desk.open().expect_step(2)
    desk.press("3", "Enter")
    desk.expect_problem(2)
    assert stored() == [[1, 0, -1]]


def test_labelling_goes_on_offline_and_arrives_once(desk):
    desk.page.context.set_offline(True)
    desk.press("1", "2")
    desk.expect_step(2)
    desk.press("3", "Enter", "Backspace")
    desk.expect_state("Not sent yet")
    expect(desk.page.get_by_text("The server cannot be reached.")).to_be_visible()
    assert stored() == []
    desk.page.context.set_offline(False)
    desk.expect_problem(2)
    expect(desk.page.get_by_text("The server cannot be reached.")).to_be_hidden()
    assert stored() == [[1, 0, -1]]
    assert not LabelRevision.objects.exists()


def test_labels_refused_by_a_failing_database_are_kept_and_sent_again(desk, expected_errors):
    expected_errors += ["status of 503", "status of 507"]
    with failing_writes("annotation_review", "disk_full"):
        desk.press("1", "2")
        expect(desk.page.get_by_text("The server is out of space.")).to_be_visible()
    with failing_writes("annotation_review", "admin_shutdown"):
        desk.press("3", "Enter")
        expect(desk.page.get_by_text("The server cannot be reached.")).to_be_visible()
    desk.expect_problem(2)
    assert stored() == [[1, 0, -1]]


def test_labels_refused_by_the_rate_limit_are_kept_and_sent_again(desk, ann, settings, expected_errors, monkeypatch):
    expected_errors.append("status of 429")
    monkeypatch.setattr(rates, "_users", Buckets(clock=lambda: 0))
    settings.API_RATE = 1
    desk.press("1")
    desk.expect_state("Saved")
    desk.press("2")
    desk.expect_state("Not sent yet")
    assert stored() == [[1]]
    settings.API_RATE = 0
    desk.expect_state("Saved")
    assert stored() == [[1, 0]]


@pytest.mark.parametrize(("keys", "problem", "ratings"), [(["1", "2"], 1, [1, 0]), (["3", "Enter"], 2, [-1])])
def test_closed_tab_is_sent_by_the_next(desk, keys, problem, ratings):
    cut(desk.page)
    desk.press(*keys)
    desk.expect_state("Not sent yet")
    later = Desk(desk.page.context.new_page())
    desk.page.close()
    later.open().expect_problem(problem)
    later.expect_state("Saved")
    assert stored() == [ratings]


def test_write_whose_reply_was_lost_is_no_conflict_after_a_reload(desk):
    def lose_reply(route):
        if len(route.request.post_data_json["labels"]) == 1:
            route.fetch()
        route.abort()

    desk.page.route(WRITES, lose_reply)
    desk.press("1")
    desk.expect_state("Not sent yet")
    desk.press("2")
    assert stored() == [[1]]
    later = Desk(desk.page.context.new_page())
    desk.page.close()
    later.open().expect_state("Saved")
    assert stored() == [[1, 0]]


def test_page_rendered_just_before_a_save_arrived_shows_that_save(desk):
    stale = desk.page.request.get("/p/p/label/")
    desk.press("1")
    desk.expect_state("Saved")
    desk.page.route("**/label/", lambda route: route.fulfill(response=stale))
    desk.open().expect_step(1)
    desk.press("2")
    desk.expect_state("Saved")
    assert stored() == [[1, 0]]


def test_server_killed_in_mid_solution_loses_nothing(open_browser, ann):
    port = free_port()
    with web_server(port):
        desk = Desk(open_browser(ann, base_url=f"http://localhost:{port}")).open()
        desk.press("1")
        desk.expect_state("Saved")
    desk.press("2", "3", "Enter")
    desk.expect_state("Not sent yet")
    with web_server(port):
        desk.expect_problem(2)
    assert stored() == [[1, 0, -1]]


def sign_in(page, user):
    user.set_password("long enough to pass")
    user.save()
    page.get_by_label("Name").fill(user.username)
    page.get_by_label("Password").fill("long enough to pass")
    page.get_by_role("button", name="Sign in").click()


def test_ratings_wait_for_their_owner_to_sign_in_again(desk, ann):
    page = desk.page
    Session.objects.all().delete()
    desk.press("1", "2")
    page.get_by_role("link", name="sign in again").click()
    sign_in(page, make_member("bob"))
    desk.expect_problem(2)
    desk.expect_state("Saved")
    assert (desk.shown(), stored()) == ([None], [])

    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in/")
    page.goto("/p/p/label/")
    sign_in(page, ann)
    desk.expect_step(2)
    desk.expect_state("Saved")
    assert stored() == [[1, 0]]


@pytest.mark.parametrize(("choice", "kept"), [("Use the saved ratings", [1, 1]), ("Keep this tab’s ratings", [0])])
def test_second_tab_asks_before_it_overwrites(desk, choice, kept):
    other = Desk(desk.page.context.new_page()).open()
    desk.press("1", "1")
    desk.expect_state("Saved")
    other.press("2")
    expect(other.page.locator("#conflict [data-theirs]")).to_have_text("Step 1 positiveStep 2 positive")
    other.press("Enter", "Escape", "1")
    assert stored() == [[1, 1]]
    other.page.get_by_role("button", name=choice).click()
    other.expect_state("Saved")
    other.expect_step(len(kept))
    other.press("3", "Enter")
    other.expect_problem(2)
    assert stored() == [[*kept, -1]]


def test_refused_ratings_are_shown_until_discarded(desk, ann):
    submit_review(actor=ann, assignment_id=Assignment.objects.get().pk, labels=plain_labels([-1]))
    desk.press("2")
    desk.expect_state("Not saved")
    desk.open().expect_problem(2)
    expect(desk.page.locator("#refusals")).to_contain_text("already submitted")
    expect(desk.page.locator("#refusals .ratings")).to_have_text("Step 1 neutral")
    desk.page.get_by_role("button", name="Discard them").click()
    desk.expect_state("Saved")
    assert stored() == [[-1]]


def test_work_on_a_lease_that_was_handed_on_is_kept(desk):
    cut(desk.page)
    desk.press("2", "3", "Enter")
    desk.expect_state("Not sent yet")
    Assignment.objects.update(expires_at=timezone.now())
    label_next(make_member("bob"), [-1])
    later = Desk(desk.page.context.new_page())
    desk.page.close()
    later.open().expect_problem(2)
    later.expect_state("Saved")
    assert stored() == [[-1], [0, -1]]
    assert Review.objects.get(annotator="ann").late
    later.expect_text("Your review of “What is $1 + 1$?” is late.")


def test_change_of_protocol_holds_from_the_next_solution(desk):
    Project.objects.update(mode="every_step")
    desk.press("3", "Enter")
    desk.expect_problem(2)
    desk.press("3", "1", "1", "1", "Enter")
    desk.expect_problem(3)
    assert stored() == [[-1], [-1, 1, 1, 1]]


def test_half_written_text_outlasts_connection_tab_and_sign_in(desk, ann):
    cut(desk.page)
    desk.press("3", "w")
    desk.type("Half a st")
    desk.press("Escape", "c")
    desk.type("Half a cri")
    desk.press("Escape", "r", "Tab")
    desk.type("Half a rea")
    later = Desk(desk.page.context.new_page())
    desk.page.close()
    Session.objects.all().delete()
    later.page.goto("/p/p/label/")
    sign_in(later.page, ann)
    for field, text in {"#write": "Half a st", "#critique": "Half a cri", "#reason": "Half a rea"}.items():
        expect(later.page.locator(field)).to_have_value(text)
    later.expect_state("Saved")
    assert stored_labels("critique", "text") == [("Half a cri", None), ("", "Half a st")]


def test_browser_without_storage_still_saves_and_warns_when_it_cannot(open_browser, ann):
    page = open_browser(ann)
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})")
    desk = Desk(page).open()
    cut(page)
    desk.press("1")
    expect(page.get_by_text("This browser cannot store your ratings.")).to_be_visible()
    page.unroute(WRITES)
    desk.expect_state("Saved")
    assert stored() == [[1]]
