from playwright.sync_api import expect

from tests.browser.checks import serious_faults
from tests.factories import api_client, finished_job, import_lines, line, make_member


def test_an_admin_evaluates_sends_suspects_to_a_round_and_downloads_the_report(open_browser, worker):
    import_lines([line(n, says=says, score=says / 99) for n in range(10) for says in (2 * n, 50)], split="test")
    import_lines([line(n, says=2 * n, score=0.1) for n in (20, 21)])
    boss = make_member("boss", role="admin")
    page = open_browser(boss)

    def run(title):
        page.goto("/p/p/evaluation/")
        page.get_by_role("link", name=title).click()
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_role("link", name="See the result").click(timeout=60_000)

    run("Best of N")
    expect(page.get_by_role("img", name="Best of N")).to_be_visible()
    assert serious_faults(page) == []
    run("Right answer, wrong reasoning")
    page.get_by_role("button", name="Send these to a round").click()
    expect(page.get_by_role("cell", name="chosen")).to_have_count(2)

    page.goto("/p/p/evaluation/")
    page.get_by_role("button", name="Write the report").click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("link", name="Download the report").click(timeout=60_000)
    assert "picks a correct one" in download.value.path().read_text()

    client = api_client(boss)
    job = finished_job(client, client.post("/api/v1/projects/p/evaluations/best-of-n/", {"n": [1]}))
    assert job["result"]["accuracy"]["prm"] == {"1": 0.5}
