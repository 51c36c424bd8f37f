"""Two Celery worker processes against one, at grading and at scoring with the built-in PRM. Linux only.

    python -m bench.scale.workers [--formulas N] [--solutions N]

Each count of workers gets a real `labelapp up` of its own, and the same jobs through the HTTP API. It needs two idle
cores, which the workers share with Postgres.
"""

import argparse
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from bench.scale.cost import Cost, measured
from bench.scale.ours import Ours
from bench.scale.pool import records
from tests.processes import Cli
from tests.startup.sites import free_port, up

SMALLER_BY = 4
# Otherwise one worker could use both cores through its numerical libraries.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), 1)


@dataclass
class Run:
    grading_seconds: float
    scoring: dict[int, Cost]
    # Of the large pool's scores, in order.
    digest: str


def formulas(count: int) -> Iterator[dict[str, Any]]:
    """Each answer differs from every other and from its reference's spelling. Every second one is right."""
    for n in range(2, count + 2):
        answer = f"x^2 + {2 * n}x + {n * n + n % 2}"
        steps = [f"Expanding gives $\\boxed{{{answer}}}$."]
        yield {"problem": f"What is the square of $x + {n}$?", "answer": f"(x + {n})^2", "steps": steps}


def import_records(site: Ours, slug: str, lines: Iterable[dict[str, Any]], **options: str) -> Any:
    file = ("pool.jsonl", b"\n".join(map(msgspec.json.encode, lines)))
    return site.job(f"projects/{slug}/imports/", files={"file": file}, data=options)


def grade(site: Ours, count: int) -> float:
    result = import_records(site, site.new_project("formulas"), formulas(count))
    if result["outcomes"] != {"correct": (count + 1) // 2, "wrong": count // 2}:
        raise RuntimeError(f"Grading gave {result['outcomes']}, where every second answer is right.")
    return float(result["grading_seconds"])


def score(site: Ours, solutions: int) -> Cost:
    slug = site.new_project(f"pool-{solutions}")
    # The exact grader, since these imports are not what is measured.
    import_records(site, slug, records(100, labelled=1, seed=1), grader="exact")
    site.job(f"projects/{slug}/models/", json={"name": "prm"})
    import_records(site, slug, records(solutions))
    with measured(site.groups) as cost:
        scored = site.job(f"projects/{slug}/scoring/", json={"model": "prm"})["scored"]
    if scored != solutions:
        raise RuntimeError(f"{scored:,} of {solutions:,} solutions were scored.")
    return cost


def digest_of_scores(site: Ours, solutions: int) -> str:
    with site.database() as database:
        rows = database.execute(
            "SELECT round(sort_key::numeric, 4)::text FROM annotation_score "
            "JOIN annotation_rewardmodel model ON model.id = model_id "
            "JOIN annotation_project project ON project.id = model.project_id "
            "WHERE slug = %s AND model.name = 'prm' ORDER BY solution_id",
            [f"pool-{solutions}"],
        )
        return hashlib.sha256(repr(rows.fetchall()).encode()).hexdigest()


def run(folder: Path, workers: int, formula_count: int, sizes: list[int]) -> Run:
    print(f"With {workers} of each kind of worker", file=sys.stderr)
    cli = Cli(folder / f"home-{workers}", LABELAPP_JOB_WORKERS=workers, LABELAPP_MODEL_WORKERS=workers, **_ONE_THREAD)
    with up(cli, port=(port := free_port())):
        site = Ours(cli, port)
        with site.admin:
            seconds = grade(site, formula_count)
            return Run(seconds, {size: score(site, size) for size in sizes}, digest_of_scores(site, sizes[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--formulas", type=int, default=3_000)
    parser.add_argument("--solutions", type=int, default=40_000)
    options = parser.parse_args()
    small, large = options.solutions // SMALLER_BY, options.solutions
    with TemporaryDirectory() as folder:
        one = run(Path(folder), 1, options.formulas, [small, large])
        two = run(Path(folder), 2, options.formulas, [large])
    if one.digest != two.digest:
        raise RuntimeError("Two workers gave other scores than one.")

    print("| work | one worker | two workers | times faster |\n| --- | --- | --- | --- |")
    for work, alone, shared in (
        (f"grading {options.formulas:,} formulas in an import", one.grading_seconds, two.grading_seconds),
        (f"scoring {large:,} solutions", one.scoring[large].seconds, two.scoring[large].seconds),
    ):
        print(f"| {work} | {alone:.1f} s | {shared:.1f} s | {alone / shared:.2f} |")
    print(f"\n| scoring, one worker | {small:,} | {large:,} | ratio |\n| --- | --- | --- | --- |")
    few, many = one.scoring[small], one.scoring[large]
    print(f"| seconds | {few.seconds:.1f} | {many.seconds:.1f} | {many.seconds / few.seconds:.2f} |")
    ratio = many.megabytes / few.megabytes
    print(f"| MB of the largest process | {few.megabytes:.0f} | {many.megabytes:.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
