"""Time and peak memory of best-of-N from stored scores, at the paper's size and at a fifth of it.

    python bench/best_of_n.py [--problems N] [--solutions N]

The pool is made in SQL, because importing it would take far longer than what is measured.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

LABELAPP = Path(sys.executable).with_name("labelapp")
MANAGE = Path(__file__).resolve().parents[1] / "manage.py"

# Ten steps a solution, with three classes each. Wrong answers are numbers, fractions and roots, a few of them frequent.
FILL = """
    SET session_replication_role = replica;
    SELECT setseed(0);
    INSERT INTO annotation_problem (project_id, position, text, text_hash, key, answer, split, meta)
    SELECT {project}, n, 'Problem ' || n, md5(n::text), md5(n::text), '0', 'test', '{{}}'
    FROM generate_series(1, {problems}) n;

    INSERT INTO annotation_solution (
        project_id, problem_id, position, digest, steps, step_count, final_answer, final_answer_stated, outcome,
        overruled
    )
    SELECT {project}, id, k, md5(id || ' ' || k), array_fill('A step.'::text, ARRAY[10]), 10,
        CASE WHEN correct THEN '0'
            ELSE format((ARRAY['%s', '\\frac{{%s}}{{7}}', '\\sqrt{{%s}}'])[1 + wrong % 3], wrong) END,
        false, CASE WHEN correct THEN 'correct' ELSE 'wrong' END, false
    FROM (
        SELECT id, k, random() < position / ({problems} + 1.0) AS correct, 1 + floor(300 * random() ^ 4)::int AS wrong
        FROM annotation_problem, generate_series(1, {solutions}) k WHERE project_id = {project} ORDER BY id, k
    ) drawn;

    INSERT INTO annotation_occurrence (solution_id, import_key, generator, meta)
    SELECT id, '', 'generated', '{{}}' FROM annotation_solution WHERE project_id = {project};

    INSERT INTO annotation_score (model_id, solution_id, value, sort_key, steps, classes)
    SELECT {model}, id, p ^ 10, 10 * ln(p), array_fill(p, ARRAY[10]), ARRAY[c, c, c, c, c, c, c, c, c, c]
    FROM (
        SELECT id, p, ARRAY[1 - p, p / 10, 0.9 * p] AS c FROM (
            SELECT id, 0.999 - random() * CASE outcome WHEN 'correct' THEN 0.1 ELSE 0.3 END AS p
            FROM annotation_solution WHERE project_id = {project}
        ) drawn
    ) scored;
    ANALYZE;
"""
SET_UP = """
from django.db import connection
from annotation.models import Project
project = Project.objects.create(slug={slug!r}, name="Generated")
model = project.reward_models.create(name="generated", kind="prm")
connection.cursor().execute({fill!r}.format(project=project.pk, model=model.pk, **{sizes!r}))
"""


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds, and the command's own peak memory in MB."""
    began, peak = time.monotonic(), 0.0
    process = subprocess.Popen([LABELAPP, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    # The resource usage that wait() reports would include a Postgres that the command started.
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak = int(line.split()[1]) / 1024
        time.sleep(0.05)
    if process.returncode:
        sys.exit(process.stderr.read().decode())
    return time.monotonic() - began, peak


def run(problems: int, solutions: int) -> tuple[float, float]:
    slug = f"pool-{solutions}"
    code = SET_UP.format(slug=slug, fill=FILL, sizes={"problems": problems, "solutions": solutions})
    subprocess.run([sys.executable, MANAGE, "shell", "--no-imports", "--command", code], check=True)
    seconds, peak = measure("evaluate", "best-of-n", f"--project={slug}", "--model=generated")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=500)
    parser.add_argument("--solutions", type=int, default=1860)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["LABELAPP_HOME"] = str(Path(folder) / "home")
        os.environ.pop("DATABASE_URL", None)
        small, large = (run(options.problems, count) for count in (options.solutions // 5, options.solutions))
    print(
        f"{options.problems:,} problems with {options.solutions:,} solutions each: {large[0]:.1f} s, {large[1]:.0f} MB"
    )
    print(f"Against a fifth as many solutions: time x{large[0] / small[0]:.1f}, memory x{large[1] / small[1]:.2f}")


if __name__ == "__main__":
    main()
