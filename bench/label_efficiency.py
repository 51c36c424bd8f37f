"""Replays selection settings on ProcessBench files, with no database.

OMP_NUM_THREADS=1 python bench/label_efficiency.py ../shared/data/processbench/math.json --seeds 12
"""

import argparse
import json
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from annotation.core.evaluation.bootstrap import Estimate
from annotation.core.progress import silent
from annotation.core.records import problem_key
from annotation.core.selection import DISAGREEMENT, Plan
from annotation.core.vocabulary import Outcome
from annotation.ml.experiments.problems import KnownProblem, KnownSolution, ratings_until
from annotation.ml.experiments.replay import Corpus, replay
from annotation.ml.experiments.settings import SETTINGS, Setting
from annotation.ml.interfaces import Attempts

# Further settings to compare.
OTHERS = {
    "no-right-share": Setting("", Plan(size=1, right_share=0)),
    "more-control": Setting("", Plan(size=1, control=0.3)),
    "disagreement": Setting("", Plan(size=1, strategy=DISAGREEMENT, right_share=0, control=0)),
}


def read(paths: Sequence[Path], keep_wrong: float, seed: int) -> list[KnownProblem]:
    draw = random.Random(seed)
    steps, known, ids = defaultdict(list), defaultdict(list), count()
    for path in paths:
        for record in json.loads(path.read_text(encoding="utf-8")):
            outcome = Outcome.CORRECT if record["final_answer_correct"] else Outcome.WRONG
            if outcome is Outcome.WRONG and draw.random() >= keep_wrong:
                continue
            ratings = ratings_until(None if record["label"] < 0 else record["label"], len(record["steps"]))
            steps[record["problem"]].append(record["steps"])
            known[record["problem"]].append(KnownSolution(next(ids), outcome, ratings=ratings))
    problems = [KnownProblem(problem_key(text), Attempts(text, steps[text]), known[text]) for text in steps]
    # The files list their flawed solutions first.
    return draw.sample(problems, len(problems))


def show(estimate: Estimate, style: str) -> str:
    low, high = estimate.interval or (0, 0)
    return f"{estimate.value:{style}} ({low:{style}} to {high:{style}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="ProcessBench JSON files, taken as one pool")
    parser.add_argument("--seeds", type=int, default=12, help="how many runs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS | OTHERS, default=SETTINGS | OTHERS)
    parser.add_argument("--keep-wrong", type=float, default=1, help="the share of the wrong answers to keep")
    arguments = parser.parse_args()
    started = time.process_time()
    corpus = Corpus(read(arguments.files, arguments.keep_wrong, arguments.seed))
    settings = {name: (SETTINGS | OTHERS)[name] for name in ("uniform", *arguments.settings)}
    result = replay(corpus, settings, arguments.seeds, arguments.seed, silent)
    print(f"{len(corpus.known):,} solutions of {len(corpus.problems):,} problems; budgets {result.budgets}")
    print(f"uniform gains {show(result.learnt, '+.3f')} from the first round to the last")
    for name, curve in result.curves.items():
        print(
            f"{name:21} {curve.standing:8} last AUC {curve.quality[-1].value:.3f}  lead {show(curve.gain, '+.4f')}  "
            f"factor {show(curve.factor, '.2f')}  in step labels {show(curve.step_factor, '.2f')}"
        )
    print(f"{time.process_time() - started:.0f} CPU seconds")


if __name__ == "__main__":
    main()
