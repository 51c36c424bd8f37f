"""The README's picture: a demo solution, at the step where it goes wrong. Run by scripts/screenshot."""

import sys

from tests.browser.chromium import labelling_page, own_site
from tests.browser.labelling_page import LabellingPage

OPENING = "The integrand is a product"
KEYS = "211"


def main(path):
    with own_site("--demo") as (cli, browser):
        cli("select", "--project", "demo", "--size", 200, "--per-problem", 200, "--strategy", "random", "--seed", 1)
        size = {"viewport": {"width": 1180, "height": 520}, "device_scale_factor": 2}
        tab = LabellingPage(labelling_page(cli, browser, "annotator", "demo", **size))
        while not tab.current.text_content().count(OPENING):
            tab.press("3", "Enter")
            tab.expect_step(0)
        tab.press(*KEYS)
        tab.expect_state("Saved")
        tab.page.screenshot(path=path)


if __name__ == "__main__":
    main(sys.argv[1])
