from playwright.sync_api import expect

from annotation.models import Job, Round
from annotation.services.access import CONSOLE
from annotation.services.autopilot import run_turn
from annotation.tasks.runner import run_job
from tests.browser.checks import MARKUP, serious_faults
from tests.concurrency import at_once
from tests.factories import import_lines, make_member
from tests.loop import label_queue, sums_pool


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def finish_the_job(page):
    page.wait_for_url("**/jobs/*/")
    at_once(run_job, [Job.objects.latest("pk").pk])


def open_as_admin(open_browser, address):
    records, errors = sums_pool(12)
    scored = (record | {"step_scores": [0.9, 0.7 + n / 200, 0.95, 1]} for n, record in enumerate(records))
    import_lines(scored, scores_as=MARKUP)
    page = open_browser(make_member("boss", role="admin"))
    page.goto(address)
    return page, errors


def test_an_admin_runs_the_autopilot_and_sees_what_a_round_found(open_browser):
    page, errors = open_as_admin(open_browser, "/p/p/autopilot/")
    page.get_by_label("Round size").fill("12")
    page.get_by_text("More settings").click()
    page.get_by_label("Control share").fill("0.9")
    page.get_by_label("Ask for approval").check()
    press(page, "Save and switch on")
    expect(page.get_by_text("add up to more than 1")).to_be_visible()
    page.get_by_label("Control share").fill("0.3")
    press(page, "Save and switch on")
    expect(page.get_by_text("The next round is due")).to_be_visible()

    run_turn(actor=CONSOLE, slug="p")
    expect(page.get_by_text(f"Picked 12 by convincing-wrong with {MARKUP}")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_role("link", name="See the round").click()
    expect(page.get_by_role("heading", name="By length")).to_be_visible()
    page.go_back()
    press(page, "Approve")
    expect(page.get_by_text("boss approved round 1")).to_be_visible()
    press(page, "Switch off")
    expect(page.get_by_text("boss switched the autopilot off")).to_be_visible()

    assert label_queue(make_member(), errors) == 12
    page.get_by_role("link", name="Round 1").first.click()
    expect(page.get_by_role("row").filter(has_text="6 of 6, too few").first).to_contain_text("convincing-wrong")
    assert serious_faults(page) == []


def test_a_previewed_round_is_the_one_that_is_picked(open_browser):
    page, _ = open_as_admin(open_browser, "/p/p/rounds/")
    page.get_by_label("Strategy").select_option("uncertain")
    press(page, "Preview")
    expect(page.get_by_role("heading", name="By difficulty")).to_be_visible()
    seed = int(page.get_by_label("Seed").input_value())
    assert (Round.objects.count(), serious_faults(page)) == (0, [])
    press(page, "Pick this round")
    finish_the_job(page)
    assert Round.objects.filter(plan__seed=seed, plan__strategy="uncertain").exists()


def test_a_teacher_labels_and_people_check_a_sample(open_browser):
    page, errors = open_as_admin(open_browser, "/p/p/synthetic/")
    press(page, "Label the train split")
    finish_the_job(page)
    page.get_by_role("link", name="See the model labels").click()
    page.get_by_label("Sample size").fill("5")
    press(page, "Send a sample to people")
    expect(page.get_by_text("A random sample of the solutions")).to_be_visible()
    checked = label_queue(make_member(), errors)
    page.goto("/p/p/synthetic/")
    expect(page.get_by_role("row").filter(has_text="Random checks")).to_contain_text(f"of {checked},")
    assert serious_faults(page) == []
    press(page, "Remove these labels")
    expect(page.get_by_text("Removed 36 model-made reviews")).to_be_visible()
