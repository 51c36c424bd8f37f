from playwright.sync_api import expect

from annotation.models import Job
from annotation.tasks.runner import run_job
from tests.browser.checks import serious_faults
from tests.factories import make_member, make_queue
from tests.model_server import KEY, ModelServer


def finish_job(page):
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    run_job(Job.objects.latest("pk").pk)


def test_an_admin_samples_solutions_and_steps(open_browser):
    make_queue(2)
    page = open_browser(make_member("boss", role="admin"))
    page.goto("/p/p/generate/")
    expect(page.get_by_text("No generator is registered")).to_be_visible()
    with ModelServer() as server:
        server.register()
        page.reload()
        page.get_by_label("Prompt", exact=True).fill("No place <b>here</b>.")
        page.get_by_role("button", name="Generate").click()
        expect(page.get_by_text("The prompt has no {problem}")).to_be_visible()
        page.get_by_label("Prompt", exact=True).fill("Use \\boxed{}.\n{problem}")
        page.get_by_label("Request budget").fill("5")
        page.get_by_role("button", name="Generate").click()
        finish_job(page)
        page.get_by_role("link", name="Generate the rest").click()
        assert serious_faults(page) == []
        assert KEY not in page.content()
        page.get_by_role("button", name="Generate").click()
        finish_job(page)
        expect(page.get_by_text("on top of 5")).to_be_visible()
        assert len(server.bodies) == 8

        page.goto("/p/p/generate/steps/")
        page.get_by_role("button", name="Sample now").click()
        finish_job(page)
        page.get_by_role("link", name="Back to candidate steps").click()
        page.get_by_role("button", name="Keep steps ready").click()
        expect(page.get_by_role("heading", name="served keeps steps ready")).to_be_visible()
        assert serious_faults(page) == []
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Those so far stay on offer")).to_be_visible()
