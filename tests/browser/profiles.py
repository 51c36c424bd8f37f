"""Browser contexts that one test leaves to the next, emptied. Starting a new one takes more work than most tests do."""

from collections import defaultdict
from contextlib import contextmanager


class Profiles:
    def __init__(self, browser):
        self._browser = browser
        # Each context's first page, by its options. It stays open, and keeps the site's process and compiled scripts.
        self._spare = defaultdict(list)

    @contextmanager
    def borrow(self, site, **options):
        """Gives a context without cookies or stored data. Routes and scripts belong on its pages, which are closed."""
        spare = self._spare[repr(options)]
        first = spare.pop() if spare else self._make(site, options)
        context = first.context
        yield context
        # Playwright's clock cannot be taken out again, and another site's storage is out of reach.
        if "base_url" in options or first.evaluate("'__pwClock' in window"):
            context.close()
            return
        # What a page sends as it closes must not reach the next test's database.
        context.set_offline(True)
        for page in context.pages[1:]:
            # Unlike closing, leaving waits until the page has stored its last.
            page.goto("about:blank")
            page.close()
        first.evaluate("localStorage.clear()")
        context.clear_cookies()
        context.set_offline(False)
        spare.append(first)

    def _make(self, site, options):
        context = self._browser.new_context(**{"base_url": site, **options})
        context.set_default_timeout(15_000)
        first = context.new_page()
        first.route("**/*", lambda route: route.fulfill(content_type="text/html", body="<!doctype html>"))
        first.goto(site)
        first.unroute_all()
        return first
