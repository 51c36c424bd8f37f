from playwright.sync_api import expect

from annotation.models import Problem, Report
from annotation.services.labelling.candidate_steps import store_candidates
from tests.browser.checks import MARKUP, PHONE, faults_in_both_themes, stored, stored_labels
from tests.browser.desk import Desk
from tests.factories import line, make_member, make_queue

OWN = line(1)["steps"]
PARTS = ("alternatives", "correction", "error_kind", "critique")


def offer(path, texts):
    store_candidates(Problem.objects.get(text=line(1)["problem"]).pk, path, texts, "test")


def test_everything_is_added_by_keyboard_and_shows_as_text(open_browser):
    make_queue(2, error_kinds=["Slip", MARKUP])
    offer(OWN[:1], ["Or $x^2$.", MARKUP])
    desk = Desk(open_browser(make_member())).open()
    page = desk.page
    desk.press("u", "1", "3", "5")
    desk.expect_text("Rate 2 alternatives")
    expect(page.locator(".ending")).to_be_focused()
    desk.press("a")
    expect(page.locator(".choice .katex")).to_be_visible()
    first, second = page.locator(".choice .source").all_text_contents()
    desk.press("2", "3", "c")
    desk.type("123 nx")
    desk.press("Escape", "e")
    desk.type(f" $y$ {MARKUP}")
    expect(page.locator(".preview .katex")).to_have_count(2)
    expect(page.locator(".preview")).to_contain_text(MARKUP)
    expect(page.locator('img[src="/x"]')).to_have_count(0)
    assert faults_in_both_themes(page) == []
    desk.press("Escape", "Backspace")
    expect(page.locator("#write")).to_have_value("")
    desk.press("Shift+Backspace", "w", "Control+Enter")
    desk.expect_problem(2)
    assert stored_labels("position", "rating", "unsure", "error_kind", "critique", "text", "written") == [
        (0, 1, True, "", "", None, False),
        (1, -1, False, MARKUP, "123 nx", None, False),
        (1, 0, False, "", "", first, False),
        (1, -1, False, "", "", second, False),
        (1, None, False, "", "", f"{OWN[1]} $y$ {MARKUP}", True),
    ]


def test_each_required_part_is_asked_for_at_its_step(open_browser):
    make_queue(2, mode="every_step", **dict.fromkeys(PARTS, "required"))
    offer([], ["Another opening."])
    desk = Desk(open_browser(make_member())).open()
    desk.press("3", "1", "1")
    desk.expect_text("Rate the alternatives to step 1 before you submit.")
    desk.press("Enter", "1")
    desk.expect_text("Name the kind of error in step 1")
    desk.press("k", "k")
    desk.expect_text("Add a critique of step 1")
    desk.press("Enter")
    desk.type("Why?")
    desk.press("Control+Enter")
    desk.expect_text("Write the correction of step 1")
    desk.type("Better.")
    desk.press("Control+Enter")
    desk.expect_problem(2)
    assert stored_labels("rating", "error_kind", "critique", "text")[:3] == [
        (-1, "Logic", "Why?", None),
        (1, "", "", "Another opening."),
        (None, "", "", "Better."),
    ]


def test_parts_that_are_off_have_no_keys(open_browser):
    make_queue(2, **dict.fromkeys(PARTS, "off"))
    offer([], ["Another opening."])
    desk = Desk(open_browser(make_member())).open()
    desk.press("3", *"4kawec")
    expect(desk.page.locator(".panel")).to_be_hidden()
    desk.press("Enter")
    desk.expect_problem(2)
    assert stored_labels("rating", "error_kind") == [(-1, "")]


def test_explanation_goes_with_its_negative(desk):
    desk.press("3", "4", "w", "a", "Escape", "ArrowUp", "1", "3", "Enter")
    desk.expect_problem(2)
    assert stored_labels("rating", "error_kind") == [(1, ""), (-1, "")]


def test_alternative_that_arrives_before_the_submit_is_asked_for(open_browser, expected_errors):
    expected_errors.append("status of 400")
    make_queue(2, alternatives="required")
    desk = Desk(open_browser(make_member())).open()
    desk.press("3")
    desk.expect_text("The first error is in step 1.")
    offer([], ["A late one."])
    desk.press("Enter")
    desk.expect_text("Not submitted. Step 1 is negative")
    desk.expect_choices(1)
    desk.press("a", "2", "Enter")
    desk.expect_problem(2)
    assert stored() == [[-1, 0]]


def test_phone_explains_and_reports_by_touch(open_browser):
    make_queue(2)
    offer([], ["Another opening."])
    desk = Desk(open_browser(make_member(), **PHONE)).open()
    page = desk.page
    for name in ("Negative", "Logic", "Rate 1 alternative", "Positive", "Unsure", "Correct it"):
        page.get_by_role("button", name=name).tap()
    desk.type("Better.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Report").tap()
    page.get_by_label("Reason").fill("Unclear.")
    for name in ("Report and go on", "Submit"):
        page.get_by_role("button", name=name).tap()
    desk.expect_problem(2)
    assert stored_labels("rating", "unsure", "error_kind") == [(-1, True, "Logic"), (1, False, ""), (None, False, "")]
    assert Report.objects.get().comment == "Unclear."
