import pytest
from playwright.sync_api import expect

from annotation.models import Problem, Review
from annotation.services.labelling.candidate_steps import store_candidates
from tests.browser.checks import MARKUP, faults_in_both_themes, stored_labels
from tests.browser.desk import Desk
from tests.factories import line, make_member, make_queue

OWN = line(1)["steps"]


@pytest.fixture
def lock_assignment(open_browser):
    def lock_assignment(**settings):
        make_queue(2, mode="candidates", **settings)
        problem = Problem.objects.get(text=line(1)["problem"]).pk
        store_candidates(problem, [], [MARKUP], "test")
        store_candidates(problem, [MARKUP], ["Then $b$."], "test")
        return Desk(open_browser(make_member())).open()

    return lock_assignment


def test_path_goes_through_chosen_and_written_steps(lock_assignment):
    desk = lock_assignment()
    page = desk.page
    expect(page.locator(".choice .prose").last).to_have_text(MARKUP)
    desk.press("1", "Enter", "1", "ArrowDown", "Enter")
    expect(page.locator(".choice .source")).to_have_text("Then $b$.")
    desk.press("3", "4", "w")
    desk.type("So $c$")
    assert faults_in_both_themes(page) == []
    desk.open().expect_step(1)
    expect(page.locator(".preview .katex")).to_be_visible()
    desk.press("w", ".", "Control+Enter")
    desk.expect_text("No further step is on offer.")
    expect(desk.step(1).locator("> .prose .katex")).to_be_visible()
    desk.press("Enter")
    desk.expect_text("The solution may go on.")
    desk.press("Enter")
    desk.expect_problem(2)
    assert stored_labels("text", "rating", "chosen", "written", "error_kind") == [
        (OWN[0], 1, False, False, ""),
        (MARKUP, 1, True, False, ""),
        ("Then $b$.", -1, False, False, "Calculation"),
        ("So $c$.", None, False, True, ""),
    ]
    assert Review.objects.get().finish_reason == "solution"


def test_next_candidates_are_there_before_they_are_needed(lock_assignment, expected_errors):
    expected_errors.append("net::ERR_")
    desk = lock_assignment()
    # Otherwise the reply to this first load may pass for that to the next.
    desk.page.goto("about:blank")
    with desk.page.expect_response(lambda reply: OWN[0] in (reply.request.post_data or "")) as fetched:
        desk.open()
    fetched.value.finished()
    desk.page.context.set_offline(True)
    desk.press("1", "3", "Enter")
    expect(desk.page.locator(".choice .source")).to_have_text(OWN[1])


def test_path_that_ends_in_an_answer_is_submitted_at_once(lock_assignment):
    desk = lock_assignment()
    desk.press("1", "3", "Enter")
    for text in OWN[1:]:
        expect(desk.page.locator(".choice .source")).to_have_text(text)
        desk.press("1")
    desk.expect_text("No further step is on offer.")
    desk.press("Enter")
    desk.expect_problem(2)
    assert Review.objects.get().finish_reason == "solution"


def test_another_way_on_takes_off_what_followed(lock_assignment):
    desk = lock_assignment()
    desk.press("1", "2", "Enter")
    desk.expect_choices(1)
    desk.press("1")
    desk.expect_step(2)
    desk.step(0).click()
    desk.press("ArrowDown", "Enter")
    expect(desk.page.locator(".choice .source")).to_have_text("Then $b$.")
    desk.press("Enter")
    desk.expect_text("The solution may go on.")
    desk.press("Backspace")
    desk.expect_step(2)
    desk.expect_state("Saved")
    assert stored_labels("text", "chosen") == [(OWN[0], True), (MARKUP, False), (OWN[1], True)]


def test_all_negative_ends_as_an_error_once_explained(lock_assignment):
    desk = lock_assignment(error_kind="required")
    desk.press("3", "4", "3", "Enter")
    desk.expect_text("Name the kind of error in candidate B.")
    desk.press("5", "Enter", "Enter")
    desk.expect_problem(2)
    assert stored_labels("error_kind") == [("Calculation",), ("Logic",)]
    assert Review.objects.get().finish_reason == "found_error"
