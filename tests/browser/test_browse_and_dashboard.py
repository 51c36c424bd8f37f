from playwright.sync_api import expect

from tests.browser.checks import serious_faults
from tests.factories import import_lines, label_next, line, make_member


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_plots_arrive_follow_the_theme_and_fit_a_phone(open_browser, ann):
    label_next(ann, [1, 0, -1])
    page = open_browser(make_member("boss", role="admin"), viewport={"width": 360, "height": 740})
    page.goto("/p/p/dashboard/")
    expect(page.locator(".plot svg")).to_have_count(3)
    expect(page.get_by_role("link", name="ann", exact=True)).to_be_visible()
    legend = page.locator(".plot svg text", has_text="neutral").first
    expect(legend).to_have_css("fill", "rgb(29, 33, 39)")
    assert legend.bounding_box()["height"] >= 9
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(legend).to_have_css("fill", "rgb(229, 231, 235)")
    assert fits(page)
    assert serious_faults(page) == []


def test_an_admin_searches_reads_a_solution_and_sends_the_finds_to_a_round(open_browser, ann):
    import_lines([line(77, score=0.01, reviews=[{"annotator": "x", "ratings": [-1]}])])
    page = open_browser(make_member("boss", role="admin"), viewport={"width": 360, "height": 740})
    page.goto("/p/p/browse/")
    page.get_by_label("Text or id").fill("77 + 77")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="1 solution", exact=True)).to_be_visible()
    assert fits(page)
    assert serious_faults(page) == []

    page.locator(".found a").click()
    expect(page.locator("#step-1")).to_contain_text("0.010")
    expect(page.locator("#step-1 .katex")).to_be_visible()
    shades = page.locator(".shade").evaluate_all("all => all.map(step => getComputedStyle(step).backgroundColor)")
    assert shades[0] != shades[1] == shades[2]
    assert fits(page)
    assert serious_faults(page) == []

    page.go_back()
    page.get_by_text("Send them to a new round").click()
    page.get_by_role("button", name="Make the round").click()
    expect(page.get_by_role("heading", name="Round 2")).to_be_visible()
