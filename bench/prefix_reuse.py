"""How many ratings the 100 most convincing wrong solutions take, with and without the reuse of prefixes.

    python bench/prefix_reuse.py [--pool FILE] [--size N]

One simulated annotator labels the round over REST. The pool has no step labels, so two rules stand in for the truth.
Both give the same rating to the same prefix, as a consistent person would.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import httpx

from tests.processes import Cli
from tests.startup.sites import up

POOL = Path(__file__).resolve().parents[2] / "shared/data/pools/llama_math500_n16.jsonl"
# Each takes a step's PRM score, and says whether the step is negative. The last step always is: its answer is wrong.
RULES: dict[str, Callable[[float], bool]] = {
    "error in the last step": lambda score: False,
    "error at the first score under 0.98": lambda score: score < 0.98,
}


def label_round(client: httpx.Client, slug: str, scores: dict[tuple[str, ...], float], rule: str) -> tuple[int, int]:
    """The solutions served, and the ratings asked for."""
    served = asked = 0
    while (reply := client.post(f"projects/{slug}/next/").raise_for_status()).status_code == 200:
        work = reply.json()
        ratings, steps = work["ratings"], work["steps"]
        while -1 not in ratings:
            prefix = (work["problem"]["text"], *steps[: len(ratings) + 1])
            ratings.append(-1 if len(ratings) + 1 == len(steps) or RULES[rule](scores[prefix]) else 1)
            asked += 1
        client.post(f"assignments/{work['id']}/submit/", json={"ratings": ratings}).raise_for_status()
        served += 1
    return served, asked


def prefix_scores(native: str) -> dict[tuple[str, ...], float]:
    scores: dict[tuple[str, ...], float] = {}
    for row in map(json.loads, native.splitlines()):
        for index, score in enumerate(row["scores"]["imported"]["steps"]):
            scores.setdefault((row["problem"], *row["steps"][: index + 1]), score)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pool", type=Path, default=POOL, help="A file whose solutions have step scores.")
    parser.add_argument("--size", type=int, default=100)
    options = parser.parse_args()
    plan = ("--size", options.size, "--per-problem", options.size, "--right-share", 0, "--control", 0)

    rows = []
    with tempfile.TemporaryDirectory(prefix="labelapp-bench-") as folder:
        cli = Cli(Path(folder) / "home")
        for name in ("DATABASE_URL", "REDIS_URL", "LABELAPP_URL"):
            cli.env.pop(name, None)
        with redirect_stdout(StringIO()), up(cli) as site:
            for number, (rule, reuse) in enumerate((rule, reuse) for rule in RULES for reuse in (False, True)):
                slug = f"run{number}"
                cli("import", options.pool, "--project", slug)
                cli("select", "--project", slug, *plan)
                scores = prefix_scores(cli("export", "--project", slug, "--format", "native").stdout)
                token = cli.json("user", "add", "simulated", "--project", slug, "--role", "admin")["token"]
                address, headers = site.client.base_url.join("/api/v1/"), {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=address, headers=headers, trust_env=False) as client:
                    client.patch(f"projects/{slug}/", json={"reuse_prefixes": reuse}).raise_for_status()
                    rows.append((rule, "on" if reuse else "off", *label_round(client, slug, scores, rule)))
    print(f"{'truth':<38}{'reuse':>6}{'solutions':>11}{'ratings':>9}")
    for rule, reuse, served, asked in rows:
        print(f"{rule:<38}{reuse:>6}{served:>11}{asked:>9}")


if __name__ == "__main__":
    main()
