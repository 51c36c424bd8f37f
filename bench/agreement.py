"""Time of the agreement figures and the adjudication queue on generated reviews, at two sizes.

python bench/agreement.py [REVIEWS]
"""

import json
import os
import random
import sys
import time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import django


def pool(reviews):
    """Two of 40 people on each solution of 14 scored steps, in 10 rounds. Each misplaces one error in five."""
    draw = random.Random(0)
    for index in range(reviews // 2):
        n, truth, given = index // 6, draw.randrange(28), []
        for person in draw.sample(range(40), 2):
            error = truth if draw.random() < 0.8 else draw.randrange(28)
            ratings = draw.choices([1, 0], [9, 1], k=min(error, 14)) + [-1] * (error < 14)
            given.append({"annotator": f"generated{person}", "ratings": ratings, "round": index % 10})
        record = {
            "problem": f"What is {n} + {n}?",
            "answer": str(2 * n),
            "steps": [*(f"Step {k} of attempt {index}." for k in range(13)), f"$\\boxed{{{2 * n + (truth < 14)}}}$"],
            "step_scores": [round(draw.uniform(0.04, 1), 4) for _ in range(14)],
            "reviews": given,
        }
        yield json.dumps(record) + "\n"


def run(reviews):
    from annotation.models import Solution
    from annotation.services import cases
    from annotation.services.access import CONSOLE
    from annotation.services.agreement import get_agreement
    from annotation.services.importing import ImportOptions, InputFile, import_files

    project = {"actor": CONSOLE, "slug": f"pool-{reviews}"}
    file = InputFile("pool.jsonl", BytesIO("".join(pool(reviews)).encode()))
    import_files(**project, files=[file], options=ImportOptions())
    first = Solution.objects.filter(project__slug=project["slug"]).earliest("position").digest

    def queue():
        found = cases.get_queue(**project)
        cases.describe(found, found.solutions(None)[:25])

    for name, work in {
        "agreement": lambda: get_agreement(**project),
        "queue": queue,
        "one case": lambda: cases.get_case(**project, solution=first),
        "next case": lambda: cases.next_case(**project, after=first),
    }.items():
        times = []
        for _ in range(3):
            began = time.monotonic()
            work()
            times.append(time.monotonic() - began)
        yield name, min(times)


def main():
    large = int(sys.argv[1]) if len(sys.argv) > 1 else 75_000
    with TemporaryDirectory() as folder:
        os.environ.update(LABELAPP_HOME=str(Path(folder) / "home"), DJANGO_SETTINGS_MODULE="labelapp.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        from labelapp.database import migrate_if_needed, running_database

        with running_database():
            migrate_if_needed()
            small = dict(run(large // 5))
            print(f"{large:,} reviews, best of three, and the ratio to a fifth as many")
            for task, seconds in run(large):
                print(f"{task:12}{seconds:6.2f} s  x{seconds / small[task]:.1f}", flush=True)


if __name__ == "__main__":
    main()
