from playwright.sync_api import expect

from annotation.models import Membership, Review
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import send_back
from annotation.services.labelling.queue import next_work, skip_work
from annotation.services.projects.settings import update_project
from tests.browser.checks import MARKUP, faults_in_both_themes, stored
from tests.browser.desk import Desk
from tests.factories import make_member, make_queue
from tests.gold import add_gold


def test_practice_is_explained_and_failed_screening_is_said(open_browser):
    make_queue(1, screening=True, screening_items=1, gold_rate=0)
    add_gold(1)
    add_gold(1, first=2001, practice=True, explanation=f"It is $x$. {MARKUP}")
    desk = Desk(open_browser(make_member())).open()
    page = desk.page
    desk.expect_text("Practice.")
    desk.press("3", "Enter")
    expect(page.locator(".feedback")).to_contain_text("Not quite. The first error is in step 2.")
    expect(page.locator(".feedback")).to_contain_text(MARKUP)
    expect(page.locator(".feedback .katex")).to_be_visible()
    assert desk.shown() == ["negative", None]
    assert faults_in_both_themes(page) == []
    page.reload()
    expect(page.locator(".feedback")).to_contain_text("Not quite. The first error is in step 2.")
    assert desk.shown() == ["negative", None]
    desk.press("Enter")
    desk.expect_text("Screening. Item 1 of 1.")
    assert page.url.endswith("/p/p/label/")
    desk.press("3", "Enter")
    desk.expect_text("You did not pass the screening")
    assert faults_in_both_themes(page) == []


def test_passing_the_screening_is_said(open_browser):
    make_queue(1, screening=True, screening_items=1, gold_rate=0)
    add_gold(1)
    desk = Desk(open_browser(make_member())).open()
    desk.press("1", "3", "Enter")
    desk.expect_text("You are through the screening")
    desk.expect_problem(1)


def test_changed_guidelines_and_a_pause_are_met_after_enter(desk):
    update_project(actor=CONSOLE, slug="p", guidelines=f"Mind $z$. {MARKUP}")
    desk.press("3", "Enter")
    expect(desk.page.locator(".new-guidelines .katex")).to_be_visible()
    expect(desk.page.locator(".new-guidelines")).to_contain_text(MARKUP)
    desk.press("Enter")
    assert faults_in_both_themes(desk.page) == []
    assert Membership.objects.get().guidelines_seen == 0
    desk.press("Control+Enter")
    desk.expect_state("Saved")
    Membership.objects.update(paused=True)
    desk.press("3", "Enter")
    desk.expect_text("is paused")
    Membership.objects.update(paused=False)
    desk.press("Enter")
    desk.expect_problem(3)
    assert stored() == [[-1], [-1]]


def test_sent_back_review_shows_the_comment_and_is_submitted_anew(desk):
    desk.press("3", "Enter")
    desk.expect_problem(2)
    review, reviewer = Review.objects.get(), make_member("rev", role="reviewer")
    send_back(actor=reviewer, slug="p", solution=review.solution.digest, review_id=review.pk, comment=MARKUP)
    desk.press("3", "Enter")
    expect(desk.page.locator(".sent-back .prose")).to_have_text(MARKUP)
    assert faults_in_both_themes(desk.page) == []
    desk.press("ArrowUp", "1", "3", "Enter")
    desk.expect_problem(3)
    assert stored() == [[1, -1], [-1]]


def test_a_solution_that_someone_else_lets_go_comes_by_itself(open_browser):
    make_queue(1)
    bob = make_member("bob")
    held = next_work(actor=bob, slug="p")
    page = open_browser(make_member())
    page.clock.install()
    desk = Desk(page).open()
    desk.expect_text("The rest is with someone else")
    skip_work(actor=bob, assignment_id=held.id)
    page.clock.fast_forward(20_000)
    desk.expect_problem(1)


def test_first_visit_shows_the_guidelines_beside_the_first_step(desk):
    expect(desk.page.locator(".first-visit")).to_be_in_viewport()
    expect(desk.current).to_be_in_viewport(ratio=1)
    desk.press("3", "Enter")
    desk.expect_problem(2)
    expect(desk.page.locator(".first-visit")).to_have_count(0)


def test_a_pause_is_not_taken_for_a_lost_sign_in(desk, expected_errors):
    expected_errors.append("403")
    desk.press("n")
    desk.expect_problem(2)
    Membership.objects.update(paused=True)
    desk.press("b")
    desk.expect_text("is paused")
