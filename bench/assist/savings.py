"""What a campaign saves on real votes, and whether its bound holds when the judges are useless or all wrong.

    python -m bench.assist.savings FILE... [--seeds N] [--cases real,noise,blind,large]

Each file is imported into a throw-away database, and replayed as `labelapp evaluate assist` does, at an error of 0.05.

real   The votes as they are.
noise  Each member's votes are shuffled among the steps.
blind  On one problem in eight, every member confidently says the opposite of people, and elsewhere what people say.
large  Resampled to 20,000 solutions, asked whole. Each step's chance is from a fit without any copy of its problem.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from annotation.core.assist import Ask, Goal
from annotation.core.vocabulary import NEGATIVE
from annotation.ml.assist.panel import Panel
from annotation.ml.assist.pool import Answers, Pool
from annotation.ml.assist.replay import best_single_member, replay, share_to_check
from bench.database import own_database

LARGE = 20_000


def load(path: Path) -> tuple[Pool, Answers]:
    from annotation.models import Project
    from annotation.services.access import CONSOLE
    from annotation.services.datasets.importing import ImportOptions, InputFile, import_files
    from annotation.services.evaluation.assist import labelled_pool

    with path.open("rb") as file:
        import_files(actor=CONSOLE, slug=path.stem, files=[InputFile(path.name, file)], options=ImportOptions())
    return labelled_pool(Project.objects.get(slug=path.stem), ())


def changed(case: str, pool: Pool, truth: Answers, seed: int) -> tuple[Pool, Answers]:
    random = np.random.default_rng(seed)
    if case == "noise":
        return replace(pool, votes=random.permuted(pool.votes, axis=0), neutral=random.permutation(pool.neutral)), truth
    if case == "blind":
        problems = np.unique(pool.problems)
        wrong = np.isin(pool.problems, random.choice(problems, len(problems) // 8, replace=False))[pool.owner]
        votes = np.repeat(((truth.ratings == NEGATIVE) ^ wrong)[:, None], len(pool.members), axis=1)
        return replace(pool, votes=votes.astype(np.float32)), truth
    if case == "large":
        drawn = random.integers(len(pool.sizes), size=LARGE)
        larger, steps = pool.take(drawn)
        return larger, Answers(truth.ratings[steps], truth.by_person[steps], truth.lengths[drawn])
    return pool, truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--cases", default="real,noise,blind")
    options = parser.parse_args()
    with own_database():
        pools = {path.name: load(path) for path in options.files}
    print("| File | Case | People rate | Rated | Read | True error | Bound broken | Baseline |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    for case in options.cases.split(","):
        fit = Panel.held_out_chances if case == "large" else Panel.chances
        for name, (pool, truth) in pools.items():
            _, error = best_single_member(pool, truth) or ("", 1)
            baseline = f"{share_to_check(error, Goal().max_error):.2f}" if case in ("real", "large") else ""
            for ask in [Ask.SOLUTIONS] if case == "large" else Ask:
                runs = []
                for seed in range(options.seeds):
                    judged, labels = changed(case, pool, truth, seed)
                    runs.append(replay(Panel(judged), labels, Goal(ask=ask, seed=seed), fit))
                rated, read, wrong = (
                    fmean(getattr(run, name) for run in runs) for name in ("rated", "read", "true_error")
                )
                broken = f"{sum(run.broke_bound for run in runs)} of {len(runs)}"
                print(
                    f"| {name} | {case} | {ask} | {rated:.3f} | {read:.2f} | {wrong:.3f} | {broken} | {baseline} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
