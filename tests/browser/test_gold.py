from playwright.sync_api import expect

from annotation.models import GoldItem
from tests.browser.checks import serious_faults
from tests.factories import label_next, make_member, make_queue
from tests.gold import RIGHT


def test_a_reviewer_makes_gold_changes_it_and_retires_it(open_browser):
    make_queue(1)
    solution = label_next(make_member(), RIGHT).solution
    page = open_browser(make_member("rev", role="reviewer"))
    page.goto(f"/p/p/gold/{solution}/")
    expect(page.locator(".gold-step .katex").first).to_be_visible()
    expect(page.get_by_label("Step 2")).to_be_checked()
    assert serious_faults(page) == []
    page.get_by_label("Step 2").uncheck()
    page.get_by_label("Explanation").fill("<b>Either</b> will do.")
    page.get_by_role("button", name="Make gold").click()
    expect(page.get_by_role("alert")).to_contain_text("No answer is accepted")
    page.get_by_label("Step 3").check()
    page.get_by_label("No error").check()
    page.get_by_role("button", name="Make gold").click()
    expect(page.get_by_role("cell", name="no error, step 3")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_role("link", name="1 retired")).to_be_visible()
    stored = GoldItem.objects.values_list("accepted", "explanation", "retired").get()
    assert stored == ([-1, 2], "<b>Either</b> will do.", True)
