"""The share of formulas in the public samples that real Chromium typesets.

    python bench/typesetting.py [--data FOLDER] [--show]

A formula that the scanner overlooked could not fail, so LaTeX left outside any formula is counted as well.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from annotation.web.markup import answer_to_html, text_to_html
from tests.browser.chromium import launch

ROOT = Path(__file__).resolve().parents[1]
COUNT = """async (html) => {
  const { typeset } = await import("/js/math/typeset.js");
  const result = { formulas: 0, failed: [], overlooked: [] };
  for (const text of html) {
    const box = document.createElement("div");
    box.innerHTML = text;
    typeset(box);
    for (const formula of box.querySelectorAll(".math")) {
      result.formulas++;
      if (!formula.querySelector(".katex")) result.failed.push(`${formula.title} | ${formula.textContent}`);
    }
    box.querySelectorAll(".math, code").forEach((node) => node.replaceWith("…"));
    result.overlooked.push(...(box.textContent.match(/.{0,50}\\\\([A-Za-z]{2,}|[([]).{0,50}/g) ?? []));
  }
  return result;
}"""


def lines(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def math500(data: Path) -> Iterator[str]:
    for record in lines(data / "math500/test.jsonl"):
        yield from (text_to_html(record["problem"]), text_to_html(record["solution"]), answer_to_html(record["answer"]))


def prm800k(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("prm800k/phase*.jsonl")):
        for record in lines(path):
            yield text_to_html(record["question"]["problem"])
            for step in record["label"]["steps"]:
                for candidate in filter(None, [*(step["completions"] or []), step["human_completion"]]):
                    yield text_to_html(candidate["text"])


def processbench(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("processbench/*.json")):
        for record in json.loads(path.read_bytes()):
            yield from map(text_to_html, [record["problem"], *record["steps"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--show", action="store_true", help="list what was not typeset")
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"{options.data} does not exist. Name the folder of public samples with --data.")

    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        # The page and its scripts come straight from the checkout: no request leaves the browser.
        page.route("**/*", lambda route: route.fulfill(path=ROOT / "static" / route.request.url.split("/", 3)[3]))
        blank = '<!doctype html><script src="/vendor/katex/katex.min.js"></script>'
        page.route(re.compile("/$"), lambda route: route.fulfill(body=blank, content_type="text/html"))
        page.goto("http://localhost/")
        print(f"{'data':<14}{'formulas':>9}{'as source':>11}{'typeset':>10}{'overlooked':>12}{'typeset, of both':>18}")
        for sample in (math500, prm800k, processbench):
            result = page.evaluate(COUNT, list(sample(options.data)))
            found, failed, overlooked = result["formulas"], len(result["failed"]), len(result["overlooked"])
            print(
                f"{sample.__name__:<14}{found:>9,}{failed:>11}{1 - failed / found:>10.3%}"
                f"{overlooked:>12}{(found - failed) / (found + overlooked):>18.3%}"
            )
            if options.show:
                for text in result["failed"] + result["overlooked"]:
                    print("   ", repr(text[:240]))


if __name__ == "__main__":
    main()
