"""The time and memory of a campaign's advances on a large pool, beside those of importing it. Linux only.

    python -m bench.assist.speed [--solutions N]

The pool has solutions of 10 steps on average, with the scores of four PRMs and the reviews of four judges. Each row is
a real `labelapp` command, with the start of Python and of Postgres. People's labels arrive as imports.
"""

import argparse
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np

from tests.processes import Cli


def records(count: int, labelled: range | None = None) -> Iterator[dict[str, Any]]:
    """The pool with its votes or, for the `labelled` solutions, with a person's review."""
    for index in range(count) if labelled is None else labelled:
        random = np.random.default_rng(index)
        negative = random.random(random.integers(4, 17)) < 0.08
        record: dict[str, Any] = {
            "problem": f"Problem {index // 8}.",
            "steps": [f"Step {position} of solution {index}." for position in range(len(negative))],
        }
        if labelled is None:
            passing = 1 / (1 + np.exp(random.normal(np.where(negative, 1, -2.5), 2, (8, len(negative)))))
            record["scores"] = {f"prm-{n}": {"steps": passing[n].round(3).tolist()} for n in range(4)}
            votes = {f"judge-{n}": np.where(passing[n] < 0.5, -1, 1).tolist() for n in range(4, 8)}
            record["reviews"] = [{"annotator": name, "source": "model", "ratings": own} for name, own in votes.items()]
        else:
            ratings = np.where(negative, -1, 1).tolist()
            record["reviews"] = [{"annotator": "simulated", "source": "human", "ratings": ratings}]
        yield record


def measure(cli: Cli, title: str, *arguments: Any) -> float:
    began = time.monotonic()
    process = cli.popen(*arguments, "--project", "p", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{title} failed.")
    seconds = time.monotonic() - began
    print(f"| {title} | {seconds:.1f} s | {usage.ru_maxrss / 1024:,.0f} MB |", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--solutions", type=int, default=75_000)
    count = parser.parse_args().solutions
    with TemporaryDirectory() as folder:
        cli, file = Cli(Path(folder) / "home"), Path(folder) / "pool.jsonl"

        def write(labelled: range | None = None) -> Path:
            with file.open("wb") as lines:
                lines.writelines(msgspec.json.encode(record) + b"\n" for record in records(count, labelled))
            return file

        print("| Work | Time | Memory |\n|---|--:|--:|")
        importing = measure(cli, "Import the pool", "import", write(), "--grader", "exact")
        cli("import", write(range(count // 3)), "--project", "p", timeout=600)
        measure(
            cli, "Start with a third labelled: refit, pick, and store the panel", "assist", "start", "--max-error", 0.01
        )
        cli("assist", "stop", "--project", "p")
        cli("assist", "start", "--max-error", 0.01, "--project", "p", timeout=600)
        advancing = measure(cli, "Advance: refit and plan", "assist", "advance")
        cli("assist", "stop", "--project", "p")
        cli("import", write(range(count // 3, 2 * count // 3)), "--project", "p", timeout=600)
        measure(cli, "Certify, and store the panel's labels of a third", "assist", "start", "--max-error", 0.5)
        print(f"An advance takes {advancing / importing:.2f} of the import's time.")


if __name__ == "__main__":
    main()
