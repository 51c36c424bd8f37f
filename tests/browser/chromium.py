"""The system's Chromium, for tests, benchmarks and the screenshot."""

import shutil
import sys
import tempfile
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.processes import Cli
from tests.startup.sites import up

# The headless shell draws the same pages with half the work, since it builds no window around them.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FRUGAL = ["--disable-gpu", "--in-process-gpu", "--disable-software-rasterizer", "--disable-smooth-scrolling"]
# For many short visits: pages share a process, which spends no time on optimising its scripts.
FOR_TESTS = ["--process-per-site", "--js-flags=--no-opt --no-maglev --single-threaded --no-flush-bytecode"]


def launch(playwright, *flags):
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert program, "Chromium is not on PATH. ./scripts/test installs it."
    return playwright.chromium.launch(executable_path=program, args=[*_FRUGAL, *flags])


@contextmanager
def own_site(*options):
    """Gives the command and a browser for a `labelapp up` on a throw-away home, whatever the shell has set."""
    with tempfile.TemporaryDirectory(prefix="labelapp-site-") as folder, sync_playwright() as playwright:
        cli = Cli(Path(folder) / "home")
        for name in ("DATABASE_URL", "REDIS_URL", "LABELAPP_URL"):
            cli.env.pop(name, None)
        with redirect_stdout(StringIO()), up(cli, *options), redirect_stdout(sys.__stdout__):
            yield cli, launch(playwright)


def labelling_page(cli, browser, name, slug, **options):
    """The labelling page of a new annotator, who signs in by their link."""
    link = cli.json("user", "add", name, "--project", slug, "--role", "annotator")["login_url"]
    page = browser.new_page(**options)
    page.goto(link)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    page.goto(f"{link.split('/sign-in/')[0]}/p/{slug}/label/")
    page.wait_for_selector('[aria-current="step"]')
    return page
