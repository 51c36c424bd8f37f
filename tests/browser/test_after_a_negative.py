from playwright.sync_api import expect

from annotation.models import Problem, Report
from annotation.services.labelling.candidate_steps import store_candidates
from tests.browser.checks import MARKUP, PHONE, faults_in_both_themes, stored, stored_labels
from tests.browser.labelling_page import LabellingPage
from tests.factories import line, make_member, make_queue

OWN = line(1)["steps"]
PARTS = ("alternatives", "correction", "error_kind", "critique")


def offer(path, texts):
    store_candidates(Problem.objects.get(text=line(1)["problem"]).pk, path, texts, "test")


def test_everything_is_added_by_keyboard_and_shows_as_text(open_browser):
    make_queue(2, error_kinds=["Slip", MARKUP])
    offer(OWN[:1], ["Or $x^2$.", MARKUP])
    tab = LabellingPage(open_browser(make_member())).open()
    page = tab.page
    tab.press("u", "1", "3", "5")
    tab.expect_text("Rate 2 alternatives")
    expect(page.locator(".ending")).to_be_focused()
    tab.press("a")
    expect(page.locator(".choice .katex")).to_be_visible()
    first, second = page.locator(".choice .source").all_text_contents()
    tab.press("2", "3", "c")
    tab.type("123 nx")
    tab.press("Escape", "e")
    tab.type(f" $y$ {MARKUP}")
    expect(page.locator(".preview .katex")).to_have_count(2)
    expect(page.locator(".preview")).to_contain_text(MARKUP)
    expect(page.locator('img[src="/x"]')).to_have_count(0)
    assert faults_in_both_themes(page) == []
    tab.press("Escape", "Backspace")
    expect(page.locator("#write")).to_have_value("")
    tab.press("Shift+Backspace", "w", "Control+Enter")
    tab.expect_problem(2)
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
    tab = LabellingPage(open_browser(make_member())).open()
    tab.press("3", "1", "1")
    tab.expect_text("Rate the alternatives to step 1 before you submit.")
    tab.press("Enter", "1")
    tab.expect_text("Name the kind of error in step 1")
    tab.press("k", "k")
    tab.expect_text("Add a critique of step 1")
    tab.press("Enter")
    tab.type("Why?")
    tab.press("Control+Enter")
    tab.expect_text("Write the correction of step 1")
    tab.type("Better.")
    tab.press("Control+Enter")
    tab.expect_problem(2)
    assert stored_labels("rating", "error_kind", "critique", "text")[:3] == [
        (-1, "Logic", "Why?", None),
        (1, "", "", "Another opening."),
        (None, "", "", "Better."),
    ]


def test_parts_that_are_off_have_no_keys(open_browser):
    make_queue(2, **dict.fromkeys(PARTS, "off"))
    offer([], ["Another opening."])
    tab = LabellingPage(open_browser(make_member())).open()
    tab.press("3", *"4kawec")
    expect(tab.page.locator(".panel")).to_be_hidden()
    tab.press("Enter")
    tab.expect_problem(2)
    assert stored_labels("rating", "error_kind") == [(-1, "")]


def test_alternative_that_arrives_before_the_submit_is_asked_for(open_browser, expected_errors):
    expected_errors.append("status of 400")
    make_queue(2, alternatives="required")
    tab = LabellingPage(open_browser(make_member())).open()
    tab.press("3")
    tab.expect_text("The first error is in step 1.")
    offer([], ["A late one."])
    tab.press("Enter")
    tab.expect_text("Not submitted. Step 1 is negative")
    tab.expect_choices(1)
    tab.press("a", "2", "Enter")
    tab.expect_problem(2)
    assert stored() == [[-1, 0]]


def test_phone_explains_and_reports_by_touch(open_browser):
    make_queue(2)
    offer([], ["Another opening."])
    tab = LabellingPage(open_browser(make_member(), **PHONE)).open()
    page = tab.page
    for name in ("Negative", "Logic", "Rate 1 alternative", "Positive", "Unsure", "Correct it"):
        page.get_by_role("button", name=name).tap()
    tab.type("Better.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Report").tap()
    page.get_by_label("Reason").fill("Unclear.")
    for name in ("Report and go on", "Submit"):
        page.get_by_role("button", name=name).tap()
    tab.expect_problem(2)
    assert stored_labels("rating", "unsure", "error_kind") == [(-1, True, "Logic"), (1, False, ""), (None, False, "")]
    assert Report.objects.get().comment == "Unclear."
