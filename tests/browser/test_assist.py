from playwright.sync_api import expect

from annotation.models import Job
from annotation.tasks.runner import run_job
from tests.browser.checks import serious_faults
from tests.campaigns import make_pool, run_to_the_end
from tests.concurrency import at_once
from tests.factories import make_member


def test_an_admin_estimates_the_work_and_follows_a_campaign_to_its_certificate(open_browser):
    true = make_pool(50)
    page = open_browser(make_member("boss", role="admin"))
    page.goto("/p/p/assist/")
    page.get_by_label("Maximum error").fill("0.2")
    page.get_by_role("button", name="Estimate the work").click()
    page.wait_for_url("**/jobs/*/")
    at_once(run_job, [Job.objects.get().pk])
    page.get_by_role("link", name="See the plot").click()
    expect(page.get_by_role("heading", name="Expected work against error")).to_be_visible()
    assert serious_faults(page) == []

    page.get_by_role("button", name="Start the campaign").dblclick()
    expect(page.get_by_text("about to pick its first round")).to_be_visible()
    run_to_the_end([make_member()], true)

    expect(page.locator("#certificate")).to_contain_text("With 95% confidence, at most")
    expect(page.locator("#certificate")).to_contain_text("by campaign 1")
    assert serious_faults(page) == []
    page.goto("/p/p/panel/")
    expect(page.get_by_role("row").filter(has_text="judge-0")).to_contain_text("%")
    page.get_by_role("link", name="Open panel-").click()
    expect(page.get_by_text("of judge-0, judge-1, judge-2, fitted")).to_be_visible()
