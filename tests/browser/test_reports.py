"""A report arrives, whatever then happens to the review."""

from playwright.sync_api import expect

from annotation.models import Report, Review
from tests.browser.checks import faults_in_both_themes, stored
from tests.browser.desk import Desk
from tests.factories import import_lines, line, make_member, make_project, make_round


def reports():
    return list(Report.objects.order_by("pk").values_list("kind", "comment", "state"))


def report(desk, reason):
    desk.press("r", "ArrowDown", "Tab")
    desk.type(reason)
    desk.press("Control+Enter")


def test_report_stands_after_a_skip_and_is_withdrawn_after_a_reload(desk):
    desk.press("r", "ArrowDown", "Control+Enter")
    expect(desk.page.get_by_label("Reason")).to_be_focused()
    desk.type("It is 3.")
    desk.press("Control+Enter", "n")
    desk.expect_problem(2)
    assert reports() == [("wrong_reference", "It is 3.", "open")]
    desk.press("b")
    desk.expect_problem(1)
    desk.open().expect_text("Report attached")
    desk.press("r")
    assert faults_in_both_themes(desk.page) == []
    desk.page.get_by_role("button", name="Withdraw the report").click()
    desk.expect_state("Saved")
    expect(desk.page.locator(".reported")).to_be_hidden()
    assert reports() == [("wrong_reference", "It is 3.", "withdrawn")]


def test_report_is_not_called_saved_before_it_is_and_outlasts_its_tab(desk, expected_errors):
    expected_errors.append("net::ERR_")
    desk.press("3", "Enter")
    desk.expect_problem(2)
    desk.press("b")
    desk.expect_problem(1)
    desk.expect_state("Saved")
    desk.page.route("**/reports/", lambda route: route.abort())
    report(desk, "It is 3.")
    desk.expect_state("Not sent yet")
    desk.expect_text("Report not sent")
    later = Desk(desk.page.context.new_page())
    desk.page.close()
    assert reports() == []
    later.open().expect_state("Saved")
    assert reports() == [("wrong_reference", "It is 3.", "open")]


def test_a_report_and_a_give_up_keep_their_own_texts(desk):
    report(desk, "It is 3.")
    desk.press("2", "x")
    desk.type("Too hard.")
    desk.press("Control+Enter")
    desk.expect_problem(2)
    assert reports() == [("wrong_reference", "It is 3.", "open")]
    assert (stored(), Review.objects.get().comment) == ([[0]], "Too hard.")


def test_ending_at_a_bad_problem_makes_one_report_and_holds_its_other_solutions_back(open_browser):
    make_project()
    import_lines([line(says=3, score=0.9), line(says=4, score=0.8)])
    make_round(2)
    desk = Desk(open_browser(make_member())).open()
    desk.press("r", "Tab")
    desk.type("No question.")
    desk.page.get_by_role("button", name="Report and end here").click()
    desk.expect_text("waits until a reviewer decides")
    desk.press("b")
    desk.expect_text("You ended this as a bad problem.")
    desk.press("Enter")
    desk.expect_text("Your review is as it was.")
    assert reports() == [("bad_problem", "No question.", "open")]
    assert Review.objects.get().finish_reason == "bad_problem"
