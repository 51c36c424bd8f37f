"""Times picking a round, and every page that an admin can open, over HTTP on a generated pool.

    python -m bench.scale.pages [--solutions N] [--home FOLDER] [--only TEXT]

The pool is first timed without labels. Then it gets a review on 95% of its solutions, made in ten rounds by twenty
generated annotators, with gold, rulings, a second model and a teacher's labels on a tenth. A home that is given is
kept, and a second run on it times only the labelled project.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx

from annotation.core.selection import DISAGREEMENT, STRATEGIES
from bench.scale.pool import PRM800K_SOLUTIONS, write_pool
from tests.processes import ROOT, Cli
from tests.startup.sites import sign_in, up

PAGE_SECONDS, ROUND_SECONDS = 0.5, 2.0
ROUND_SIZE = 1000
_REPEATS = 3
_PATIENCE = 600


class Timing(NamedTuple):
    what: str
    first: float
    # Of the calls after the first.
    median: float
    target: float


def measure(client: httpx.Client, cli: Cli, slug: str, only: str = "") -> list[Timing]:
    """For a running site whose project holds a labelled pool. It rewrites that project: see `furnishing`."""
    command = [sys.executable, "-m", "bench.scale.furnishing", slug]
    environment = cli.env | {"DJANGO_SETTINGS_MODULE": "labelapp.settings"}
    site = json.loads(subprocess.run(command, env=environment, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    sign_in(client, site["sign_in"])
    pages = _pages(client, [address for address in site["addresses"] if only in address], site["token"])
    return [*pages, *([] if only else measure_picking(client, site["token"], slug, "labelled", rival="second"))]


def _pages(client: httpx.Client, addresses: Sequence[str], token: str) -> Iterator[Timing]:
    def get(address: str) -> tuple[float, int]:
        headers = {"Authorization": f"Bearer {token}"} if address.startswith("/api/") else {}
        began = time.perf_counter()
        status = client.get(address, headers=headers, timeout=_PATIENCE).status_code
        if status not in (200, 204, 302, 405):
            raise RuntimeError(f"{address} answered {status}.")
        return time.perf_counter() - began, status

    for address in addresses:
        first, status = get(address)
        # The others take only a POST, or send the browser on.
        if status == 200:
            later = median(get(address)[0] for _ in range(_REPEATS))
            yield Timing(re.sub("[0-9a-f]{64}", "ID", address), first, later, PAGE_SECONDS)


def measure_picking(client: httpx.Client, token: str, slug: str, state: str, rival: str = "") -> Iterator[Timing]:
    """From the request until the job is seen to be done. Each round is closed again, which frees its solutions."""
    rounds = f"/api/v1/projects/{slug}/rounds/"

    def call(method: str, address: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        return client.request(method, address, json=body, headers=headers, timeout=_PATIENCE).raise_for_status().json()

    def preview(plan: dict[str, Any]) -> float:
        began = time.perf_counter()
        call("POST", f"{rounds}preview/", plan)
        return time.perf_counter() - began

    def pick(plan: dict[str, Any]) -> float:
        began = time.perf_counter()
        address = f"/api/v1/jobs/{call('POST', rounds, plan)['job']}/"
        while (job := call("GET", address))["state"] in ("queued", "running"):
            time.sleep(0.05)
        seconds = time.perf_counter() - began
        if job["state"] != "done":
            raise RuntimeError(f"Picking by {plan} failed: {job['error']}")
        call("PATCH", f"{rounds}{job['result']['round']}/", {"state": "closed"})
        return seconds

    plans = {strategy: {"strategy": strategy} for strategy in STRATEGIES}
    if rival:
        plans["two models' disagreement"] = {"strategy": DISAGREEMENT, "rival": rival}
    for name, plan in plans.items():
        for work in (preview, pick):
            first, *later = (work({**plan, "size": ROUND_SIZE, "seed": seed}) for seed in range(1 + _REPEATS))
            yield Timing(f"{work.__name__} {ROUND_SIZE:,}, {name}, {state}", first, median(later), ROUND_SECONDS)


def table(timings: Sequence[Timing], slowest: int = 10) -> str:
    lines = []
    for title, target in (("Pages", PAGE_SECONDS), ("Picks and previews", ROUND_SECONDS)):
        if rows := sorted((row for row in timings if row.target == target), key=lambda row: -row.median):
            met, at_first = (sum(getattr(row, call) < target for row in rows) for call in ("median", "first"))
            shown = [row for place, row in enumerate(rows) if place < slowest or max(row.first, row.median) >= target]
            lines += [
                f"{title}: {met} of {len(rows)} take under {target:g} s, and {at_first} do at the first call.",
                "",
                "| The slowest | First call | Median |",
                "|---|---|---|",
                *(f"| `{row.what}` | {row.first:.2f} s | {row.median:.2f} s |" for row in shown),
                "",
            ]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--solutions", type=int, default=PRM800K_SOLUTIONS)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--only", default="", help="Times only the addresses that hold this text.")
    options = parser.parse_args()
    timings: list[Timing] = []
    with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        cli = Cli(options.home or Path(folder, "home"))
        filled = cli.home.exists()

        def load(labelled: float) -> None:
            pool = write_pool(Path(folder, "pool.jsonl"), options.solutions, labelled=labelled)
            cli("import", pool, "--project", "big", "--test-share", 0.04, timeout=None)

        with up(cli) as site:
            if not filled:
                load(labelled=0)
                token = cli.json("user", "add", "picker", "--project", "big", "--role", "admin")["token"]
                timings += measure_picking(site.client, token, "big", "no labels")
                load(labelled=1)
            timings += measure(site.client, cli, "big", options.only)
    print(table(timings))


if __name__ == "__main__":
    main()
