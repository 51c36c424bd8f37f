"""The README's picture: a demo solution, at the step where it goes wrong. Run by scripts/screenshot."""

import sys

from tests.browser.chromium import labelling_page, own_site
from tests.browser.desk import Desk

OPENING = "The integrand is a product"
KEYS = "211"


def main(path):
    with own_site("--demo") as (cli, browser):
        cli("select", "--project", "demo", "--size", 200, "--per-problem", 200, "--strategy", "random", "--seed", 1)
        size = {"viewport": {"width": 1180, "height": 520}, "device_scale_factor": 2}
        desk = Desk(labelling_page(cli, browser, "annotator", "demo", **size))
        while not desk.current.text_content().count(OPENING):
            desk.press("3", "Enter")
            desk.expect_step(0)
        desk.press(*KEYS)
        desk.expect_state("Saved")
        desk.page.screenshot(path=path)


if __name__ == "__main__":
    main(sys.argv[1])
