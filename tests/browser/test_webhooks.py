from playwright.sync_api import expect

from annotation.services.webhooks.delivery import deliver_webhooks
from tests.browser.checks import MARKUP, serious_faults
from tests.concurrency import at_once
from tests.factories import make_member, make_project
from tests.receiver import receiver, reply  # noqa: F401


def take_workers_turn():
    # In a thread, since Playwright's event loop holds this one.
    at_once(lambda _: deliver_webhooks(), [None])


def test_an_admin_adds_tests_and_removes_an_endpoint(open_browser, receiver):  # noqa: F811
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    make_project()
    page = open_browser(make_member("boss", role="admin"))
    page.goto("/p/p/webhooks/")
    page.get_by_label("Address").fill("ftp://trainer.invalid/")
    press("Add endpoint")
    expect(page.get_by_text("is no web address")).to_be_visible()
    page.get_by_label("Address").fill(receiver.url)
    press("Add endpoint")
    secret = page.locator(".copyable code").inner_text()

    receiver.answers = [reply(500, MARKUP.encode())]
    press("Send a test")
    expect(page.get_by_text("Not sent yet.")).to_be_visible()
    assert secret not in page.content()
    take_workers_turn()
    assert receiver.received[0].verify(secret)["type"] == "webhook.test"
    # The log refreshes itself.
    page.get_by_text("1 attempt. The receiver answered 500").click()
    expect(page.get_by_text(MARKUP)).to_be_visible()
    assert serious_faults(page) == []

    page.get_by_text("rotate the secret or remove").click()
    press("Rotate the secret")
    new_secret = page.locator(".copyable code").inner_text()
    press("Resend")
    expect(page.get_by_text("under the same id")).to_be_visible()
    take_workers_turn()
    assert new_secret != secret
    assert receiver.received[1].verify(new_secret) == receiver.received[0].verify(secret)

    press("Disable")
    press("Enable")
    expect(page.get_by_text("The endpoint is enabled.")).to_be_visible()
    page.get_by_text("rotate the secret or remove").click()
    press("Remove the endpoint")
    expect(page.get_by_role("heading", name="Add a first endpoint")).to_be_visible()
