import pytest
from playwright.sync_api import expect

from annotation.models import Problem, Review
from annotation.services.labelling.candidate_steps import store_candidates
from tests.browser.checks import MARKUP, faults_in_both_themes, stored_labels
from tests.browser.labelling_page import LabellingPage
from tests.factories import line, make_member, make_queue

OWN = line(1)["steps"]


@pytest.fixture
def open_tab(open_browser):
    def open_tab(**settings):
        make_queue(2, mode="candidates", **settings)
        problem = Problem.objects.get(text=line(1)["problem"]).pk
        store_candidates(problem, [], [MARKUP], "test")
        store_candidates(problem, [MARKUP], ["Then $b$."], "test")
        return LabellingPage(open_browser(make_member())).open()

    return open_tab


def test_path_goes_through_chosen_and_written_steps(open_tab):
    tab = open_tab()
    page = tab.page
    expect(page.locator(".choice .prose").last).to_have_text(MARKUP)
    tab.press("1", "Enter", "1", "ArrowDown", "Enter")
    expect(page.locator(".choice .source")).to_have_text("Then $b$.")
    tab.press("3", "4", "w")
    tab.type("So $c$")
    assert faults_in_both_themes(page) == []
    tab.open().expect_step(1)
    expect(page.locator(".preview .katex")).to_be_visible()
    tab.press("w", ".", "Control+Enter")
    tab.expect_text("There are no more candidates.")
    expect(tab.step(1).locator("> .prose .katex")).to_be_visible()
    tab.press("Enter")
    tab.expect_text("The solution may go on.")
    tab.press("Enter")
    tab.expect_problem(2)
    assert stored_labels("text", "rating", "chosen", "written", "error_kind") == [
        (OWN[0], 1, False, False, ""),
        (MARKUP, 1, True, False, ""),
        ("Then $b$.", -1, False, False, "Calculation"),
        ("So $c$.", None, False, True, ""),
    ]
    assert Review.objects.get().finish_reason == "solution"


def test_next_candidates_are_there_before_they_are_needed(open_tab, expected_errors):
    expected_errors.append("net::ERR_")
    tab = open_tab()
    # Otherwise the reply to this first load may pass for that to the next.
    tab.page.goto("about:blank")
    with tab.page.expect_response(lambda reply: OWN[0] in (reply.request.post_data or "")) as fetched:
        tab.open()
    fetched.value.finished()
    tab.page.context.set_offline(True)
    tab.press("1", "3", "Enter")
    expect(tab.page.locator(".choice .source")).to_have_text(OWN[1])


def test_path_that_ends_in_an_answer_is_submitted_at_once(open_tab):
    tab = open_tab()
    tab.press("1", "3", "Enter")
    for text in OWN[1:]:
        expect(tab.page.locator(".choice .source")).to_have_text(text)
        tab.press("1")
    tab.expect_text("There are no more candidates.")
    tab.press("Enter")
    tab.expect_problem(2)
    assert Review.objects.get().finish_reason == "solution"


def test_another_way_on_takes_off_what_followed(open_tab):
    tab = open_tab()
    tab.press("1", "2", "Enter")
    tab.expect_choices(1)
    tab.press("1")
    tab.expect_step(2)
    tab.step(0).click()
    tab.press("ArrowDown", "Enter")
    expect(tab.page.locator(".choice .source")).to_have_text("Then $b$.")
    tab.press("Enter")
    tab.expect_text("The solution may go on.")
    tab.press("Backspace")
    tab.expect_step(2)
    tab.expect_state("Saved")
    assert stored_labels("text", "chosen") == [(OWN[0], True), (MARKUP, False), (OWN[1], True)]
