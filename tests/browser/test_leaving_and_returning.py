"""Giving up, skips, carried ratings and the history."""

from playwright.sync_api import expect

from annotation.models import Assignment, LabelRevision, Review
from tests.browser.checks import faults_in_both_themes, stored, stored_labels
from tests.browser.desk import Desk
from tests.factories import import_lines, label_next, line, make_member, make_project, make_round


def reopen(desk):
    desk.expect_problem(2)
    desk.press("b")
    desk.expect_problem(1)
    desk.expect_state("Saved")


def test_a_review_that_was_submitted_again_unchanged_still_opens(desk):
    desk.press("3", "Enter")
    for _ in range(2):
        reopen(desk)
        expect(desk.page.locator(".ending")).to_contain_text("The first error is in step 1.")
        desk.press("Enter")
        desk.expect_text("Your review is as it was.")
    reopen(desk)
    desk.press("ArrowUp", "1", "3", "Enter")
    desk.expect_text("Your review is changed.")
    assert stored() == [[1, -1]]


def test_a_reopened_give_up_stays_one_until_the_person_says_otherwise(desk):
    def ending():
        return Review.objects.values_list("finish_reason", "comment").get()

    desk.press(*"1111x")
    desk.type("Too hard.")
    desk.press("Control+Enter")
    reopen(desk)
    desk.expect_text("You gave up on this solution. Too hard.")
    desk.press("Enter")
    reopen(desk)
    desk.press("ArrowUp", "3", "Enter")
    desk.expect_text("It would no longer be a give-up.")
    assert ending() == ("give_up", "Too hard.")
    desk.press("Backspace")
    desk.expect_state("Saved")
    desk.page.get_by_role("button", name="Finish it instead").click()
    desk.press("Enter")
    reopen(desk)
    assert ending() == ("solution", "")
    desk.expect_kept("Too hard.")


def test_skip_is_taken_back_by_key_and_from_the_history(desk):
    desk.press("2", "n")
    desk.expect_problem(2)
    desk.press("b")
    desk.expect_problem(1)
    assert desk.shown() == ["neutral", None]
    desk.press("n")
    desk.expect_problem(2)
    desk.press("h")
    expect(desk.page.locator(".past .katex")).to_be_visible()
    assert faults_in_both_themes(desk.page) == []
    desk.page.get_by_role("button", name="Resume").click()
    desk.expect_problem(1)
    desk.expect_step(1)


def test_submitted_review_changes_only_when_submitted_again(desk):
    desk.press("1", "3", "Enter")
    desk.expect_problem(2)
    desk.press("b")
    desk.expect_problem(1)
    desk.expect_state("Saved")
    desk.press("ArrowUp", "2")
    desk.page.reload()
    desk.expect_state("Not submitted")
    assert (desk.shown(), stored()) == (["positive", "neutral", None], [[1, -1]])
    desk.press("3", "Enter")
    desk.expect_problem(2)
    assert stored() == [[1, 0, -1]]
    assert LabelRevision.objects.get().before["rating"] == -1
    assert desk.page.url.endswith("/p/p/label/")

    desk.press("h")
    desk.page.get_by_role("link", name="Reopen").click()
    desk.expect_state("Saved")
    desk.press("Backspace", "b")
    desk.expect_problem(2)
    desk.expect_state("Saved")
    assert stored() == [[1, 0, -1]]


def test_old_review_is_only_read(open_browser, ann):
    label_next(ann, [1, -1])
    Review.objects.update(finished_at="2020-01-01T00:00Z")
    desk = Desk(open_browser(ann))
    desk.page.goto(f"/p/p/label/{Assignment.objects.get().pk}/")
    desk.expect_state("Saved")
    desk.press("ArrowUp", "1", "Backspace")
    assert desk.shown() == ["positive", "negative"]
    desk.press("Enter")
    desk.expect_problem(2)


def test_carried_ratings_are_shown_and_can_be_changed(open_browser):
    make_project()
    import_lines([line(steps=["One.", "Two.", f"So $\\boxed{{{n}}}$."], score=1 / n) for n in (3, 4)])
    make_round(2)
    desk = Desk(open_browser(make_member())).open()
    desk.press("1", "1", "3", "Enter")
    desk.expect_text("Same problem as before.")
    desk.expect_step(2)
    expect(desk.page.locator(".badge.carried")).to_have_count(2)
    desk.press("ArrowUp", "2")
    expect(desk.page.locator(".badge.carried")).to_have_count(1)
    desk.press("3", "Enter")
    desk.expect_text("Nothing left to label")
    desk.expect_text("the same step in 1 other solution of yours")
    assert stored() == [[1, 0, -1]] * 2
    assert stored_labels("carried")[3] == (True,)
