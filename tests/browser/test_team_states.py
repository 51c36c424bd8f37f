from playwright.sync_api import expect

from annotation.models import Membership, Review
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import send_back
from annotation.services.labelling.queue import next_work, skip_work
from annotation.services.projects.settings import update_project
from tests.browser.checks import MARKUP, faults_in_both_themes, stored
from tests.browser.labelling_page import LabellingPage
from tests.factories import make_member, make_queue
from tests.gold import add_gold


def test_practice_is_explained_and_failed_screening_is_said(open_browser):
    make_queue(1, screening=True, screening_items=1, gold_rate=0)
    add_gold(1)
    add_gold(1, first=2001, practice=True, explanation=f"It is $x$. {MARKUP}")
    tab = LabellingPage(open_browser(make_member())).open()
    page = tab.page
    tab.expect_text("Practice.")
    tab.press("3", "Enter")
    expect(page.locator(".feedback")).to_contain_text("Not quite. The first error is in step 2.")
    expect(page.locator(".feedback")).to_contain_text(MARKUP)
    expect(page.locator(".feedback .katex")).to_be_visible()
    assert tab.shown() == ["negative", None]
    assert faults_in_both_themes(page) == []
    page.reload()
    expect(page.locator(".feedback")).to_contain_text("Not quite. The first error is in step 2.")
    assert tab.shown() == ["negative", None]
    tab.press("Enter")
    tab.expect_text("Screening. Item 1 of 1.")
    assert page.url.endswith("/p/p/label/")
    tab.press("3", "Enter")
    tab.expect_text("You did not pass the screening")
    assert faults_in_both_themes(page) == []


def test_passing_the_screening_is_said(open_browser):
    make_queue(1, screening=True, screening_items=1, gold_rate=0)
    add_gold(1)
    tab = LabellingPage(open_browser(make_member())).open()
    tab.press("1", "3", "Enter")
    tab.expect_text("You have passed the screening")
    tab.expect_problem(1)


def test_changed_guidelines_and_a_pause_are_met_after_enter(tab):
    update_project(actor=CONSOLE, slug="p", guidelines=f"Mind $z$. {MARKUP}")
    tab.press("3", "Enter")
    expect(tab.page.locator(".new-guidelines .katex")).to_be_visible()
    expect(tab.page.locator(".new-guidelines")).to_contain_text(MARKUP)
    tab.press("Enter")
    assert faults_in_both_themes(tab.page) == []
    assert Membership.objects.get().guidelines_seen == 0
    tab.press("Control+Enter")
    tab.expect_state("Saved")
    Membership.objects.update(paused=True)
    tab.press("3", "Enter")
    tab.expect_text("is paused")
    Membership.objects.update(paused=False)
    tab.press("Enter")
    tab.expect_problem(3)
    assert stored() == [[-1], [-1]]


def test_sent_back_review_shows_the_comment_and_is_submitted_anew(tab):
    tab.press("3", "Enter")
    tab.expect_problem(2)
    review, reviewer = Review.objects.get(), make_member("rev", role="reviewer")
    send_back(actor=reviewer, slug="p", solution=review.solution.digest, review_id=review.pk, comment=MARKUP)
    tab.press("3", "Enter")
    expect(tab.page.locator(".sent-back .prose")).to_have_text(MARKUP)
    assert faults_in_both_themes(tab.page) == []
    tab.press("ArrowUp", "1", "3", "Enter")
    tab.expect_problem(3)
    assert stored() == [[1, -1], [-1]]


def test_a_solution_that_someone_else_lets_go_comes_by_itself(open_browser):
    make_queue(1)
    bob = make_member("bob")
    held = next_work(actor=bob, slug="p")
    page = open_browser(make_member())
    page.clock.install()
    tab = LabellingPage(page).open()
    tab.expect_text("The rest is with someone else")
    skip_work(actor=bob, assignment_id=held.id)
    page.clock.fast_forward(20_000)
    tab.expect_problem(1)


def test_first_visit_shows_the_guidelines_beside_the_first_step(tab):
    expect(tab.page.locator(".first-visit")).to_be_in_viewport()
    expect(tab.current).to_be_in_viewport(ratio=1)
    tab.press("3", "Enter")
    tab.expect_problem(2)
    expect(tab.page.locator(".first-visit")).to_have_count(0)


def test_a_pause_is_not_taken_for_a_lost_sign_in(tab, expected_errors):
    expected_errors.append("403")
    tab.press("n")
    tab.expect_problem(2)
    Membership.objects.update(paused=True)
    tab.press("b")
    tab.expect_text("is paused")
