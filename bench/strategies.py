"""Times picking 1,000 solutions by each strategy from a generated pool that two PRMs have scored.

python bench/strategies.py [SOLUTIONS]
"""

import resource
import sys
import time

from bench.database import own_database

# Straight into the tables: an import would take longer than all that is timed here. The rows are as wide as real ones.
POOL = """
    SET session_replication_role = replica;
    SELECT setseed(0);
    INSERT INTO annotation_problem (id, project_id, position, text, text_hash, key, split, meta)
    SELECT n, {project}, n, n, n, n, 'train', '{{}}' FROM generate_series(0, {size} / 60) n;
    INSERT INTO annotation_solution
        (id, project_id, problem_id, position, digest, steps, step_count, outcome, overruled)
    SELECT n, {project}, n / 60, n, lpad(n::text, 64, '0'), ARRAY[lpad(n::text, 800)], 8,
        CASE WHEN random() < 0.4 THEN 'correct' ELSE 'wrong' END, false
    FROM generate_series(1, {size}) n;
    INSERT INTO annotation_score (model_id, solution_id, value, sort_key, steps)
    SELECT model, n, weak, ln(weak), ARRAY[1, 1, 1, weak, 1, 1, 1, 1]
    FROM (
        SELECT id AS model, n, 1 - random() AS weak FROM generate_series(1, {size}) n, annotation_rewardmodel ORDER BY n
    ) drawn;
    INSERT INTO annotation_golditem (project_id, solution_id, accepted, explanation, practice, retired, created_at)
    SELECT {project}, n, '{{0}}', '', false, false, now() FROM generate_series(1, {size}, 1000) n;
    RESET session_replication_role;
    ANALYZE;
"""
PLANS = [
    {"strategy": "convincing-wrong"},
    {"strategy": "random"},
    {"strategy": "uncertain"},
    {"strategy": "convincing-right"},
    {"strategy": "disagreement"},
    {"strategy": "disagreement", "rival": "b"},
]


def time_strategies(size):
    from django.db import connection

    from annotation.core.selection import Plan
    from annotation.services.access import CONSOLE
    from annotation.services.projects.settings import create_project
    from annotation.services.rounds.selection import pick_round, preview_round

    project = create_project(actor=CONSOLE, slug="big")
    for name in "ab":
        project.reward_models.create(name=name, kind="prm")
    with connection.cursor() as cursor:
        cursor.execute(POOL.format(project=project.pk, size=size))

    def seconds(work, **plan):
        start = time.perf_counter()
        work(actor=CONSOLE, slug="big", plan=Plan(size=1000, model="a", seed=0, **plan))
        return time.perf_counter() - start

    first = None
    for work, plan in [*((pick_round, plan) for plan in PLANS), *((preview_round, plan) for plan in PLANS[::2])]:
        taken = seconds(work, **plan)
        first = first or taken
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(
            f"{work.__name__:14}{' '.join(plan.values()):18}{taken:6.1f} s  x{taken / first:.1f}  {peak} MB", flush=True
        )


def main():
    with own_database():
        time_strategies(int(sys.argv[1]) if len(sys.argv) > 1 else 750_000)


if __name__ == "__main__":
    main()
