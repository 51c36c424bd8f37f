"""A report arrives, whatever then happens to the review."""

from playwright.sync_api import expect

from annotation.models import Report, Review
from annotation.services.adjudication.reports import close_report
from tests.browser.checks import faults_in_both_themes, stored
from tests.browser.labelling_page import LabellingPage
from tests.factories import import_lines, line, make_member, make_project, make_round


def reports():
    return list(Report.objects.order_by("pk").values_list("kind", "comment", "state"))


def report(tab, reason):
    tab.press("r", "ArrowDown", "Tab")
    tab.type(reason)
    tab.press("Control+Enter")


def test_report_stands_after_a_skip_and_is_withdrawn_after_a_reload(tab):
    tab.press("r", "ArrowDown", "Control+Enter")
    expect(tab.page.get_by_label("Reason")).to_be_focused()
    tab.type("It is 3.")
    tab.press("Control+Enter", "n")
    tab.expect_problem(2)
    assert reports() == [("wrong_reference", "It is 3.", "open")]
    tab.press("b")
    tab.expect_problem(1)
    tab.open().expect_text("Report attached")
    tab.press("r")
    assert faults_in_both_themes(tab.page) == []
    tab.page.get_by_role("button", name="Withdraw the report").click()
    tab.expect_state("Saved")
    expect(tab.page.locator(".reported")).to_be_hidden()
    assert reports() == [("wrong_reference", "It is 3.", "withdrawn")]


def test_a_report_that_a_reviewer_has_decided_on_is_not_shown_as_withdrawn(tab, expected_errors):
    expected_errors.append("409")
    report(tab, "It is 3.")
    tab.expect_text("Report attached")
    close_report(actor=make_member("rita", role="reviewer"), slug="p", report_id=Report.objects.get().pk)
    tab.press("r")
    tab.page.get_by_role("button", name="Withdraw the report").click()
    tab.expect_text("was not withdrawn. A reviewer has already decided on this report.")
    tab.expect_text("Report attached")
    tab.expect_state("Saved")
    assert reports() == [("wrong_reference", "It is 3.", "closed")]


def test_report_is_not_called_saved_before_it_is_and_outlasts_its_tab(tab, expected_errors):
    expected_errors.append("net::ERR_")
    tab.press("3", "Enter")
    tab.expect_problem(2)
    tab.press("b")
    tab.expect_problem(1)
    tab.expect_state("Saved")
    tab.page.route("**/reports/", lambda route: route.abort())
    report(tab, "It is 3.")
    tab.expect_state("Not sent yet")
    tab.expect_text("Report not sent")
    later = LabellingPage(tab.page.context.new_page())
    tab.page.close()
    assert reports() == []
    later.open().expect_state("Saved")
    assert reports() == [("wrong_reference", "It is 3.", "open")]


def test_a_report_and_a_give_up_keep_their_own_texts(tab):
    report(tab, "It is 3.")
    tab.press("2", "x")
    tab.type("Too hard.")
    tab.press("Control+Enter")
    tab.expect_problem(2)
    assert reports() == [("wrong_reference", "It is 3.", "open")]
    assert (stored(), Review.objects.get().comment) == ([[0]], "Too hard.")


def test_ending_at_a_bad_problem_makes_one_report_and_holds_its_other_solutions_back(open_browser):
    make_project()
    import_lines([line(says=3, score=0.9), line(says=4, score=0.8)])
    make_round(2)
    tab = LabellingPage(open_browser(make_member())).open()
    tab.press("r", "Tab")
    tab.type("No question.")
    tab.page.get_by_role("button", name="Report and end here").click()
    tab.expect_text("waits until a reviewer decides")
    tab.press("b")
    tab.expect_text("You ended this as a bad problem.")
    tab.press("Enter")
    tab.expect_text("Your review is as it was.")
    assert reports() == [("bad_problem", "No question.", "open")]
    assert Review.objects.get().finish_reason == "bad_problem"
