from playwright.sync_api import expect

from annotation.models import Review, RoundItem
from tests.browser.checks import MARKUP, serious_faults, stored_labels
from tests.browser.labelling_page import LabellingPage
from tests.factories import import_lines, line, make_member, make_queue


def test_only_the_asked_steps_take_a_key_and_any_other_can_be_rated(open_browser, expected_errors):
    expected_errors.append("ERR_INTERNET_DISCONNECTED")
    make_queue(1, step_count=6)
    RoundItem.objects.update(preset=[0, None, 0, 0, None, 0])
    tab = LabellingPage(open_browser(make_member())).open()
    tab.expect_step(1)
    expect(tab.step(0)).to_contain_text("Not asked")
    assert tab.shown() == [None, None]
    tab.press("1", "ArrowUp")
    tab.expect_step(1)
    tab.press("Shift+ArrowDown")
    tab.expect_step(2)
    tab.press("ArrowDown")
    tab.expect_step(4)
    tab.expect_state("Saved")
    tab.page.reload()
    tab.expect_step(4)
    tab.press("1")
    assert tab.shown() == [None, "positive", None, None, "positive", None]
    tab.step(3).click()
    tab.press("3")
    assert tab.shown() == [None, "positive", None, "negative"]
    tab.page.context.set_offline(True)
    tab.press("Backspace", "Enter")
    tab.page.context.set_offline(False)
    tab.expect_text("Nothing left to label")
    own = [(1, 1, None), (4, 1, None)]
    assert stored_labels("position", "rating", "source") == sorted(own + [(at, 0, "model") for at in (0, 2, 3, 5)])

    tab.page.goto(f"/p/p/label/{Review.objects.get().assignment_id}/")
    tab.step(2).click()
    tab.press("3", "Enter")
    tab.expect_text("Your review is changed.")
    assert stored_labels("rating", "source") == [(0, "model"), (1, None), (-1, None)]


def test_one_key_accepts_the_suggestion_of_the_current_step(open_browser):
    make_queue(1, step_count=4, suggest=True, blind_share=0)
    RoundItem.objects.update(suggested=[1, 1, -1, 1])
    judged = {"source": "model", "ratings": [1, 1, -1], "details": [{}, {}, {"critique": MARKUP}]}
    import_lines([line(step_count=4, reviews=[judged])])
    tab = LabellingPage(open_browser(make_member())).open()
    tab.page.get_by_role("button", name="Accept").dblclick()
    tab.expect_step(1)
    tab.expect_state("Saved")
    tab.page.reload()
    tab.expect_step(1)
    tab.press("Space")
    expect(tab.page.locator(".suggestion:visible")).to_contain_text(MARKUP)
    assert serious_faults(tab.page) == []
    tab.press("Space", "Space", "Enter")
    tab.expect_text("Nothing left to label")
    assert stored_labels("rating", "assisted", "critique")[3:] == [(1, True, ""), (1, True, ""), (-1, True, "")]
