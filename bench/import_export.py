"""Time and peak memory of import, export and convert on a generated pool, at two sizes.

python bench/import_export.py [SOLUTIONS]
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

LABELAPP = Path(sys.executable).with_name("labelapp")


def write_pool(path, solutions):
    """Six solutions a problem, each with 14 scored steps and a review of 10.7 labels on average."""
    draw = random.Random(0)
    with path.open("w") as file:
        for index in range(solutions):
            n = index // 6
            ratings = [1] * 14 if draw.random() < 0.5 else [1] * draw.randrange(14) + [-1]
            says = 2 * n + (ratings[-1] < 0) * draw.randrange(1, 9)
            steps = [
                f"Taking ${draw.randrange(10**6)}$ from both sides and collecting like terms leaves $x = {n} + {k}$."
                for k in range(13)
            ]
            record = {
                "problem": f"Two equal bags hold {n} marbles each. How many marbles are there in all?",
                "answer": str(2 * n),
                "steps": [*steps, f"The answer is $\\boxed{{{says}}}$."],
                "step_scores": [round(draw.uniform(0.5, 1), 4) for _ in range(14)],
                "reviews": [{"annotator": "generated", "source": "model", "ratings": ratings}],
            }
            print(json.dumps(record), file=file)


def measure(*arguments):
    """Seconds, and the command's own peak memory in MB."""
    began, peak = time.monotonic(), 0
    process = subprocess.Popen([LABELAPP, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    # The resource usage that wait() reports would include a Postgres that the command started.
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak = int(line.split()[1]) / 1024
        time.sleep(0.05)
    if process.returncode:
        sys.exit(process.stderr.read().decode())
    return time.monotonic() - began, peak


def run(folder, solutions):
    pool, project = folder / f"{solutions}.jsonl", f"--project=pool-{solutions}"
    write_pool(pool, solutions)
    yield "import", measure("import", pool, project)
    yield "import again", measure("import", pool, project)
    for name in ("native", "prm800k", "trl"):
        yield f"export {name}", measure("export", project, f"--format={name}", "--source=all")
    yield "regrade", measure("regrade", project)
    yield "convert to trl", measure("convert", pool, "--to=trl")


def main():
    large = int(sys.argv[1]) if len(sys.argv) > 1 else 75_000
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["LABELAPP_HOME"] = str(folder / "home")
        write_pool(folder / "first.jsonl", 1)
        measure("import", folder / "first.jsonl", "--project=first")
        small = dict(run(folder, large // 5))
        print(f"{large:,} solutions, and the ratio to a fifth as many")
        for task, (seconds, peak) in run(folder, large):
            ratios = f"time x{seconds / small[task][0]:.1f}  memory x{peak / small[task][1]:.2f}"
            print(f"{task:16}{seconds:6.1f} s {peak:5.0f} MB  {ratios}", flush=True)


if __name__ == "__main__":
    main()
