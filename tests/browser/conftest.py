"""Real Chromium against the live server. A test fails on a console error, a CSP violation or an outside request."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import FOR_TESTS, launch
from tests.browser.labelling_page import LabellingPage
from tests.browser.profiles import Profiles
from tests.factories import make_member, make_queue

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser(django_db_setup):
    """For this folder only: Playwright keeps an event loop running, which other tests must not meet."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield launch(playwright, *FOR_TESTS)
        connections.close_all()


@pytest.fixture
def expected_errors():
    """A test adds a part of each console error that it provokes, such as "409"."""
    return []


@pytest.fixture(scope="package")
def profiles(browser):
    return Profiles(browser)


@pytest.fixture
def open_browser(profiles, live_server, transactional_db, expected_errors):
    """`open_browser(user, **context_options)` gives a page in a browser of its own, signed in if a user is given."""
    faults = []

    def note_request(request):
        url = urlsplit(request.url)
        if url.scheme not in ("data", "blob") and url.hostname != "localhost":
            faults.append(f"request to {request.url}")

    listeners = {
        # Chromium reports each violation of the Content-Security-Policy as a console error.
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "weberror": lambda error: faults.append(str(error.error)),
        "request": note_request,
    }

    def open_browser(user=None, **options):
        # Without a GPU, drawing a running job's pulse takes the processor from the job.
        context = stack.enter_context(profiles.borrow(live_server.url, reduced_motion="reduce", **options))
        for event, listener in listeners.items():
            context.on(event, listener)
            stack.callback(context.remove_listener, event, listener)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        return context.new_page()

    with ExitStack() as stack:
        yield open_browser
    assert [fault for fault in faults if not any(part in fault for part in expected_errors)] == []


@pytest.fixture
def ann(transactional_db):
    """An annotator with three solutions of four steps waiting."""
    make_queue(3, step_count=4)
    return make_member("ann")


@pytest.fixture
def tab(open_browser, ann):
    return LabellingPage(open_browser(ann)).open()
