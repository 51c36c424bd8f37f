"""Typed text is never dropped without the person's say, and prose is never taken for keys."""

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment, Review
from tests.browser.checks import PHONE, faults_in_both_themes, stored, stored_labels
from tests.browser.desk import Desk
from tests.factories import import_lines, line, make_member, make_project, make_queue, make_round

OWN = line(1)["steps"]


@pytest.fixture
def lock_assignment(open_browser):
    def lock_assignment(device=None, **settings):
        make_queue(2, **settings)
        return Desk(open_browser(make_member(), **(device or {}))).open()

    return lock_assignment


def explain(desk):
    desk.press("3", "c")
    desk.type("Not so.")
    desk.press("Escape", "w")
    desk.type("But so.")
    desk.press("Escape")


def test_text_that_a_change_takes_off_is_kept_and_comes_back(desk):
    desk.press("1")
    explain(desk)
    for taking_off in (["ArrowUp", "2"], ["Backspace"], ["ArrowUp", "ArrowUp", "3", "ArrowUp", "1"]):
        desk.open().press(*taking_off)
        desk.expect_kept("Not so.", "But so.")
        desk.open().expect_kept("Not so.", "But so.")
        desk.step(1).click()
        desk.press("3")
        desk.expect_kept()
        expect(desk.page.locator("#critique")).to_have_value("Not so.")
    desk.press("Enter")
    desk.expect_problem(2)
    assert stored_labels("critique", "text") == [("", None), ("Not so.", None), ("", "But so.")]


def test_undone_text_is_redone_put_back_or_discarded_by_touch(lock_assignment):
    desk = lock_assignment(PHONE)
    page = desk.page
    desk.tap("Negative", "Add a critique")
    desk.type("Not so.")
    desk.tap("Undo", "Redo")
    expect(page.locator("#critique")).to_have_value("Not so.")
    desk.tap("Undo")
    page.locator("#critique").tap()
    desk.type("Otherwise.")
    assert faults_in_both_themes(page) == []
    desk.tap("Put back")
    desk.expect_kept("Otherwise.")
    desk.tap("Discard")
    desk.open().expect_kept()
    desk.expect_state("Saved")
    assert stored_labels("critique") == [("Not so.",)]


def test_changes_to_a_reopened_review_are_not_left_without_a_word(desk):
    page = desk.page
    desk.press("3", "Enter")
    desk.expect_problem(2)
    desk.press("b")
    desk.expect_problem(1)
    desk.expect_state("Saved")
    desk.press("c")
    desk.type("Not so.")
    desk.press("Escape", "h")
    desk.expect_text("are not submitted.")
    desk.open().expect_text("are not submitted.")
    page.get_by_role("link", name="Go back to them").click()
    expect(page.locator("#critique")).to_have_value("Not so.")
    desk.press("b")
    desk.expect_text("What you typed is kept with it")
    desk.expect_problem(2)
    expect(page.locator("#held")).to_be_hidden()
    desk.press("b")
    desk.expect_kept("Not so.")
    page.get_by_role("button", name="Put back").click()
    desk.press("Control+Enter")
    desk.expect_problem(2)
    assert stored_labels("critique") == [("Not so.",)]


def test_text_that_a_correction_of_another_solution_takes_off_is_kept(open_browser):
    make_project()
    import_lines([line(steps=["One.", f"So $\\boxed{{{n}}}$."], score=1 / n, step_count=2) for n in (3, 4)])
    make_round(2)
    desk = Desk(open_browser(make_member())).open()
    desk.press("1", "3", "Enter")
    desk.expect_text("Same problem as before.")
    explain(desk)
    desk.expect_state("Saved")
    desk.press("b")
    desk.expect_text("You submitted this review.")
    desk.expect_state("Saved")
    desk.press("ArrowUp", "ArrowUp", "3", "Enter")
    desk.expect_text("Same problem as before.")
    assert desk.shown() == ["negative"]
    desk.expect_kept("Not so.", "But so.")


def test_text_that_loses_a_conflict_is_kept(desk, expected_errors):
    expected_errors.append("status of 409")
    other = Desk(desk.page.context.new_page()).open()
    explain(desk)
    desk.expect_state("Saved")
    other.press("1")
    other.page.get_by_role("button", name="Keep this tab’s ratings").click()
    other.expect_kept("Not so.", "But so.")


def test_a_report_that_was_typed_and_not_sent_is_shown_and_outlasts_the_submit(desk):
    desk.press("r", "Tab")
    desk.type("Unclear.")
    desk.press("Escape")
    desk.expect_kept("Unclear.")
    desk.press("3", "Enter")
    desk.expect_problem(2)
    desk.expect_kept()
    desk.press("b")
    desk.expect_kept("Unclear.")


def test_editing_a_written_step_keeps_those_written_after_it(lock_assignment):
    desk = lock_assignment(mode="candidates")
    desk.press("3")
    for text in ("One.", "Two.", "So $\\boxed{2}$."):
        desk.press("w")
        desk.type(text)
        desk.press("Control+Enter")
        desk.expect_text("No further step is on offer.")
    desk.step(0).click()
    desk.press("w", "Control+a", "Delete")
    desk.type("First.")
    desk.press("Control+Enter")
    desk.expect_kept()
    desk.expect_text("No further step is on offer.")
    desk.press("Enter")
    desk.expect_problem(2)
    assert [text for [text] in stored_labels("text")] == [OWN[0], "First.", "Two.", "So $\\boxed{2}$."]


def test_a_required_critique_takes_what_is_typed_next(lock_assignment):
    desk = lock_assignment(critique="required")
    desk.press("3")
    desk.type("2 is not right")
    desk.press("Control+Enter")
    desk.expect_problem(2)
    assert stored_labels("critique") == [("2 is not right",)]
    desk.press("3", "Escape", "n")
    expect(desk.page.locator(".nothing-left")).to_be_visible()


def test_prose_goes_to_the_required_field_while_a_kind_of_error_is_still_due(lock_assignment):
    desk = lock_assignment(critique="required", error_kind="required")
    desk.press("3")
    desk.type("not right")
    desk.press("Escape", "4", "Enter")
    desk.expect_problem(2)
    assert stored_labels("error_kind", "critique") == [("Calculation", "not right")]


@pytest.mark.parametrize("mode", ["first_error", "candidates"])
def test_what_is_typed_after_a_w_that_came_too_early_is_kept_for_its_step(lock_assignment, mode):
    desk = lock_assignment(mode=mode)
    desk.press("w")
    desk.type("not right: 1 + 1 = 2")
    desk.press("Escape", "3")
    if mode == "candidates":
        desk.page.get_by_role("button", name="Put back").click()
    expect(desk.page.locator("#write")).to_have_value("not right: 1 + 1 = 2")
    assert Assignment.objects.get().state == "open"


def test_keys_rest_after_a_w_where_the_project_takes_no_corrections(lock_assignment):
    desk = lock_assignment(correction="off")
    desk.press("w")
    desk.type("not right: 1 + 1 = 2")
    desk.expect_text("This project takes no corrections.")
    desk.press("Escape", "3", "Enter")
    desk.expect_problem(2)
    assert stored() == [[-1]]


@pytest.mark.parametrize("settings", [{"correction": "required"}, {"mode": "candidates"}])
def test_the_wrong_step_unchanged_is_no_correction(lock_assignment, settings):
    desk = lock_assignment(**settings)
    desk.press("3", "Escape", "e", "Space", "Control+Enter")
    desk.expect_text("unchanged. Mend")
    expect(desk.page.locator("#write")).to_be_focused()
    assert not Review.objects.exclude(finish_reason=None).exists()
